"""TLS contexts: one that verifies, and one for the sites that opted out."""

from __future__ import annotations

import os
import ssl
import warnings
from collections.abc import Mapping
from typing import Any

import certifi

from focused import values
from focused.config.options import BadSetting

_CIPHERS = "DOWNLOADER_CLIENT_TLS_CIPHERS"
_LIMITS = {"DOWNLOAD_TLS_MIN_VERSION": "minimum_version", "DOWNLOAD_TLS_MAX_VERSION": "maximum_version"}
_VERSIONS = {
    "TLSv1.0": ssl.TLSVersion.TLSv1,
    "TLSv1.1": ssl.TLSVersion.TLSv1_1,
    "TLSv1.2": ssl.TLSVersion.TLSv1_2,
    "TLSv1.3": ssl.TLSVersion.TLSv1_3,
}
# Python's own list lacks RSA key exchange and SHA-1, which browsers offer and older servers need.
# DHE comes last, since the parameters of such servers are often too short to be accepted.
_AS_BROWSERS = "DEFAULT:+kDHE"
_EVERY_CIPHER = "ALL:!aNULL:!eNULL:@SECLEVEL=0"


def verifying_context(settings: Mapping[Any, Any]) -> ssl.SSLContext:
    """Trusts the system's authorities, or those of SSL_CERT_FILE, and Mozilla's where the system has none."""
    context = ssl.create_default_context()
    if not context.cert_store_stats()["x509_ca"] and "SSL_CERT_DIR" not in os.environ:
        context.load_verify_locations(certifi.where())
    # From Python 3.13 the default also rejects harmless flaws that browsers accept.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return _configured(context, settings, _AS_BROWSERS)


def lenient_context(settings: Mapping[Any, Any]) -> ssl.SSLContext:
    """Takes any certificate, and the protocols, ciphers and key sizes of servers twenty years old."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    _limit(context, "minimum_version", ssl.TLSVersion.MINIMUM_SUPPORTED)
    return _configured(context, settings, _EVERY_CIPHER)


def _configured(context: ssl.SSLContext, settings: Mapping[Any, Any], ciphers: str) -> ssl.SSLContext:
    """Applies Scrapy's settings for TLS. Raises BadSetting."""
    # Browsers connect to servers from before RFC 5746 too. The option has a name from Python 3.12.
    context.options |= getattr(ssl, "OP_LEGACY_SERVER_CONNECT", 0x4)
    stated = settings.get(_CIPHERS)
    try:
        context.set_ciphers(ciphers if stated in (None, "", "DEFAULT") else str(stated))
    except ssl.SSLError:
        raise BadSetting(values.BadValue((_CIPHERS,), f"no cipher matches {stated!r}")) from None
    for name, attribute in _LIMITS.items():
        if version := settings.get(name):
            if version not in _VERSIONS:
                cause = f"expected one of {', '.join(_VERSIONS)}, not {version!r}"
                raise BadSetting(values.BadValue((name,), cause))
            _limit(context, attribute, _VERSIONS[version])
    return context


def _limit(context: ssl.SSLContext, attribute: str, version: ssl.TLSVersion) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        setattr(context, attribute, version)
