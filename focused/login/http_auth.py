"""Logs in by HTTP's Basic (RFC 7617) and Digest (RFC 7616) challenges."""

from __future__ import annotations

import asyncio
import hashlib
import os
import re
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass, field
from http import HTTPStatus
from urllib.parse import quote

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from focused import urls
from focused.engine.meta import CHALLENGE, ROBOTS
from focused.login import detection
from focused.login.account import Account
from focused.login.session import Session
from focused.records import Refusal

_PIECE = re.compile(r"""([\w-]+)\s*=\s*(?:"((?:\\.|[^"\\])*)"|([^\s,]*))|([\w-]+)""")
_HASHES = {"MD5": "md5", "SHA-256": "sha256", "SHA-512-256": "sha512_256"}


@dataclass
class Challenge:
    scheme: str  # in lower case
    terms: dict[str, str] = field(default_factory=dict)
    uses: int = 0

    @property
    def realm(self) -> str:
        return self.terms.get("realm", "")

    @property
    def can_be_answered(self) -> bool:
        if self.scheme != "digest":
            return self.scheme == "basic"
        protections = self.terms.get("qop", "auth").replace(" ", "").split(",")
        return "nonce" in self.terms and "auth" in protections and self._hash_name in _HASHES

    def answer(self, user: str, password: str, method: str, target: str) -> bytes:
        """The Authorization header. `target` is the path and query of the request."""
        if self.scheme == "basic":
            return b"Basic " + b64encode(os.fsencode(f"{user}:{password}"))
        self.uses += 1
        nonce, own, count = self.terms["nonce"], os.urandom(8).hex(), f"{self.uses:08x}"
        secret = self._hash(user, self.realm, password)
        if self.terms.get("algorithm", "").lower().endswith("-sess"):
            secret = self._hash(secret, nonce, own)
        counted = (count, own, "auth") if "qop" in self.terms else ()  # RFC 2069 has no count
        proof = self._hash(secret, nonce, *counted, self._hash(method, target))
        terms = [_quoted("username", user) if user.isascii() else f"username*=UTF-8''{quote(user, safe='')}"]
        terms += [
            _quoted(name, self.terms[name]) for name in ("realm", "nonce", "opaque") if name in self.terms
        ]
        terms += [_quoted("uri", target), _quoted("response", proof)]
        terms += [f"algorithm={self.terms['algorithm']}"] if "algorithm" in self.terms else []
        terms += ["qop=auth", f"nc={count}", _quoted("cnonce", own)] if counted else []
        return os.fsencode(f"Digest {', '.join(terms)}")

    @property
    def _hash_name(self) -> str:
        return self.terms.get("algorithm", "MD5").upper().removesuffix("-SESS")

    def _hash(self, *parts: str) -> str:
        return hashlib.new(_HASHES[self._hash_name], os.fsencode(":".join(parts))).hexdigest()


def read_challenges(headers: Iterable[bytes]) -> list[Challenge]:
    """Parses WWW-Authenticate headers. Digest comes first, as it does not expose the password."""
    found: list[Challenge] = []
    for name, in_quotes, bare, scheme in _PIECE.findall(os.fsdecode(b", ".join(headers))):
        if scheme:
            found.append(Challenge(scheme.lower()))
        elif found:
            found[-1].terms[name.lower()] = re.sub(r"\\(.)", r"\1", in_quotes) or bare
    return sorted(found, key=lambda challenge: (not challenge.can_be_answered, challenge.scheme != "digest"))


def _quoted(name: str, value: str) -> str:
    escaped = re.sub(r'(["\\])', r"\\\1", value)
    return f'{name}="{escaped}"'


MOST_REJECTIONS = 3  # in a row; many sites lock an account at five


class HeaderSession(Session):
    def __init__(self, crawler: Crawler, account: Account) -> None:
        super().__init__(crawler, account)
        self._turn = asyncio.Lock()  # so that a wrong password is tried by one request, not by all in flight
        self._accepted: dict[str, Challenge] = {}  # by origin
        self._rejected: set[tuple[str, str]] = set()  # origins and realms
        self._rejections = 0

    async def prepare(self, request: Request) -> None:
        await super().prepare(request)
        challenge = request.meta.get(CHALLENGE) or self._accepted.get(urls.origin(request.url))
        if challenge and self._rejections < MOST_REJECTIONS:
            target = "/" + request.url.split("/", 3)[-1]
            request.meta[CHALLENGE] = challenge
            request.headers["Authorization"] = challenge.answer(
                self.account.user, self.account.password, request.method, target
            )

    async def review(self, request: Request, response: Response) -> Response:
        if response.status != HTTPStatus.UNAUTHORIZED:
            self._rejections = 0 if CHALLENGE in request.meta else self._rejections
            return response
        challenges = read_challenges(response.headers.getlist("WWW-Authenticate"))
        if challenges and challenges[0].can_be_answered:
            async with self._turn:
                if answer := await self._answer(request, challenges[0]):
                    return answer
            detail = "the site turned down the user and password (HTTP 401)"
        else:
            schemes = ", ".join(challenge.scheme for challenge in challenges) or "no scheme"
            detail = f"the site asks for {schemes}, and only Basic and Digest are supported"
        if request.meta.get(ROBOTS):
            return response  # A 401 for robots.txt must not stop the public pages.
        raise self.stop(request, Refusal(detection.LOGIN, detail), "failed")

    async def _answer(self, request: Request, challenge: Challenge) -> Response | None:
        origin, before = urls.origin(request.url), request.meta.get(CHALLENGE)
        if self._rejections >= MOST_REJECTIONS or (origin, challenge.realm) in self._rejected:
            return None
        if before and (before.scheme, before.realm) == ("basic", challenge.realm):
            self._rejections += 1  # The same header would only be turned down again.
            return None
        # robots.txt was already checked. Fetching it again could deadlock on `_turn`, which is held here.
        request.meta.update({CHALLENGE: challenge, "dont_obey_robotstxt": True})
        _, response = await self.again(request)
        if response.status != HTTPStatus.UNAUTHORIZED:
            self._accepted[origin], self._rejections = challenge, 0
            return response
        self._rejections += 1
        # Otherwise the credentials work in this realm, and only this page is closed to the account.
        if not before or before.realm != challenge.realm:
            self._rejected.add((origin, challenge.realm))
        return None
