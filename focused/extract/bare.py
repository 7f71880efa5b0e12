"""Articles that have nothing but their headline, as when a site has moved and lost their text."""

from __future__ import annotations

from focused.records import ARTICLE, Page

_FEW_LETTERS = 8  # that a repeat of the headline may add to it, such as the name of a county
_SENTENCE_ENDS = frozenset("。！？.!?")


def is_only_headline(page: Page) -> bool:
    """Only a date shows that the page is an article's template, and not a short page written by hand."""
    if page.kind != ARTICLE or not page.published or len(page.text) > 3 * len(page.title):
        return False
    if page.attachments or page.fields or page.scanned or page.listed or "](" in page.markdown:
        return False
    added = [letter for letter in page.text.replace(page.title, "") if not letter.isspace()]
    if page.title.isascii():  # Letters recur too often to show a repeat.
        return not added
    new = [letter for letter in added if letter not in page.title]
    return len(new) <= _FEW_LETTERS and _SENTENCE_ENDS.isdisjoint(new) and len(new) <= len(page.text) / 4
