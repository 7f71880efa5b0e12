"""Scores pages and anchors by guide words. It keeps no statistics, so its verdicts cannot drift."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Container, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from focused.records import LIST, Page
from focused.text.fold import fold
from focused.text.names import names_in_title, sections_and_rest
from focused.topic.terms import Term

# What one mention counts, by its place. Those of the first group count the same on a page of any length.
TITLE, NAME, SLOGAN, KEYWORDS, OPENING = 3.0, 8.0, 1.0, 2.5, 1.0
LEAD, HEADING, EMPHASIS, BODY, ALT, LISTED = 1.0, 1.0, 0.5, 1.0, 0.5, 0.3

LEAD_WORDS = 60  # mentions this early count as OPENING and LEAD on top of BODY
LEAD_MENTIONS = 3
USUAL_WORDS = 300
FEWEST_WORDS = 40  # or one mention on a nearly empty page would count as ten
LENGTH_EFFECT = 0.9  # BM25's b
HALF_CONVINCED = 2.0  # the count at which a word gives half its weight: BM25's k1
WEIGHT_POWER = 0.75
# Each further word adds less, so that fifty guide words do not add up to a verdict by chance mentions.
DECAY = 0.85
CUT = 0.29  # the evidence needed when there is one guide word
CUT_GROWTH = 0.6  # how that rises with the evidence the topic could give
# A top word with this much evidence keeps a page whatever the other words. One mention in the title has it.
SQUARELY = 0.58
# What a site says of itself on every page multiplies an article's own strength by this at most. Alone it
# leaves the article just short of being kept, which still tells the ranking that this is the right site.
SITE_GAIN, SITE_ALONE = 1.5, 0.95
NEGATIVE_EFFECT = 2.0
READ_CHARACTERS = 20_000  # of each place

_BYTES_PER_WORD = 5.5  # in UTF-8 this holds for both Chinese and English
_APART = " \0 "  # no phrase matches across this


class Evidence(NamedTuple):
    strength: float  # 1 is just enough to keep the page
    doubt: float  # what negative words divide the page's strength by, from 1 up
    reasons: dict[str, float]  # each word's part in the strength; negative for a negative word


class Guide:
    def __init__(self, terms: Sequence[Term]) -> None:
        self.words = {term.word: term.weight for term in terms}
        self.positive = any(term.weight > 0 for term in terms)
        self._terms = terms
        self._top = max((term.weight if self.positive else -term.weight for term in terms), default=1)
        self._cut = CUT * _diminishing(self._share(term) for term in terms if term.weight > 0) ** CUT_GROWTH
        self._stems = [_stems(term) for term in terms]
        stems = sorted({stem for stems in self._stems for stem in stems})
        self._any = re.compile("|".join(map(re.escape, stems)) or "(?!)")

    def weigh(self, page: Page) -> Evidence:
        if not self._terms:
            return Evidence(0.0, 1.0, {})
        places = _Places(page, self.words)
        wanted, own, unwanted = {}, [], {}
        for term, mentions in self._mentions(places.text):
            own_count, count = places.count(mentions)
            conviction = _conviction(count)
            if term.weight > 0:
                wanted[term.word] = self._share(term) * conviction
                own.append(self._share(term) * _conviction(own_count))
            else:  # squared, so that a passing mention costs little
                unwanted[term.word] = NEGATIVE_EFFECT * self._share(term) * conviction**2
        strength = self._strength(list(wanted.values()))
        if page.kind != LIST:  # A list leads to its site's pages, so the site's name does speak for it.
            strength = min(strength, max(SITE_GAIN * self._strength(own), SITE_ALONE))
        reasons = {word: strength * part / sum(wanted.values()) for word, part in wanted.items()}
        reasons |= {word: -part for word, part in unwanted.items()}
        return Evidence(strength, 1 + _diminishing(unwanted.values()), reasons)

    def matched(self, text: str) -> float:
        """The sum of the weights of the guide words in a short text, with the top weight as 1."""
        folded = fold(text)
        if not self._any.search(folded):
            return 0.0
        return sum(term.weight * max(found.values()) for term, found in self._mentions(folded)) / self._top

    def _strength(self, parts: list[float]) -> float:
        return max(_diminishing(parts) / self._cut, max(parts) / SQUARELY) if parts else 0

    def _share(self, term: Term) -> float:
        return float((abs(term.weight) / self._top) ** WEIGHT_POWER)

    def _mentions(self, folded: str) -> Iterable[tuple[Term, dict[int, float]]]:
        """For each guide word in the text, where each mention starts and how close it is to the word."""
        for term, stems in zip(self._terms, self._stems, strict=True):
            if not any(stem in folded for stem in stems):
                continue
            found: dict[int, float] = {}
            for phrase, closeness in term.phrases:
                for start, _ in phrase.spans(folded):
                    found[start] = max(found.get(start, 0), closeness)
            if found:
                yield term, found


class _Places:
    """A page's fields as one folded text, so that each phrase is searched for once."""

    def __init__(self, page: Page, guide_words: Container[str]) -> None:
        fields = (page.text, page.listed, page.headings, page.emphasis, page.alts)
        sections, site, slogans, signatures = names_in_title(page.full_title, page.title)
        filed_under, keywords = sections_and_rest(page.keywords)
        labels = (page.title, sections, filed_under, site, slogans, keywords)
        folded = [fold(field[:READ_CHARACTERS]) + _APART for field in fields + labels]
        self.text = "".join(folded)
        self._ends = list(accumulate(map(len, folded)))
        body, listed = (len(field.encode(errors="replace")) / _BYTES_PER_WORD for field in folded[:2])
        self._lead = len(folded[0]) * min(LEAD_WORDS / body, 1)
        length = 1 - LENGTH_EFFECT + LENGTH_EFFECT * max(body + LISTED * listed, FEWEST_WORDS) / USUAL_WORDS
        self._weights = [weight / length for weight in (BODY, LISTED, HEADING, EMPHASIS, ALT)]
        self._weights += [TITLE, NAME, KEYWORDS, NAME, SLOGAN, KEYWORDS]
        self._site_start = self._ends[-4]
        self._signatures = [fold(name) for name in signatures if name not in guide_words]
        self._lead_weight = OPENING + LEAD / length

    def count(self, mentions: dict[int, float]) -> tuple[float, float]:
        """What the mentions count in the page's own words, and with those that its whole site may share."""
        own = {start: closeness for start, closeness in mentions.items() if not self._is_the_sites(start)}
        whole = self._weigh(mentions)
        return whole if len(own) == len(mentions) else self._weigh(own), whole

    def _is_the_sites(self, start: int) -> bool:
        """A site also signs its notices with its name, in the headline and under the text."""
        return start >= self._site_start or any(
            name in self.text[max(0, start - len(name) + 1) : start + len(name)] for name in self._signatures
        )

    def _weigh(self, mentions: dict[int, float]) -> float:
        early = sum(closeness for start, closeness in mentions.items() if start < self._lead)
        placed = sum(
            self._weights[bisect_right(self._ends, start)] * near for start, near in mentions.items()
        )
        return placed + min(early, LEAD_MENTIONS) * self._lead_weight


def _conviction(count: float) -> float:
    return count / (count + HALF_CONVINCED)


def _stems(term: Term) -> list[str]:
    """The fewest strings of which every mention of `term` holds one."""
    stems: list[str] = []
    for needle in sorted({phrase.needle for phrase, _ in term.phrases}):
        if not (stems and needle.startswith(stems[-1])):
            stems.append(needle)
    return stems


def _diminishing(parts: Iterable[float]) -> float:
    return sum(part * DECAY**rank for rank, part in enumerate(sorted(parts, reverse=True)))
