import socket
import ssl

import pytest

from focused.errors import InputError
from focused.network.tls import lenient_context, verifying_context
from tests.support.tls import Authority


@pytest.fixture
def connect(web, tmp_path, monkeypatch):
    authority = Authority(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(authority.file))

    def handshake(ciphers=None, **settings):
        site = web.serve(tls=authority.server("www.uni.test", ciphers=ciphers))
        with (
            socket.create_connection((site.address, site.port)) as plain,
            verifying_context(settings).wrap_socket(plain, server_hostname=site.host) as secure,
        ):
            return secure.version(), secure.cipher()[0]

    return handshake


def test_a_verified_connection_takes_the_older_ciphers_that_browsers_do(connect):
    assert connect("ECDHE-ECDSA-AES128-SHA") == ("TLSv1.2", "ECDHE-ECDSA-AES128-SHA")
    offered = {cipher["name"] for cipher in verifying_context({}).get_ciphers()}
    assert {"AES128-GCM-SHA256", "AES256-SHA"} <= offered
    assert not any(weak in name for name in offered for weak in ("NULL", "RC4", "DES", "ADH"))


def test_scrapys_settings_choose_the_versions_and_ciphers(connect):
    cipher = "ECDHE-ECDSA-CHACHA20-POLY1305"
    chosen = connect(DOWNLOAD_TLS_MAX_VERSION="TLSv1.2", DOWNLOADER_CLIENT_TLS_CIPHERS=cipher)
    assert chosen == ("TLSv1.2", cipher)
    with pytest.raises((ssl.SSLError, ConnectionError)):
        connect(cipher, DOWNLOAD_TLS_MIN_VERSION="TLSv1.3")


@pytest.mark.parametrize("name", ["DOWNLOADER_CLIENT_TLS_CIPHERS", "DOWNLOAD_TLS_MIN_VERSION"])
def test_a_bad_value_is_named(name):
    with pytest.raises(InputError, match=f"setting {name}: .*'newest'"):
        lenient_context({name: "newest"})
