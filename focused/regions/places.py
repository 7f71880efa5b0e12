"""Finds provinces and cities by name: in a setting, in a row of an address file, and in prose."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from focused.regions.provinces import TABLE
from focused.text.fold import HAN, fold
from focused.text.segment import segmenter

_CITY_ENDING = rf"(?:市|盟|地区|林区|州|(?:[{HAN}]{{1,4}}族|蒙古|哈萨克|柯尔克孜){{0,2}}自治州)"
_PROVINCE_ENDING = "(?:省|市|(?:壮族|回族|维吾尔)?自治区|特别行政区)"
_LATIN_ENDING = re.compile(
    r"\W+(?:sheng|shi|city|province|sar|zhuang\w*|hui\w*|uy?[gi]\w+|autonomous|zizhi\w+)\b.*"
)
_CITY = re.compile(rf"(\*?)([{HAN}]+)(\w+)")
# Streets are named after other cities, and the whole country keeps Beijing's time.
_NO_PLACE = re.compile("[东西南北中]?(?:路(?![线况])|大街|大道|街)|时间")
_CONTEXT = 6  # characters on each side, enough to tell where a word begins
_OWN_NAME = re.compile(rf"[{HAN}]{{2,}}")


class Place(NamedTuple):
    province: str
    city: str = ""
    district: str = ""  # as the user wrote it; the table has no districts

    def __str__(self) -> str:
        return "/".join(filter(None, self))

    def holds(self, other: Place) -> bool:
        return all(mine in ("", theirs) for mine, theirs in zip(self, other, strict=True))


class Gazetteer:
    def __init__(self) -> None:
        self.licences: dict[str, Place] = {}
        self._provinces: dict[str, Place] = {}  # by each spelling, as are the next two
        self._cities: dict[str, list[Place]] = {}
        self._own: dict[str, Place] = {}
        self._ambiguous: set[str] = set()
        for entry in re.split(r"\n(?=\S)", TABLE.strip()):
            self._add(*entry.partition("\n")[::2])
        self._names = self._pattern()

    def region(self, written: str) -> Place:
        """The place that the user means by 广东, 深圳市, 广东省深圳市 or 江苏/昆山. Raises ValueError."""
        outer, *inner = (part.strip() for part in fold(written).split("/"))
        place = self._only(outer, None)
        for name in inner:
            if self._named(name, place) or not _OWN_NAME.fullmatch(name) or place.district:
                place = self._only(name, place)
            elif self._named(name, None) and name not in self._ambiguous:  # 北京 has a 朝阳 too.
                raise ValueError(f"{name} is not in {place}")
            else:
                place = self._own[name] = place._replace(district=name)
                self._names = self._pattern()
        return place

    def in_row(self, cells: Sequence[str]) -> Place | None:
        """The narrowest place that a row's folded cells agree on."""
        places = [place for cell in cells for _, place in self._matches(cell, in_prose=False)]
        latin = [name for cell in cells if cell.isascii() and (name := _latin(cell))]
        # Other countries have a Dali or a state MO too.
        if len(latin) == 1 or {"cn", "china"} & set(latin) or any(map(self._is_province, latin)):
            places += [self._provinces[name] for name in latin if name in self._provinces]
            places += [
                city for name in latin for city in self._cities.get(name, ()) if not self._is_province(name)
            ]
        found = places[0] if places else None
        for place in places:
            found = place if found and found.holds(place) else found
        return found

    def in_prose(self, folded: str) -> Iterator[Place]:
        for match, place in self._matches(folded, in_prose=True):
            if not _NO_PLACE.match(folded, match.end()) and _starts_word(folded, match.start()):
                yield place

    def _is_province(self, name: str) -> bool:
        return len(name) > 2 and name in self._provinces

    def _matches(self, folded: str, in_prose: bool) -> Iterator[tuple[re.Match[str], Place]]:
        for match in self._names.finditer(folded):
            name = match[0]
            is_city = name in self._cities and re.compile(_CITY_ENDING).match(folded, match.end())
            if name in self._own:
                yield match, self._own[name]
            elif name in self._provinces and not is_city:
                yield match, self._provinces[name]
            elif is_city or not (in_prose and name in self._ambiguous):
                yield match, self._cities[name][0]

    def _only(self, name: str, within: Place | None) -> Place:
        found = self._named(name, within)
        if len(found) > 1:
            raise ValueError(f"{name!r} may be {' or '.join(map(str, found))}; write one of those")
        if not found:
            known = [*self._provinces, *self._cities]
            stem = re.sub(f"{_PROVINCE_ENDING}$", "", _latin(name))
            close = difflib.get_close_matches(stem, known, n=3, cutoff=0.75 if stem.isascii() else 0.5)
            # Names of two characters often tie, and then the province is the likelier.
            close += [each for each in self._provinces if not stem.isascii() and _one_off(stem, each)]
            close.sort(key=lambda each: each not in self._provinces)
            hint = f"did you mean {' or '.join(list(dict.fromkeys(close))[:3])}? " if close else ""
            raise ValueError(
                f"{name!r} is no province or city; {hint}A county goes after its province, as in 江苏/昆山"
            )
        return found[0]

    def _named(self, written: str, within: Place | None) -> list[Place]:
        name = _latin(written)
        is_city = name[-1:] == "市" and name[:-1] in self._cities  # as 吉林市 is
        for short, province in () if within or is_city else self._provinces.items():
            if found := re.fullmatch(f"{short}{_PROVINCE_ENDING}?(.*)", name):
                if not found[1]:
                    return [province]
                if cities := self._named(found[1], province):
                    return cities
        return [
            city
            for short, cities in self._cities.items()
            if name.startswith(short) and re.fullmatch(f"{_CITY_ENDING}?", name[len(short) :])
            for city in cities
            if within is None or within.holds(city)
        ]

    def _add(self, heading: str, cities: str) -> None:
        name, prefixes, *latin = heading.split()
        self._provinces |= dict.fromkeys((name, *map(str.lower, latin)), Place(name))
        self.licences |= dict.fromkeys(prefixes.strip("-"), Place(name))
        for star, city, pinyin in _CITY.findall(cities):
            for spelling in (city, pinyin.lower()):
                self._cities.setdefault(spelling, []).append(Place(name, city))
            if star:
                self._ambiguous.add(city)

    def _pattern(self) -> re.Pattern[str]:
        names: Iterable[str] = (*self._provinces, *self._cities, *self._own)
        return re.compile(
            "|".join(sorted((each for each in names if not each.isascii()), key=len, reverse=True))
        )


def _latin(name: str) -> str:
    """Normalises Xi'an or "Guangdong Sheng" to the table's spelling. Chinese only loses its spaces."""
    return re.sub(r"[\W_]+", "", _LATIN_ENDING.sub("", name))


def _one_off(one: str, other: str) -> bool:
    return len(one) == len(other) and sum(a != b for a, b in zip(one, other, strict=True)) == 1


def _starts_word(text: str, at: int) -> bool:
    """Whether a word starts at `at`, so that 加上海外 does not match 上海."""
    start = max(at - _CONTEXT, 0)
    return at - start in accumulate(map(len, segmenter().cut(text[start : at + _CONTEXT])), initial=0)
