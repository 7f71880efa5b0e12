from base64 import b64encode

import pytest

from focused.config import proxies
from focused.config.sites import Sites
from focused.job.folder import without_secrets
from focused.login.account import Account
from focused.values import BadValue

LOGIN = {"url": "https://uni.test/login", "user": "${U}", "password": "${P}"}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"login": LOGIN | {"password": "hunter2"}}, "login.password: keep it out of the file"),
        ({"login": "me:hunter2"}, "login: expected a table"),
        ({"login": LOGIN | {"url": "https://me:hunter2@uni.test/"}}, "login.url: expected an address"),
        ({"login": LOGIN | {"user": "${U"}}, "login.user: a variable is written"),
        ({"login": LOGIN | {"form": "form["}}, "login.form: 'form[' is not a CSS selector"),
        ({"login": {"user": "me"}}, "login: expected user and password, or cookies"),
        ({"login": {"password": "${P}"}}, "HTTP authentication needs a user"),
        ({"login": {"cookie": "c.txt"}}, "did you mean cookies?"),
        ({"search": "//form"}, "search: '//form' is not a CSS selector"),
        ({"search": True}, "FOCUSED_FIND_FORMS"),
        ({"search": {"url": "/s?q="}}, "search.url: expected an address with {}"),
        ({"search": {"url": "/s?q={}", "form": "form"}}, "expected either form"),
        ({"search": {"form": "form", "values": {"key": "${P}"}}}, "search.values.key: a search is recorded"),
        ({"proxy": "socks5://me:hunter2@host:1080"}, "only http and https proxies"),
        ({"proxy": "http://me:hunter2@host"}, "needs a host and a port"),
        ({"proxy": "http://me:hunter2@host:70000"}, "needs a host and a port"),
        ({"proxy": "me:hunter2@host:3128"}, "proxy: expected an address"),
        ({"proxy": "http://host:3128/path"}, "proxy: expected an address"),
    ],
)
def test_a_wrong_value_is_refused_by_its_key_without_repeating_a_secret(table, message):
    with pytest.raises(BadValue) as refused:
        Sites({"uni.test": table})
    assert message in str(refused.value) and "hunter2" not in str(refused.value)


def test_a_jobs_blanked_copy_of_its_sites_can_be_read_again():
    table = {"login": LOGIN | {"cookies": "c.txt"}, "proxy": "http://me:hunter2@host:3128"}
    assert Sites(without_secrets({"uni.test": table})).policy("www.uni.test").login.by_form


def test_a_subdomain_can_do_without_its_domains_login():
    sites = Sites({"uni.test": {"login": LOGIN}, "www.uni.test": {"login": False}})
    assert sites.policy("lib.uni.test").login and not sites.policy("www.uni.test").login


@pytest.mark.parametrize("domain", ["*", "cn", "edu.cn"])
def test_a_login_cannot_cover_the_sites_of_many_owners(domain):
    with pytest.raises(ValueError, match="a login is for one site"):
        Account.of(domain, Sites({domain: {"login": LOGIN}}).stated(domain).login)


@pytest.mark.parametrize(
    ("written", "url", "credentials"),
    [
        ("host:3128", "http://host:3128", None),
        ("HTTPS://[::1]:443/", "https://[::1]:443", None),
        ("http://me:s%40fe@host:1", "http://host:1", b"me:s@fe"),
        ("http://me:${P}@${PLACE}", "http://host:2", b"me:a@b/c%41"),
        ("${WHOLE}", "http://host:3", b"key:"),
    ],
)
def test_a_proxy_is_filled_in_from_the_environment(monkeypatch, written, url, credentials):
    for name, value in {"P": "a@b/c%41\r", "PLACE": "host:2", "WHOLE": "http://key@host:3"}.items():
        monkeypatch.setenv(name, value)
    expected = proxies.Proxy(url, credentials and b"Basic " + b64encode(credentials))
    assert proxies.resolve(proxies.address(written)) == expected


def test_a_proxys_missing_variable_is_named():
    with pytest.raises(ValueError, match="NO_SUCH_PASSWORD is not set"):
        proxies.resolve("http://me:${NO_SUCH_PASSWORD}@host:1")
