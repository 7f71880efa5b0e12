"""One site's login settings, with their environment variables expanded, and its cookies."""

from __future__ import annotations

import re
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field
from http.cookiejar import Cookie, DefaultCookiePolicy
from pathlib import Path
from typing import Self

from focused import urls, values
from focused.config import secrets
from focused.config.access import Login
from focused.engine.internals import CookieJar
from focused.login.cookie_files import load_cookies

OWNER = "login"  # marks the subrequests that a login makes

_COMMON_ENDINGS = ("*", "cn", "com", "net", "org", "edu", "gov", "hk", "tw", "mo")
_SESSION_COOKIE = re.compile(r"sess|sid|token|auth|ticket|tgc|login|remember", re.IGNORECASE)
# Shorter secrets are not masked, since a page could contain them by chance.
_SHORTEST_PASSWORD, _SHORTEST_COOKIE = 8, 16


@dataclass(frozen=True)
class Account:
    domain: str
    login: Login
    user: str = field(repr=False)
    password: str = field(repr=False)
    values: dict[str, str] = field(repr=False)
    cookies: list[Cookie] = field(repr=False)

    @classmethod
    def of(cls, domain: str, login: Login) -> Self:
        """Raises BadValue, or InputError for the cookies file."""
        if _is_shared(domain):
            raise ValueError(f"a login is for one site, and {domain} covers those of many owners")
        user, password = (
            values.under(key, secrets.expand, getattr(login, key)) for key in ("user", "password")
        )
        filled = {name: values.under("values", secrets.expand, each) for name, each in login.values.items()}
        cookies = load_cookies(Path(login.cookies).expanduser(), domain) if login.cookies else []
        return cls(domain, login, user, password, filled, cookies)

    def trusts(self, url: str) -> bool:
        """Whether the URL is on the site, or on the host of the configured login page."""
        host = urls.host(url)
        is_own = f".{host}".endswith(f".{self.domain}") or host == urls.host(self.login.url)
        return is_own and url.startswith("http")

    def secrets_in(self, jar: CookieJar) -> list[bytes]:
        """The password and session cookies, which must be masked before a page is stored."""
        found = [self.password] if len(self.password) >= _SHORTEST_PASSWORD else []
        for cookie in jar:
            if len(cookie.value or "") >= _SHORTEST_COOKIE and _SESSION_COOKIE.search(cookie.name):
                found.append(cookie.value or "")
        return [secret.encode(errors="surrogateescape") for secret in found]


def new_jar(cookies: Iterable[Cookie]) -> CookieJar:
    """A cookie jar for one login.

    Scrapy's own jar is not used, because COOKIES_DEBUG logs its cookies and it sends them to any host of a
    domain.
    """
    jar = CookieJar(DefaultCookiePolicy(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain))
    for cookie in cookies:
        jar.set_cookie(copy(cookie))
    return jar


def _is_shared(domain: str) -> bool:
    is_name = "." in domain and not domain[-1].isdigit()
    return domain in _COMMON_ENDINGS or (is_name and urls.registrable(f"a.{domain}") == f"a.{domain}")
