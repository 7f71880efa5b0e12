"""One login attempt: fetch the form, fill it in, submit it, and follow the redirects."""

from __future__ import annotations

import re
from http import HTTPStatus
from typing import Any, NamedTuple

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadFailedError
from scrapy.http import Response

from focused import urls
from focused.engine.context import Refused
from focused.engine.internals import CookieJar
from focused.engine.meta import JAR, SAMPLE
from focused.engine.reading import body_of
from focused.forms.html import Form, read_forms
from focused.login import detection
from focused.login.account import OWNER, Account
from focused.login.detection import LoginDetector, target_of, text_of
from focused.network.faults import Throttled, is_passing_fault
from focused.network.subrequests import form_post, subrequest
from focused.records import Page, Refusal

_MOST_REDIRECTS = 10
_KEEPS_BODY = (307, 308)
_SHORT_ANSWER = 2000  # bytes, such as a script that only shows an alert
_ONE_TIME = re.compile(r"(?:ticket|token|code)=", re.IGNORECASE)
_USE_COOKIES = "log in with a browser, and give its exported cookies"


class LoginFailed(Exception):
    """A permanent failure. Retrying would not help, and might lock the account."""

    def __init__(self, detail: str, rule: str = detection.LOGIN) -> None:
        super().__init__(detail)
        self.refusal = Refusal(rule, detail)


class _Answer(NamedTuple):
    request: Request
    response: Response
    page: Page | None
    elsewhere: str | None  # the target of an off-site redirect that was not followed


class Attempt:
    def __init__(self, crawler: Crawler, account: Account, detector: LoginDetector, jar: CookieJar) -> None:
        self._crawler, self._account, self._detector = crawler, account, detector
        # The user named the login page, so like a sample it is exempt from domain and pattern limits.
        self._meta: dict[str, Any] = {JAR: jar, SAMPLE: urls.host(account.login.url), "verbatim_url": True}
        self.sent = False  # whether the password has gone out

    async def run(self, start: str, may_be_in: bool) -> str | None:
        """Returns the final URL, if it can be fetched again.

        With `may_be_in`, we may be logged in already, so a missing form is not an error.
        """
        answer = await self._follow(Request(start, meta=self._meta))
        forms = read_forms(body_of(answer.response), self._account.login.form)
        if form := detection.login_form(forms):
            self._detector.add_login_page(form.page)
            request = self._filled(form)
            self.sent = True
            answer = await self._follow(request)
            await self._check(answer)
        elif answer.elsewhere:
            raise LoginFailed(
                f"the login page leads to another site, {_plain(answer.elsewhere)}; "
                "to log in there, give that page's full address as url"
            )
        elif answer.response.status >= 400:
            raise LoginFailed(f"the login page answered HTTP {answer.response.status}")
        elif not may_be_in:
            raise LoginFailed(f"{_plain(start)} has no form with one box for a password; {_USE_COOKIES}")
        is_page = answer.request.method == "GET" and not _ONE_TIME.search(answer.request.url)
        return answer.request.url if is_page else None

    def _filled(self, form: Form) -> Request:
        account, password = self._account, form.of_kind("password")[0]
        if detection.has_captcha(form):
            raise LoginFailed(f"the login form has a captcha; {_USE_COOKIES}", detection.CAPTCHA)
        if not (form.action and form.method == "POST" and password.name):
            raise LoginFailed(f"the login form does not post its password without a script; {_USE_COOKIES}")
        self._check_recipient(form.action)
        typed = {password.name: account.password}
        if account.user:
            box = detection.user_box(form, password)
            if not (name := account.login.field or (box and box.name)):
                raise LoginFailed("the login form has no box for the user; give its name as field")
            typed[name] = account.user
        data = form.encode(form.data(password, typed | account.values))
        return form_post(form.action, data, form.multipart, form.page, self._meta)

    def _check_recipient(self, url: str) -> None:
        if not self._account.trusts(url):
            raise LoginFailed(
                f"the password would go to another site, {urls.host(url)}, so it was not sent there"
            )
        if self._account.login.url.startswith("https:") and not url.startswith("https:"):
            raise LoginFailed("the password would go from https to plain http, so it was not sent there")

    async def _follow(self, request: Request) -> _Answer:
        for _ in range(_MOST_REDIRECTS):
            response = await self._download(request)
            page = await self._detector.page(request, response)
            target = target_of(response, page)
            if request.method == "POST" and len(response.body) <= _SHORT_ANSWER:
                _check_words(text_of(response))
            if target and request.method == "POST" and response.status in _KEEPS_BODY:
                self._check_recipient(target)
                request = request.replace(url=target, meta=self._meta)
                request.headers.pop("Proxy-Authorization", None)  # The target may have another proxy.
            elif target and self._account.trusts(target):
                request = Request(target, meta=self._meta)
            else:
                return _Answer(request, response, page, target)
        raise LoginFailed("the login redirects for ever")

    async def _download(self, request: Request) -> Response:
        try:
            response = await subrequest(self._crawler, OWNER, request)
        except Refused as refused:
            raise LoginFailed(f"{_plain(request.url)} may not be fetched ({refused.refusal})") from None
        if is_passing_fault(response.status):
            fault = Throttled if response.status == HTTPStatus.TOO_MANY_REQUESTS else DownloadFailedError
            raise fault(f"the login answered HTTP {response.status}")
        return response

    async def _check(self, answer: _Answer) -> None:
        # Only the POST's status counts: after a successful login, a redirect may still end in 403 or 404.
        if answer.request.method == "POST" and answer.response.status >= 400:
            raise LoginFailed(f"the site answered the login form with HTTP {answer.response.status}")
        denial = None if answer.elsewhere else await self._detector.denial(answer.request, answer.response)
        form = detection.login_form(read_forms(body_of(answer.response)))
        if answer.page and (form or detection.is_short(answer.page)):
            _check_words(f"{answer.page.text} {form.text if form else ''}")
        if denial and (denial.refusal.rule == detection.CAPTCHA or (form and detection.has_captcha(form))):
            raise LoginFailed(
                f"the site answered the login with a captcha; {_USE_COOKIES}", detection.CAPTCHA
            )
        if denial:
            raise LoginFailed("the site asked for the login again; check the user and password")


def _check_words(text: str) -> None:
    if words := detection.turned_down(text):
        raise LoginFailed(
            f"the site answered {words}", detection.CAPTCHA if "验证码" in words else detection.LOGIN
        )


def _plain(url: str) -> str:
    """The URL for messages: without its query, which may hold a sign-on ticket."""
    return url.partition("?")[0]
