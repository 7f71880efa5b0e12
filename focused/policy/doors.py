"""Tells the links that lead into a login, and out of one."""

from __future__ import annotations

import re

from focused.records import Refusal

LOGIN, CAPTCHA = "login", "captcha"  # The links that these rules stop are tried again in the next run.
LOGOUT, LOGIN_PAGE = "logout", "login-page"

# A word of an address also starts at a capital, as in doLogout.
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
# The whole anchor, since 退出机制 and 学籍注销办法 are subjects like any other.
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
