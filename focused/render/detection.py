"""Whether a page is empty until its scripts have filled it."""

from __future__ import annotations

import re

from focused.records import Page, Via

FEW_WORDS = 80  # characters: room for a site's name and "loading"
_APOLOGY = 300  # room for "this site does not work without JavaScript"
_PLACEHOLDERS = 2

_SCRIPT = re.compile(rb"<script[\s>]", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\{\{[^{}\n]{1,80}\}\}")
_EXCUSE = re.compile(r"javascript|加载中|正在加载|載入中|loading", re.IGNORECASE)


def needs_rendering(page: Page, markup: bytes) -> bool:
    """Whether the page needs a browser. One that only redirects does not: its target is known."""
    if not _SCRIPT.search(markup) or any(link.via is Via.REDIRECT for link in page.links):
        return False
    words = page.text + page.listed
    if len(words) < FEW_WORDS:
        return True
    return len(words) < _APOLOGY and (
        bool(_EXCUSE.search(words)) or len(_PLACEHOLDER.findall(page.title + words)) >= _PLACEHOLDERS
    )
