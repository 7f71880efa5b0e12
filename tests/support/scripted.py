"""Reads a generated site's pages with their scripts, in this process and without a server."""

# ruff: noqa: E501 (markup and scripts read best unbroken)

import asyncio

from focused.extract import Reader
from focused.extract.scripted.needs import screen, signs_of
from focused.records import Body
from focused.scripts.completion import complete_data, complete_page
from focused.scripts.engine import Engine
from focused.scripts.tools import Findings

ORIGIN = "http://www.uni.test"
NOW = 1_715_000_000_000
MENU = "".join(
    f'<li><a href="/{n}/">{name}</a></li>' for n, name in enumerate(["首页", "概况", "机构", "师资"])
)


def framed(content, head="", menu=MENU):
    return (
        f'<!DOCTYPE html><html><head><meta charset="utf-8"><title>招生通知-东湖大学</title>{head}</head><body>'
        f'<div class="header"><ul class="nav">{menu}</ul></div><div class="main"><h2>招生通知</h2>{content}</div>'
        '<div class="footer"><p>版权所有 东湖大学</p></div></body></html>'
    )


def title(number):
    return f"关于招生录取工作的第{number}号通知"


def rows(numbers):
    return "".join(f'<li><a href="/a/{n}.html">{title(n)}</a><span>2024-05-06</span></li>' for n in numbers)


def listing(extra="", numbers=(1, 2, 3), head=""):
    return framed(f'<ul class="list" id="list">{rows(numbers)}</ul>{extra}', head)


class Site:
    """`files` maps a path to its text, or is a function of the path."""

    def __init__(self, files=None):
        self.files, self.fetched = files if callable(files) else (files or {}).get, []

    async def read(self, body):
        return Reader().read(body)

    async def run(self, task):
        return Engine().read(task)

    async def fetch(self, url, is_script):
        self.fetched.append(path := url.removeprefix(ORIGIN))
        return self.files(path)

    def is_at_hand(self, url):
        return False

    def page(self, markup, path="/tzgg/", turn=None, encoding="utf-8"):
        body = Body(ORIGIN + path, markup.encode(encoding), f"text/html; charset={encoding}")
        plain = Reader().read(body)
        signs = signs_of(plain, body.data)
        screen(plain, body.data)
        assert signs_of(plain, body.data) == signs
        if not signs.needs:
            return Findings(plain)
        return asyncio.run(complete_page(self, body, plain, signs, turn, NOW))

    def whole_list(self, markup):
        """The paths that a list page and its further pages of data link to."""
        findings = self.page(markup)
        found = paths(findings)
        for _ in range(20):
            if not findings.turn:
                return found
            text = asyncio.run(self.fetch(findings.next, False))
            body = Body(findings.next, text.encode(), "application/json")
            work = complete_data(self, body, Reader().read(body), findings.turn, f"utf-8\n{markup}", False)
            findings = asyncio.run(work)
            found |= paths(findings)
        raise AssertionError(f"the list does not end: {self.fetched}")


def paths(findings):
    return {link.url.removeprefix(ORIGIN) for link in findings.page.links}
