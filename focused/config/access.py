"""The keys of a site's table that say how to log in to it and search it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from focused import urls, values
from focused.config import secrets
from focused.siterules import selectors
from focused.values import BadValue, option

WORD = "{}"  # where the guide word goes in a search address

_EXAMPLE_SITE = "http://example.edu.cn/"


def _selector(value: Any) -> str:
    try:
        return str(selectors.selector(selectors.Selector, values.text(value)))
    except BadValue as error:
        raise ValueError(error.cause.partition("; write an XPath")[0]) from None


def _form_values(value: Any) -> dict[str, str]:
    return {name: values.under(name, secrets.template, each) for name, each in values.table(value).items()}


def _login_page(value: Any) -> str:
    url = urls.resolve(values.text(value).strip())
    if not url or not url.startswith(f"{urls.origin(url)}/") or not url.startswith("http"):
        raise ValueError('expected an address without a password, such as "https://example.edu.cn/login"')
    return url


def _search_address(value: Any) -> str:
    written = values.text(value).strip()
    is_rooted = written.startswith(("http://", "https://", "/"))
    if WORD not in written or not is_rooted or not urls.resolve(written.replace(WORD, "w"), _EXAMPLE_SITE):
        raise ValueError(
            f'expected an address with {WORD} for the word, such as "/s?q={WORD}", not {value!r}'
        )
    return written


@dataclass(frozen=True)
class Search:
    form: str = option("", _selector)
    field: str = option("", values.text)
    values: Mapping[str, str] = option({}, _form_values)
    url: str = option("", _search_address)

    def __post_init__(self) -> None:
        if bool(self.form or self.field or self.values) == bool(self.url) or not (self.form or self.url):
            raise ValueError('expected either form, as in { form = "#search" }, or url alone')
        for name, value in self.values.items():
            if secrets.VARIABLE.search(value):
                raise BadValue(("values", name), "a search is recorded in the job, so it can hold no secret")


@dataclass(frozen=True)
class Login:
    """A login by the form at `url`, or by HTTP authentication without it. `cookies` can replace either."""

    url: str = option("", _login_page)
    user: str = option("", secrets.template)
    password: str = option("", secrets.variable)
    cookies: str = option("", values.text)
    form: str = option("", _selector)
    field: str = option("", values.text)
    values: Mapping[str, str] = option({}, _form_values)
    lapsed: re.Pattern[str] | None = option(None, selectors.pattern)

    def __post_init__(self) -> None:
        if not self.password and (self.user or not self.cookies):
            raise ValueError("expected user and password, or cookies")
        if self.password and not (self.user or self.url):
            raise ValueError("HTTP authentication needs a user; a login form needs its url")
        if (self.form or self.field or self.values) and not (self.url and self.password):
            raise ValueError("form, field and values describe a login form, which needs url and password")

    @property
    def by_form(self) -> bool:
        return bool(self.url and self.password)

    @property
    def by_http(self) -> bool:
        return bool(self.password and not self.url)


def _search(value: Any) -> Search | bool:
    """A table, the form's CSS selector alone, or false."""
    if value is True:
        raise ValueError('name the form, as in search = "#search", or set FOCUSED_FIND_FORMS = true')
    if isinstance(value, str):
        return Search(form=_selector(value))
    return value is not False and values.build(Search, value)


def _login(value: Any) -> Login | None:
    """A table, or false for a subdomain that is not to have its domain's login."""
    if value is not False and not isinstance(value, Mapping):
        raise ValueError("expected a table with user and password, or cookies")
    return None if value is False else values.build(Login, value)


@dataclass(frozen=True)
class Access:
    search: Search | bool = option(True, _search)  # True leaves it to FOCUSED_FIND_FORMS
    login: Login | None = option(None, _login)


def with_cookies_in(folder: Path, table: Any) -> Any:
    """Resolves the cookies path in an unvalidated site table against `folder`."""
    login = table.get("login") if isinstance(table, dict) else None
    if not isinstance(login, dict) or not isinstance(login.get("cookies"), str) or not login["cookies"]:
        return table
    return table | {
        "login": login | {"cookies": str(folder.absolute() / Path(login["cookies"]).expanduser())}
    }
