"""HTTP authentication. A server is sent the credentials only once it has asked for them."""

from __future__ import annotations

import asyncio
from http import HTTPStatus

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from focused import urls
from focused.downloadermiddlewares.base import ROBOTS
from focused.downloadermiddlewares.login.account import Account
from focused.downloadermiddlewares.login.session import Session
from focused.policy import doors
from focused.policy.challenges import Challenge, read_challenges
from focused.records import Refusal

MOST_REJECTIONS = 3  # in a row; many sites lock an account at five

_ANSWERED = "focused_challenge"  # the meta key of the challenge that a request answers


class HeaderSession(Session):
    def __init__(self, crawler: Crawler, account: Account) -> None:
        super().__init__(crawler, account)
        self._turn = asyncio.Lock()  # so that a wrong password is tried by one request, not by all in flight
        self._accepted: dict[str, Challenge] = {}  # by origin
        self._rejected: set[tuple[str, str]] = set()  # origins and realms
        self._rejections = 0

    async def prepare(self, request: Request) -> None:
        await super().prepare(request)
        challenge = request.meta.get(_ANSWERED) or self._accepted.get(urls.origin(request.url))
        if challenge and self._rejections < MOST_REJECTIONS:
            target = "/" + request.url.split("/", 3)[-1]
            request.meta[_ANSWERED] = challenge
            request.headers["Authorization"] = challenge.answer(
                self.account.user, self.account.password, request.method, target
            )

    async def review(self, request: Request, response: Response) -> Response:
        if response.status != HTTPStatus.UNAUTHORIZED:
            self._rejections = 0 if _ANSWERED in request.meta else self._rejections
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
            return response  # The pages that are open to all can still be fetched.
        raise self.stop(request, Refusal(doors.LOGIN, detail), "failed")

    async def _answer(self, request: Request, challenge: Challenge) -> Response | None:
        origin, before = urls.origin(request.url), request.meta.get(_ANSWERED)
        if self._rejections >= MOST_REJECTIONS or (origin, challenge.realm) in self._rejected:
            return None
        if before and (before.scheme, before.realm) == ("basic", challenge.realm):
            self._rejections += 1  # The same header would only be turned down again.
            return None
        request.meta[_ANSWERED] = challenge
        _, response = await self.again(request)
        if response.status != HTTPStatus.UNAUTHORIZED:
            self._accepted[origin], self._rejections = challenge, 0
            return response
        self._rejections += 1
        if not before or before.realm != challenge.realm:  # Else it has worked, and this page is not ours.
            self._rejected.add((origin, challenge.realm))
        return None
