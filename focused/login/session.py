"""What every kind of login does with a request: send its cookies, take the answer's, and report trouble."""

from __future__ import annotations

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from focused.engine.context import Refused, refuse, warn
from focused.engine.meta import JAR
from focused.engine.subrequests import subrequest
from focused.login.account import OWNER, Account, new_jar
from focused.records import Refusal


class Session:
    def __init__(self, crawler: Crawler, account: Account) -> None:
        self.crawler, self.account = crawler, account
        self.jar = new_jar(account.cookies)
        self.trouble: str | None = None  # the first that the user was told of
        self._told: set[str] = set()

    async def prepare(self, request: Request) -> None:
        """Make the request one of a visitor who is logged in."""
        request.meta[JAR] = self.jar

    def in_place_of(self, request: Request) -> Response | None:
        """The answer to a request that had better not be sent. Raises Refused."""
        return None

    async def review(self, request: Request, response: Response) -> Response:
        """The page that was asked for, which may take a login and another request. Raises Refused."""
        raise NotImplementedError

    async def again(self, request: Request) -> tuple[Request, Response]:
        repeat = request.copy()
        await self.prepare(repeat)
        response = await subrequest(self.crawler, OWNER, repeat)
        request.meta["download_latency"] = repeat.meta.get("download_latency", 0.0)
        return repeat, response

    def stop(self, request: Request, refusal: Refusal, headline: str) -> Refused:
        """The user is told each kind of trouble once."""
        if headline not in self._told:
            self._told.add(headline)
            message = f"The login to {self.account.domain} {headline}: {refusal.detail}"
            self.trouble = self.trouble or message
            warn(self.crawler, f"{message}. The links that this stops are tried again in the next run.")
        return refuse(self.crawler, request, refusal)
