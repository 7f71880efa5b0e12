"""The console's access control and security headers."""

from __future__ import annotations

import ipaddress
import re
import secrets
import socket
from collections.abc import Iterable
from http import HTTPStatus

from aiohttp import web

from focused.errors import InputError
from focused.web.fields import Refused

TOKEN_VARIABLE = "FOCUSED_TOKEN"
API, SESSION = "/api/", "/api/session"

HEADERS = {
    # Trusted Types makes the browser refuse innerHTML and its kin, so crawled text cannot become markup.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

_AUTHORITY = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::(\d{1,5}))?")


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


class Guard:
    def __init__(self, host: str, token: str, names: Iterable[str] = ()) -> None:
        """`names` are further host names by which users reach the console, such as a proxy's."""
        self._token, self._names = token, {name.lower() for name in names}
        if not token and (self._names or not is_loopback(host)):
            raise InputError(
                f"other machines could then start crawls here; set {TOKEN_VARIABLE} to a secret first",
                "--allow-host" if is_loopback(host) else f"--host {host}",
            )
        if token:
            self._names |= {host.lower(), socket.gethostname().lower()}
        # Cookies go to every port of a host, so browsers get this session id instead of the token.
        self._session = secrets.token_urlsafe(32)

    def check(self, request: web.Request) -> None:
        authority = request.headers.get("Host", "").lower()
        if not self._expects(authority):
            raise Refused("unexpected Host header; --allow-host adds a name", HTTPStatus.FORBIDDEN)
        if not request.path.startswith(API):
            return  # Static files hold no data, so links from anywhere may open them.
        origin = request.headers.get("Origin", f"http://{authority}").lower()
        site = request.headers.get("Sec-Fetch-Site", "none")
        if origin not in (f"http://{authority}", f"https://{authority}") or site not in (
            "same-origin",
            "none",
        ):
            raise Refused("requests from other origins are refused", HTTPStatus.FORBIDDEN)
        if self._token and request.path != SESSION and not self._knows(request):
            raise Refused("this console needs its token", HTTPStatus.UNAUTHORIZED)

    def sign_in(self, request: web.Request, token: str, response: web.Response) -> None:
        if not _same(token, self._token):
            raise Refused("this is not the console's token", HTTPStatus.UNAUTHORIZED, "token")
        secure = request.headers.get("Origin", "").startswith("https:")
        response.set_cookie(
            _cookie(request), self._session, path=API, httponly=True, samesite="Strict", secure=secure
        )

    def _expects(self, authority: str) -> bool:
        """Whether the Host header is allowed. Unknown names are refused to prevent DNS rebinding."""
        match = _AUTHORITY.fullmatch(authority)
        host = match[1] or match[2] if match else ""
        return is_loopback(host) or host in self._names or bool(self._token and _address(host))

    def _knows(self, request: web.Request) -> bool:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return _same(token, self._token)
        return _same(request.cookies.get(_cookie(request), ""), self._session)


def _cookie(request: web.Request) -> str:
    """A name for each port, so that two consoles on one machine do not sign each other out."""
    match = _AUTHORITY.fullmatch(request.headers["Host"].lower())
    return f"focused{match[3]}" if match and match[3] else "focused"


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(*(each.encode(errors="surrogatepass") for each in (given, secret)))
