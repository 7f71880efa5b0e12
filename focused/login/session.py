"""The base class of logins: it attaches the cookie jar to requests, and reports failures."""

from __future__ import annotations

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from focused.engine.context import Refused, refuse, warn
from focused.engine.meta import JAR
from focused.login.account import OWNER, Account, new_jar
from focused.network.subrequests import subrequest
from focused.records import Refusal


class Session:
    def __init__(self, crawler: Crawler, account: Account) -> None:
        self.crawler, self.account = crawler, account
        self.jar = new_jar(account.cookies)
        self.trouble: str | None = None  # the first failure that was reported
        self._told: set[str] = set()

    async def prepare(self, request: Request) -> None:
        """Adds the login's credentials to the request."""
        request.meta[JAR] = self.jar

    def in_place_of(self, request: Request) -> Response | None:
        """A substitute response, if the request should not be sent. Raises Refused."""
        return None

    async def review(self, request: Request, response: Response) -> Response:
        """Returns the response, after logging in and retrying if needed. Raises Refused."""
        raise NotImplementedError

    async def again(self, request: Request) -> tuple[Request, Response]:
        repeat = request.copy()
        await self.prepare(repeat)
        response = await subrequest(self.crawler, OWNER, repeat)
        request.meta["download_latency"] = repeat.meta.get("download_latency", 0.0)
        return repeat, response

    def stop(self, request: Request, refusal: Refusal, headline: str) -> Refused:
        """Returns the refusal to raise, and warns once about each kind of failure."""
        if headline not in self._told:
            self._told.add(headline)
            message = f"The login to {self.account.domain} {headline}: {refusal.detail}"
            self.trouble = self.trouble or message
            warn(self.crawler, f"{message}. The links that this stops are tried again in the next run.")
        return refuse(self.crawler, request, refusal)
