"""The last few thousand fetches: what each was worth, and what it went on to find."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass

from focused.ranking.learn.model import Lesson

LENGTH = 4096
HALF_CREDIT = 2.0  # the finds that earn a hub half of all it can get
COMPANY_DOUBT = 3.0  # imagined worthless links, so that one good link does not make a hub


@dataclass(slots=True)
class Fetch:
    value: float
    lesson: Lesson | None
    finds: float = 0.0

    def add_find(self, value: float) -> float:
        """Returns how much of the whole credit this earns. Each find earns less than the last."""
        before, self.finds = self.finds, self.finds + value
        return self.finds / (self.finds + HALF_CREDIT) - before / (before + HALF_CREDIT)


class History:
    def __init__(self) -> None:
        self._fetches: OrderedDict[int | None, Fetch] = OrderedDict()

    def add(self, key: int, fetch: Fetch) -> None:
        self._fetches[key] = fetch
        if len(self._fetches) > LENGTH:
            self._fetches.popitem(last=False)

    def get(self, key: int | None) -> Fetch | None:
        return self._fetches.get(key)

    def company(self, keys: Iterable[int]) -> float:
        """The mean value of those of a page's links that have been fetched."""
        fetches = self._fetches
        values = [fetches[key].value for key in set(keys) if key in fetches]
        return sum(values) / (len(values) + COMPANY_DOUBT)
