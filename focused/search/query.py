"""Reads a query. Every string is one: whatever is not a well-formed operator counts as words."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from datetime import date

from focused.errors import InputError
from focused.search.filters import read_day, read_site, read_type
from focused.search.tokens import Phrase, phrase_of

LONGEST_QUERY = 400  # characters; the rest is ignored, which bounds what one query can cost

_QUOTES = '"“”＂「」『』'
_SURROGATE = re.compile("[\ud800-\udfff]")  # what a command line in another encoding is decoded to
_PART = re.compile(
    rf"""
    (?P<minus>(?<!\S)[-－](?![-－]))?
    (?: (?P<name>(?<![^\s\-－])(?:site|type|filetype|after|before))[:：](?P<value>[^\s{_QUOTES}]+)
      | [{_QUOTES}](?P<quoted>[^{_QUOTES}]*)[{_QUOTES}]
      | (?P<bare>[^\s{_QUOTES}]+) )
    """,
    re.VERBOSE | re.IGNORECASE,
)


@dataclass
class Query:
    words: list[Phrase] = field(default_factory=list)  # as typed between spaces; each may be split further
    phrases: list[Phrase] = field(default_factory=list)
    excluded: list[Phrase] = field(default_factory=list)
    wording: Phrase = ()  # the words and phrases together, in order
    # By the index's field. A page needs one of each field's wanted values, and none of the unwanted.
    wanted: dict[str, list[str]] = field(default_factory=dict)
    unwanted: dict[str, list[str]] = field(default_factory=dict)
    after: int | None = None  # the first day that passes
    before: int | None = None  # the first day that does not

    @property
    def is_empty(self) -> bool:
        return self == Query()

    def restrict(self, name: str, value: str | date, negated: bool = False) -> None:
        """Add a filter, or raise InputError."""
        if name in ("after", "before"):
            day = read_day(value)
            if (name == "after") != negated:
                self.after = max(day, self.after or day)
            else:
                self.before = min(day, self.before or day)
        else:
            name, read = ("site", read_site) if name == "site" else ("type", read_type)
            value = read(str(value))
            (self.unwanted if negated else self.wanted).setdefault(name, []).append(value)


def parse(text: str) -> Query:
    query = Query()
    for part in _PART.finditer(_SURROGATE.sub(" ", text[:LONGEST_QUERY])):
        if not (part["name"] and _restricts(query, part)):
            _add_words(query, part)
    return query


def _restricts(query: Query, part: re.Match[str]) -> bool:
    try:
        query.restrict(part["name"].lower(), part["value"], negated=bool(part["minus"]))
    except InputError:
        return False
    return True


def _add_words(query: Query, part: re.Match[str]) -> None:
    if not (phrase := phrase_of(part[0])):
        return
    if part["minus"]:
        query.excluded.append(phrase)
    else:
        (query.phrases if part["quoted"] else query.words).append(phrase)
        query.wording += phrase
