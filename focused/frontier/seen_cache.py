"""Links that a further mention cannot change. Most of a page's links are such: its site's menus."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping

from focused.records import Link, Via
from focused.store.links import Known, State

_REMEMBERED = 20_000
_OUTSIDE = (-math.inf, -math.inf)


class SeenCache:
    """Spares the store a look-up for each. Only what stays true is remembered: paths never get longer."""

    def __init__(self) -> None:
        self._paths: dict[int, tuple[float, float]] = {}  # depth and tunnel count

    def sift(
        self, mentions: Mapping[int, tuple[Link, ...]], depth: int, tunnel: int
    ) -> tuple[list[int], set[int]]:
        """For a page at this depth: the keys to look up, and those known to be outside the domains."""
        uncached, outside, redirect = [], set(), Via.REDIRECT
        for key, links in mentions.items():
            path = self._paths.get(key)
            if path is _OUTSIDE:
                outside.add(key)
            elif path is None or path[0] > depth + (links[0].via is not redirect) or path[1] > tunnel:
                uncached.append(key)
        return uncached, outside

    def note(self, links: Iterable[Known]) -> None:
        if len(self._paths) > _REMEMBERED:
            self._paths.clear()
        done, refused = State.DONE, State.REFUSED
        for link in links:
            if link.state == done:
                self._paths[link.key] = link.depth, link.tunnel
            elif link.state == refused and link.rule == "domain":
                self._paths[link.key] = _OUTSIDE
