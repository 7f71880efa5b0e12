"""TLS contexts: one that verifies, and one for the sites that opted out."""

from __future__ import annotations

import os
import ssl
import warnings

import certifi


def verifying_context() -> ssl.SSLContext:
    """Trusts the system's authorities, or those of SSL_CERT_FILE, and Mozilla's where the system has none."""
    context = ssl.create_default_context()
    if not context.cert_store_stats()["x509_ca"] and "SSL_CERT_DIR" not in os.environ:
        context.load_verify_locations(certifi.where())
    # From Python 3.13 the default also rejects harmless flaws that browsers accept.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


def lenient_context() -> ssl.SSLContext:
    """Takes any certificate, and the protocols, ciphers and key sizes of servers twenty years old."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        context.minimum_version = ssl.TLSVersion.MINIMUM_SUPPORTED
    context.set_ciphers("ALL:!aNULL:!eNULL:@SECLEVEL=0")
    context.options |= getattr(ssl, "OP_LEGACY_SERVER_CONNECT", 0x4)  # named from Python 3.12
    return context
