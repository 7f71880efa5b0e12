"""Checks that a page has a word of each group in a topic's `require`."""

from __future__ import annotations

from focused.records import Page
from focused.text.fold import fold
from focused.topic.spec import TopicSpec
from focused.topic.terms import phrases_for


class Required:
    def __init__(self, spec: TopicSpec) -> None:
        self._groups = [(group, phrases_for(group, spec)) for group in spec.require]

    def lacking(self, page: Page) -> tuple[str, ...]:
        """The first group of which the page has no word. Empty if there is none."""
        if not self._groups:
            return ()
        text = fold(" \0 ".join((page.title, page.text, page.listed, page.alts)))
        unmet = (group for group, phrases in self._groups if not any(each.spans(text) for each in phrases))
        return next(unmet, ())
