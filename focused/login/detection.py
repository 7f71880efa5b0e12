"""Detects login forms, responses that ask for a login, and login and logout links."""

from __future__ import annotations

import re
from http import HTTPStatus
from typing import NamedTuple

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse

from focused import urls
from focused.config.access import Login
from focused.engine.reading import READABLE, body_of, reading_of
from focused.errors import Unreadable
from focused.forms.html import TYPED, Control, Form, read_forms
from focused.records import REDIRECTS, Page, Refusal, Via
from focused.text.decode import decode

LOGIN, CAPTCHA = "login", "captcha"  # Links refused by these rules are retried in the next run.
LOGOUT, LOGIN_PAGE = "logout", "login-page"

# In a URL, a capital letter also starts a word, as in doLogout.
_START = r"(?:(?<![a-z])|(?-i:(?=[A-Z]))|(?<=user)|(?<=do))"
_LOGOUT_ADDRESS = re.compile(
    rf"{_START}(?:(?:log|login|sign)[_-]?(?:out|off)|tuichu|zhuxiao)(?-i:(?![a-z]))"
    r"|[/=](?:exit|quit)(?:\.(?:do|action|jsp|php|aspx?|ashx))?(?:[?&;]|$)",
    re.IGNORECASE,
)
_LOGIN_ADDRESS = re.compile(
    rf"{_START}(?:log[_-]?[io]n|sign[_-]?in|denglu)(?:page|form)?(?:\.\w+|/|/index\.\w+)?$",
    re.IGNORECASE,
)
_LOGIN_QUERY = re.compile(r"[?&](?:a|c|m|do|act|action|mod|method)=log[io]n(?:&|$)", re.IGNORECASE)
# Must match the whole anchor, since 退出机制 and 学籍注销办法 are ordinary titles.
_LOGOUT_ANCHOR = re.compile(
    r"(?:安全|用户|点击)?(?:退出|注销|註銷|登出)(?:登录|登陆|登錄|登入|系统|系統|账号|帐号|账户|用户)?"
    r"|(?:log|sign)(?:out|off)|exit|quit",
    re.IGNORECASE,
)
_DECORATION = re.compile(r"[(（][^)）]*[)）]\s*$|[\W_]+")


def logout_refusal(url: str, *anchors: str) -> Refusal | None:
    for anchor in anchors:
        if any(_LOGOUT_ANCHOR.fullmatch(_DECORATION.sub("", each)) for each in (anchor, anchor.strip("(（"))):
            return Refusal(LOGOUT, f"the link says {anchor}")
    found = _LOGOUT_ADDRESS.search("/" + url.split("/", 3)[-1])
    return Refusal(LOGOUT, f"the address says {found[0].strip('/=?&;')}") if found else None


def looks_like_login(url: str) -> bool:
    path = url.partition("?")[0].split("/", 3)[-1]
    return bool(_LOGIN_ADDRESS.search(path) or _LOGIN_QUERY.search(url))


_SHORT_PAGE = 200  # characters; a longer page has real content, even if it has a login box
_NOTICE = 80

_CAPTCHA_BOX = re.compile(
    r"captcha|(?:verify|valid(?:ate)?|check|rand|auth|sec|img|\bv)_?code|\b(?:verify|yzm)\b|[验驗校][证證验][码碼]",
    re.IGNORECASE,
)
_CAPTCHA_WIDGET = re.compile(r"captcha|geetest|cf-turnstile|nc[_-]container|yidun", re.IGNORECASE)
_USER_BOX = re.compile(r"user|account|login|mail|name|uid|用户|[账帐]号|学号|工号", re.IGNORECASE)
_LOGIN_TITLE = re.compile(
    r"(?:登[录陆錄入]|身份认证(?:平台|系统|中心)?|log ?[io]n|sign ?in)\s*(?:$|[-_|–—])", re.IGNORECASE
)
_ASKS_TO_LOG_IN = re.compile(
    r"请(?:您)?(?:先|重新)?登[录陆]|(?:尚未|还没有?|没有|未)登[录陆]|登[录陆](?:已)?(?:超时|过期|失效)"
    r"|会话已?(?:超时|过期|失效)|登[录陆]后(?:才能|方可|可)?(?:查看|访问|下载|阅读)"
    r"|please (?:log|sign) ?in|login (?:is )?required|session (?:has )?(?:expired|timed out)",
    re.IGNORECASE,
)
_TURNED_DOWN = re.compile(
    r"(?:密[码碼]|口令|验证码)(?:输入)?(?:错误|錯誤|不正确|有误|不对)|(?:登[录陆]|认证)失败|(?:用户名?|[账帐][号户])不存在"
    r"|[账帐][号户]已?被?(?:锁定|冻结|禁用)|(?:invalid|incorrect|wrong|bad) (?:user\w*|password|credentials)"
    r"""|login failed|"(?:success|ok)"\s*:\s*false""",
    re.IGNORECASE,
)


def login_form(forms: list[Form]) -> Form | None:
    """The first form with one password field. Two mean signing up or changing the password."""
    return next((form for form in forms if len(form.of_kind("password")) == 1), None)


