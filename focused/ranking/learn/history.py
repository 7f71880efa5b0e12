"""What each of the last few thousand fetches was worth."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterable

LENGTH = 4096
COMPANY_DOUBT = 3.0  # imagined worthless links, so that one good link does not make a hub


class History:
    def __init__(self) -> None:
        self._values: OrderedDict[int, float] = OrderedDict()

    def add(self, key: int, value: float) -> None:
        self._values[key] = value
        if len(self._values) > LENGTH:
            self._values.popitem(last=False)

    def company(self, keys: Iterable[int]) -> float:
        """The mean value of those of a page's links that have been fetched."""
        values = [self._values[key] for key in set(keys) if key in self._values]
        return sum(values) / (len(values) + COMPANY_DOUBT)
