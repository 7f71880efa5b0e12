"""Where an IP address lies, by the user's FOCUSED_REGION_ADDRESSES."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from focused.errors import InputError
from focused.records import Refusal
from focused.regions.membership import REGION, Regions, Side
from focused.regions.ranges import number, read_rows
from focused.scope.networks import destination
from focused.text.decode import read_text_file
from focused.text.fold import fold

_CACHED = 20_000
# What IP databases write when they know only the country, or nothing.
_VAGUE = re.compile(
    r"中国|\bchina\b|^(?:cn|zz|n/?a|null|none)$|局域网|内网|本机|保留|未知|iana|reserved|unknown|private"
)
_MMDB_PLACES = ("country", "subdivisions", "province", "region", "state1", "city")
_MMDB_LANGUAGES = ("zh-CN", "en")


class Location(NamedTuple):
    side: Side
    where: str = ""


_NOWHERE = Location(Side.UNKNOWN)
_UNLISTED = Location(Side.OUTSIDE)


class Locations:
    def __init__(self, path: str | Path, regions: Regions) -> None:
        """Raises InputError."""
        self._regions, path = regions, Path(path).expanduser()
        self._find = (
            _open_mmdb(path, regions) if path.suffix.lower() == ".mmdb" else _read_text(path, regions)
        )
        self.locate = lru_cache(_CACHED)(self._locate)

    def is_inside(self, address: str) -> bool:
        return self.locate(address).side is Side.INSIDE

    def refusal(self, address: str) -> Refusal | None:
        side, where = self.locate(address)
        if side is not Side.OUTSIDE:
            return None
        cause = f"in {where}, outside {self._regions}" if where else "not in FOCUSED_REGION_ADDRESSES"
        return Refusal(REGION, f"{address} is {cause}")

    def _locate(self, address: str) -> Location:
        return self._find(str(destination(address)))


class _Ranges:
    """Looks an IP address up in sorted ranges. Of nested ranges, the innermost counts."""

    def __init__(self, ranges: Iterable[tuple[int, int, Location]], otherwise: Location) -> None:
        self._ranges, self._otherwise = sorted(ranges, key=lambda each: (each[0], -each[1])), otherwise
        self._reach = list(accumulate((last for _, last, _ in self._ranges), max))

    def __call__(self, address: str) -> Location:
        wanted = number(address)
        at = bisect_right(self._ranges, wanted, key=lambda each: each[0]) - 1
        while at >= 0 and self._reach[at] >= wanted:
            if self._ranges[at][1] >= wanted:
                return self._ranges[at][2]
            at -= 1
        return self._otherwise


def _read_text(path: Path, regions: Regions) -> Callable[[str], Location]:
    locate = cache(partial(_location, regions))  # A million rows repeat a few thousand places.
    ranges = [(first, last, locate(cells)) for first, last, cells in read_rows(read_text_file(path), path)]
    if not ranges:
        raise InputError("there are no IP ranges; write a block such as 10.0.0.0/8 on each line", path)
    if not any(location.where for _, _, location in ranges):  # A list without places defines the region.
        return _Ranges(((first, last, Location(Side.INSIDE)) for first, last, _ in ranges), _UNLISTED)
    if not regions.wanted:
        raise InputError(
            "this file names places, so set FOCUSED_REGIONS; in a plain list, put notes after #", path
        )
    if all(location.side is Side.OUTSIDE or not location.where for _, _, location in ranges):
        raise InputError(f"no range lies in {regions}; in a plain list, put notes after #", path)
    return _Ranges(ranges, _NOWHERE)


def _open_mmdb(path: Path, regions: Regions) -> Callable[[str], Location]:
    import maxminddb

    if not regions.wanted:
        raise InputError("this file names places, so set FOCUSED_REGIONS", path)
    try:
        reader = maxminddb.open_database(path)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", path) from None
    except (maxminddb.InvalidDatabaseError, ValueError):
        raise InputError("this is not a database in MaxMind's format", path) from None

    def find(address: str) -> Location:
        try:
            record = reader.get(address)
        except (maxminddb.InvalidDatabaseError, ValueError):  # ValueError: IPv6 in an IPv4 database
            return _NOWHERE
        parts = record if isinstance(record, dict) else {}
        names = (name for key in parts if key.startswith(_MMDB_PLACES) for name in _names(parts[key]))
        return _location(regions, tuple(names))

    return find


def _names(part: Any) -> list[str]:
    if isinstance(part, list):
        return [name for each in part for name in _names(each)]
    if isinstance(part, dict):
        names = part.get("names", part)
        return _names([names.get(language) for language in _MMDB_LANGUAGES]) or _names(part.get("iso_code"))
    return [part] if isinstance(part, str) and part else []


def _location(regions: Regions, cells: tuple[str, ...]) -> Location:
    folded = [fold(cell) for cell in cells]
    if place := regions.gazetteer.in_row(folded):
        return Location(regions.side(place), str(place))
    is_vague = not cells or any(map(_VAGUE.search, folded))
    return Location(Side.UNKNOWN if is_vague else Side.OUTSIDE, " ".join(cells[:3]))
