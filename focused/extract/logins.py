"""Reads login forms, and the signs that a page is one, is a captcha, or turns a password down."""

from __future__ import annotations

import re

from focused.extract.forms import TYPED, Control, Form
from focused.records import Page

_SHORT_PAGE = 200  # characters. A longer page has content of its own, beside any box to log in with.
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
    """A form with two boxes for passwords signs somebody up, or changes one."""
    return next((form for form in forms if len(form.of_kind("password")) == 1), None)


def user_box(form: Form, password: Control) -> Control | None:
    """Of the boxes before the password's, the nearest that is named for a user, or else the nearest."""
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
    """A notice of one line, with a captcha on the form for comments under it, is not one."""
    alone = (form for form in forms if len(form.of_kind(*TYPED, "textarea", "password")) <= 1)
    return is_short(page) and any(map(has_captcha, alone))


def turned_down(text: str) -> str | None:
    """The words by which an answer to a login says that it failed."""
    found = _TURNED_DOWN.search(text)
    return found[0] if found else None