def user_box(form: Form, password: Control) -> Control | None:
    """The nearest field before the password that is named like a user's, or else the nearest."""
    before = reversed(form.controls[: form.controls.index(password)])
    boxes = [each for each in before if each.kind in TYPED and each.name and each.visible]
    return max(boxes, key=lambda box: bool(_USER_BOX.search(box.wording)), default=None)


def has_captcha(form: Form) -> bool:
    """A captcha that stays hidden until a try has failed does not count."""
    has_box = any(_CAPTCHA_BOX.search(box.wording) for box in form.of_kind(*TYPED))
    return has_box or bool(_CAPTCHA_WIDGET.search(form.widgets))


def is_short(page: Page) -> bool:
    return len(page.text) + len(page.listed) <= _SHORT_PAGE and not page.filename


def is_login_page(page: Page, forms: list[Form]) -> bool:
    if login_form(forms):
        return is_short(page) or any(map(_LOGIN_TITLE.search, (page.title, page.full_title)))
    return len(page.text) + len(page.listed) <= _NOTICE and bool(_ASKS_TO_LOG_IN.search(page.text))


def is_captcha_page(page: Page, forms: list[Form]) -> bool:
    """Whether the page is only a captcha, and not a short notice with a comment form."""
    alone = (form for form in forms if len(form.of_kind(*TYPED, "textarea", "password")) <= 1)
    return is_short(page) and any(map(has_captcha, alone))


def turned_down(text: str) -> str | None:
    """The phrase in a login's response that says that it failed, if any."""
    found = _TURNED_DOWN.search(text)
    return found[0] if found else None


_ASSET = re.compile(rb"script|css", re.IGNORECASE)
_MAY_GUARD = re.compile(rb"password|captcha|geetest|turnstile|code|verify|yzm", re.IGNORECASE)


class Denial(NamedTuple):
    refusal: Refusal
    target: str | None = None  # the login page that it sends the visitor to


class LoginDetector:
    def __init__(self, crawler: Crawler, login: Login) -> None:
        self._reading, self._lapsed = reading_of(crawler), login.lapsed
        self._login_pages: dict[str, set[str]] = {}  # required query pairs, by the URL without its query
        if login.url:
            self.add_login_page(login.url)

    def add_login_page(self, url: str) -> None:
        place, pairs = _split(url)
        # A URL such as index.php is the login page only with its query. Escaped pairs are left out, since
        # they usually hold a return URL.
        is_enough = looks_like_login(url.partition("?")[0])
        self._login_pages.setdefault(
            place, set() if is_enough else {each for each in pairs if "%" not in each}
        )

    def is_own_login_page(self, url: str) -> bool:
        place, pairs = _split(url)
        return place in self._login_pages and self._login_pages[place] <= pairs

    def is_login_address(self, url: str) -> bool:
        return looks_like_login(url) or self.is_own_login_page(url)

    async def denial(self, request: Request, response: Response) -> Denial | None:
        if response.status == HTTPStatus.UNAUTHORIZED:
            return _login_denial("the site answered HTTP 401")
        page = await self.page(request, response)
        if target := target_of(response, page):
            is_login = self.is_login_address(target)
            return _login_denial("the site sent the crawler to its login page", target) if is_login else None
        if page is None:
            return None
        if self._lapsed and (found := self._lapsed.search(text_of(response))):
            return _login_denial(f"the page matches {found.re.pattern} in lapsed")
        forms = read_forms(body_of(response)) if _MAY_GUARD.search(response.body) else []
        if is_login_page(page, forms):
            return _login_denial("the site asked for a login in place of the page")
        if is_captcha_page(page, forms):
            return Denial(Refusal(CAPTCHA, "the site showed a captcha in place of the page"))
        return None

    async def page(self, request: Request, response: Response) -> Page | None:
        """The parsed page of a text response. The result is cached for the spider."""
        if response.status not in (*READABLE, HTTPStatus.FORBIDDEN) or not isinstance(response, TextResponse):
            return None
        if _ASSET.search(response.headers.get("Content-Type") or b""):
            return None  # Script files contain phrases such as "please log in" on any page.
        try:
            return await self._reading.page(request, response)
        except Unreadable:
            return None


def target_of(response: Response, page: Page | None) -> str | None:
    """The target of a redirect by HTTP status, meta refresh or script."""
    if response.status in REDIRECTS and (location := response.headers.get("Location")):
        return urls.resolve_location(location, response.url)
    links = page.links if page and is_short(page) else ()
    return next((link.url for link in links if link.via is Via.REDIRECT), None)


def text_of(response: Response) -> str:
    return decode(response.body, body_of(response).content_type)[0]


def _login_denial(detail: str, target: str | None = None) -> Denial:
    return Denial(Refusal(LOGIN, detail), target)


def _split(url: str) -> tuple[str, set[str]]:
    place, _, query = url.partition("://")[2].partition("?")
    return place, set(filter(None, query.split("&")))
