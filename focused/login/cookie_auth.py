"""A cookie-based login, with cookies from a login form or exported from a browser."""

from __future__ import annotations

import asyncio
import logging
from time import monotonic

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from focused.engine.context import refuse
from focused.engine.meta import JAR, ROBOTS
from focused.login import detection
from focused.login.account import Account, new_jar
from focused.login.detection import Denial, LoginDetector
from focused.login.form import Attempt, LoginFailed
from focused.login.session import Session
from focused.records import Refusal

logger = logging.getLogger(__name__)

MOST_FRUITLESS = 3  # logins in a row that open no page; many sites lock an account at five
_REST = 900.0  # seconds until one more login is allowed
_MOST_REPEATS = 4  # retries of one request


class CookieSession(Session):
    """Each login gets a new jar, so a late response from before it cannot overwrite its cookies."""

    def __init__(self, crawler: Crawler, account: Account) -> None:
        super().__init__(crawler, account)
        self._detector, self._turn = LoginDetector(crawler, account.login), asyncio.Lock()
        self._is_in = bool(account.cookies)
        self._failure: Refusal | None = None
        self._fruitless, self._sent_at = 0, 0.0
        self._landing: str | None = None

    async def prepare(self, request: Request) -> None:
        if not request.meta.get(ROBOTS):  # The login may itself be waiting for robots.txt.
            async with self._turn:
                if not self._is_in and not self._failure:
                    await self._log_in(self.account.login.url)
            if self._failure:  # Sites may silently show guests less, so never fetch as a guest.
                raise self.stop(request, self._failure, "failed")
        await super().prepare(request)

    def in_place_of(self, request: Request) -> Response | None:
        # On many sites, visiting the login page would replace the session with a guest's.
        is_login = self._detector.is_own_login_page(request.url) and detection.looks_like_login(request.url)
        return self._instead_of_login_page(request) if is_login else None

    async def review(self, request: Request, response: Response) -> Response:
        if request.meta.get(ROBOTS) or not (denial := await self._detector.denial(request, response)):
            return response
        if detection.looks_like_login(request.url):
            return self._instead_of_login_page(request)
        sent = request
        for repeat in range(_MOST_REPEATS):
            # A second login is worth it only if the first has opened some other page.
            if not await self._renew(sent, denial, may_log_in=not repeat or not self._fruitless):
                break
            sent, response = await self.again(request)
            if not (denial := await self._detector.denial(sent, response)):
                self._fruitless = 0
                return response
        # The form may be on an ordinary page, such as the home page, to which members are also redirected.
        if sent is not request and denial.target and not detection.looks_like_login(denial.target):
            return response
        if self._detector.is_own_login_page(request.url):
            return self._instead_of_login_page(request)
        raise self.stop(request, denial.refusal, self._headline(denial))

    async def _renew(self, sent: Request, denial: Denial, may_log_in: bool) -> bool:
        """Logs in again if allowed, and returns whether the request is worth retrying.

        Concurrent requests share one new login.
        """
        async with self._turn:
            if sent.meta[JAR] is not self.jar or self._failure:
                return True
            is_allowed = self._fruitless < MOST_FRUITLESS or monotonic() - self._sent_at > _REST
            if not (
                may_log_in
                and is_allowed
                and self.account.login.by_form
                and denial.refusal.rule == detection.LOGIN
            ):
                return False
            await self._log_in(self._start_for(denial))
            return True

    def _start_for(self, denial: Denial) -> str:
        """The URL to log in at. Single sign-on needs the redirect's query, which names the site."""
        named = self.account.login.url
        is_named = denial.target and denial.target.partition("?")[0] == named.partition("?")[0]
        return denial.target if denial.target and is_named else named

    async def _log_in(self, start: str) -> None:
        """Network and server errors propagate, so that the job retries the link."""
        if not self._is_in and self._fruitless >= MOST_FRUITLESS:
            self._failure = Refusal(
                detection.LOGIN, f"the form was sent {MOST_FRUITLESS} times without an answer"
            )
            return
        jar = new_jar(self.jar)
        attempt = Attempt(self.crawler, self.account, self._detector, jar)
        try:
            self._landing = await attempt.run(start, may_be_in=self._is_in)
        except LoginFailed as failed:
            self._failure = failed.refusal
        else:
            self.jar, self._is_in = jar, True
            self.crawler.stats.inc_value("focused/logins")
            logger.info("Logged in to %s", self.account.domain)
        finally:
            if attempt.sent or self.jar is jar:
                self._fruitless, self._sent_at = self._fruitless + 1, monotonic()

    def _instead_of_login_page(self, request: Request) -> Response:
        """Redirects a seed that is the login page to where the login led, and refuses any other link."""
        is_seed = not (request.meta.get("depth") or request.meta.get(ROBOTS))
        if is_seed and self._landing and not self._detector.is_login_address(self._landing):
            return Response(request.url, status=302, headers={"Location": self._landing})
        raise refuse(self.crawler, request, Refusal(detection.LOGIN_PAGE, "it only asks for a login"))

    def _headline(self, denial: Denial) -> str:
        if denial.refusal.rule == detection.CAPTCHA:
            return "met a captcha"
        if self.account.login.by_form:
            return "does not open every page"
        return "has lapsed, or does not open every page; export the cookies again"
