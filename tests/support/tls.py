"""A certificate authority that only the tests trust."""

import ssl
import warnings
from datetime import UTC, datetime, timedelta

import trustme


class Authority:
    def __init__(self, folder):
        self._ca = trustme.CA()
        self.file = folder / "authority.pem"
        self._ca.cert_pem.write_to_path(self.file)

    @property
    def env(self):
        """The environment in which a crawler trusts it."""
        return {"SSL_CERT_FILE": str(self.file)}

    def server(self, host, expired=False, old=False, ciphers=None):
        """The `tls` of a test server. An old one speaks nothing newer than TLS 1.0."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        if ciphers:
            context.set_ciphers(ciphers)
            context.maximum_version = ssl.TLSVersion.TLSv1_2
        if old:
            context.set_ciphers("ALL:@SECLEVEL=0")
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", DeprecationWarning)
                context.minimum_version = context.maximum_version = ssl.TLSVersion.TLSv1
        ends = datetime.now(UTC) + timedelta(days=-1 if expired else 30)
        self._ca.issue_cert(host, not_after=ends).configure_cert(context)
        return context
