"""Whether a page is in FOCUSED_REGIONS, by its ICP licence, postal address and place names."""

from __future__ import annotations

import html
import re
from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from focused.records import Page, Refusal
from focused.regions.places import Gazetteer, Place
from focused.text.fold import fold

REGION = "region"

_TITLE_WEIGHT = 3
_LEAST_SHARE = 1 / 3  # of the places that a page names; a table of all provinces belongs to none
_AGAINST_IMPRINT = 2  # one passing mention does not outweigh a licence
_TEXT_READ = 20_000
_FOOTER_READ = 200_000  # characters of markup, from the end

_BREAK = re.compile(r"</(?:p|div|li|td|dd)>|<br\s*/?>", re.IGNORECASE)
_UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|<[^<>]*>", re.DOTALL)
_LICENCE = re.compile(
    r"(?=[iＩｉ公b])(?:[iＩｉ][cＣｃ][pＰｐ]\s*[备備证證]|公[网網]安[备備]|b[12]-(?=\d{8}))", re.IGNORECASE
)
_POSTAL = re.compile(r"(?<![a-zA-Z])[地校院馆]\s*址\s*[:：]\s*([^\n。；;]{2,30})")
_PREFIX_REACH = 4


class Side(Enum):
    INSIDE = auto()
    OUTSIDE = auto()
    UNKNOWN = auto()


class Imprint(NamedTuple):
    """The places of a site's ICP licence and postal address."""

    licence: Place | None = None
    postal: Place | None = None


class Regions:
    def __init__(self, names: Iterable[str]) -> None:
        """Raises ValueError for a name that is not known."""
        self.gazetteer = Gazetteer()
        self.wanted = tuple(dict.fromkeys(map(self.gazetteer.region, names)))

    def __str__(self) -> str:
        return f"FOCUSED_REGIONS = {', '.join(map(str, self.wanted))}"

    def side(self, place: Place | None) -> Side:
        """A province is no evidence for or against one of its cities."""
        if place and any(region.holds(place) for region in self.wanted):
            return Side.INSIDE
        if place is None or any(map(place.holds, self.wanted)):
            return Side.UNKNOWN
        return Side.OUTSIDE

    def imprint(self, markup: str, page: Page) -> Imprint:
        """Takes the last licence and postal address, as footers come last, ignoring the main text."""
        text = html.unescape(_UNSEEN.sub("", _BREAK.sub("\n", markup[-_FOOTER_READ:])))
        before = (
            text[max(found.start() - _PREFIX_REACH, 0) : found.start()] for found in _LICENCE.finditer(text)
        )
        licences = [
            place for each in before if (place := self.gazetteer.licences.get(fold(each).rstrip()[-1:]))
        ]
        lines = (
            fold(line)
            for line in _POSTAL.findall(text)
            if line.split()[:1] and line.split()[0] not in page.text
        )
        postal = [places for line in lines if (places := list(self.gazetteer.in_prose(line)))]
        return Imprint(licences[-1] if licences else None, _narrowest(postal[-1]) if postal else None)

    def refusal(self, page: Page, imprint: Imprint, is_hosted_inside: bool = False) -> Refusal | None:
        if Side.INSIDE in map(self.side, imprint):
            return None
        named = self._named(page)
        inside = sum(count for place, count in named.items() if self.side(place) is Side.INSIDE)
        is_about = bool(inside) and inside >= _LEAST_SHARE * named.total()
        for kind, place in zip(("ICP licence", "postal address"), imprint, strict=True):
            if self.side(place) is Side.OUTSIDE:
                return (
                    None
                    if is_about and inside >= _AGAINST_IMPRINT
                    else self._outside(f"its {kind} is of {place}")
                )
        if is_about or is_hosted_inside or not named:
            return None
        most = next(place for place, _ in named.most_common() if self.side(place) is Side.OUTSIDE)
        return self._outside(f"it speaks of {most}")

    def _named(self, page: Page) -> Counter[Place]:
        titles = set(self.gazetteer.in_prose(fold(f"{page.title}\n{page.full_title}")))
        text = self.gazetteer.in_prose(fold(f"{page.text[:_TEXT_READ]}\n{page.listed[:_TEXT_READ]}"))
        places = sorted(titles) * _TITLE_WEIGHT + [*text]
        return Counter(place for place in places if self.side(place) is not Side.UNKNOWN)

    def _outside(self, evidence: str) -> Refusal:
        return Refusal(REGION, f"{evidence}, outside {self}")


def _narrowest(places: list[Place]) -> Place:
    return max(filter(places[0].holds, places), key=lambda place: len(str(place)))
