"""Tells whether an answer is the page that was asked for, or something that stands in its way."""

from __future__ import annotations

import re
from http import HTTPStatus
from typing import NamedTuple

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse

from focused import urls
from focused.errors import Unreadable
from focused.extract import logins
from focused.extract.forms import read_forms
from focused.policy import doors
from focused.policy.access import Login
from focused.reading import READABLE, Reading, body_of
from focused.records import REDIRECTS, Page, Refusal, Via
from focused.text.decode import decode

_ASSET = re.compile(rb"script|css", re.IGNORECASE)
_MAY_GUARD = re.compile(rb"password|captcha|geetest|turnstile|code|verify|yzm", re.IGNORECASE)


class Wall(NamedTuple):
    refusal: Refusal
    target: str | None = None  # the login page that it sends the visitor to


class Walls:
    def __init__(self, crawler: Crawler, login: Login) -> None:
        self._reading, self._lapsed = Reading.of(crawler), login.lapsed
        self._login_pages: dict[str, set[str]] = {}  # the pairs of its query, by the rest of its address
        if login.url:
            self.add_login_page(login.url)

    def add_login_page(self, url: str) -> None:
        place, pairs = _split(url)
        # A script such as index.php is the login page only with its query. A query may also name a way back.
        is_enough = doors.looks_like_login(url.partition("?")[0])
        self._login_pages.setdefault(
            place, set() if is_enough else {each for each in pairs if "%" not in each}
        )

    def is_own_login_page(self, url: str) -> bool:
        place, pairs = _split(url)
        return place in self._login_pages and self._login_pages[place] <= pairs

    def is_login_address(self, url: str) -> bool:
        return doors.looks_like_login(url) or self.is_own_login_page(url)

    async def before(self, request: Request, response: Response) -> Wall | None:
        if response.status == HTTPStatus.UNAUTHORIZED:
            return _login_wall("the site answered HTTP 401")
        page = await self.page(request, response)
        if target := target_of(response, page):
            is_wall = self.is_login_address(target)
            return _login_wall("the site sent the crawler to its login page", target) if is_wall else None
        if page is None:
            return None
        if self._lapsed and (found := self._lapsed.search(text_of(response))):
            return _login_wall(f"the page matches {found.re.pattern} in lapsed")
        forms = read_forms(body_of(response)) if _MAY_GUARD.search(response.body) else []
        if logins.is_login_page(page, forms):
            return _login_wall("the site asked for a login in place of the page")
        if logins.is_captcha_page(page, forms):
            return Wall(Refusal(doors.CAPTCHA, "the site showed a captcha in place of the page"))
        return None

    async def page(self, request: Request, response: Response) -> Page | None:
        """Of an answer in text. It is read once, for this and for the spider."""
        if response.status not in (*READABLE, HTTPStatus.FORBIDDEN) or not isinstance(response, TextResponse):
            return None
        if _ASSET.search(response.headers.get("Content-Type") or b""):
            return None  # A rendered page's scripts hold the words of all its notices.
        try:
            return await self._reading.page(request, response)
        except Unreadable:
            return None


def target_of(response: Response, page: Page | None) -> str | None:
    """Where an answer sends a browser at once: by its status, a meta refresh or a script."""
    if response.status in REDIRECTS and (location := response.headers.get("Location")):
        return urls.resolve_location(location, response.url)
    links = page.links if page and logins.is_short(page) else ()
    return next((link.url for link in links if link.via is Via.REDIRECT), None)


def text_of(response: Response) -> str:
    return decode(response.body, body_of(response).content_type)[0]


def _login_wall(detail: str, target: str | None = None) -> Wall:
    return Wall(Refusal(doors.LOGIN, detail), target)


def _split(url: str) -> tuple[str, set[str]]:
    place, _, query = url.partition("://")[2].partition("?")
    return place, set(filter(None, query.split("&")))
