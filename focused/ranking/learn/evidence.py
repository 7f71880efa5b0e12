"""The features of each link, as bytes for the frontier and as arrays for the model."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
WORDS = 6  # of the anchor
_TAG = b"M"  # evidence with another tag is rebuilt from the address
_FLOAT = 2  # bytes


class Feature:
    """The rows of `Evidence.features`, in runs by how a further mention changes them."""

    PEAKS = slice(0, 7)  # the most that any mention showed
    ANCHOR, CONTEXT, ADDRESS, TITLE, COMPANY, NEXT_PAGE, SCENT = range(7)
    SUMS = slice(7, 9)
    PARENTS, KEPT = 7, 8  # the pages that link here, and the sum of their values
    OF_BEST = slice(9, 13)  # those of the best mention
    MENU, LEAF, STRENGTH, DEPTH = range(9, 13)
    SECTION = 13  # that of the first mention
    COUNT = 14


class Slot:
    """The rows of `Evidence.slots`: the groups that a link belongs to. Slot 0 is no group."""

    HOST, FOLDER, SHAPE, PAGE, OTHER_PAGE, NEAR, ENDING, WORD = range(8)
    COUNT = WORD + WORDS


_RECORD = np.dtype([("tag", "S1"), ("features", "<f2", Feature.COUNT), ("slots", "<u2", Slot.COUNT)])


class Evidence(NamedTuple):
    """Many links at once, a column each."""

    features: Floats
    slots: NDArray[np.intp]

    @classmethod
    def blank(cls, count: int) -> Evidence:
        return cls(np.zeros((Feature.COUNT, count), np.float32), np.zeros((Slot.COUNT, count), np.intp))

    @classmethod
    def unpack(cls, packed: Sequence[bytes]) -> Evidence:
        """Bytes that are not ours give a blank column."""
        records = np.frombuffer(b"".join([_as_record(data) for data in packed]), _RECORD)
        return cls(records["features"].T.astype(np.float32, "C"), records["slots"].T.astype(np.intp, "C"))

    def pack(self) -> list[bytes]:
        records = np.empty(self.features.shape[1], _RECORD)
        records["tag"], records["features"], records["slots"] = _TAG, self.features.T, self.slots.T
        data, size = records.tobytes(), _RECORD.itemsize
        return [data[start : start + size] for start in range(0, len(data), size)]

    def columns(self, which: Any) -> Evidence:
        return Evidence(self.features[:, which], self.slots[:, which])


_BLANK = bytes(_RECORD.itemsize)


def is_ours(data: bytes) -> bool:
    return len(data) in (_RECORD.itemsize, _RECORD.itemsize - _FLOAT) and data[:1] == _TAG


def _as_record(data: bytes) -> bytes:
    """Earlier releases stored no `Feature.SECTION`."""
    if not is_ours(data):
        return _BLANK
    if len(data) == _RECORD.itemsize:
        return data
    cut = len(_TAG) + _FLOAT * Feature.SECTION
    return data[:cut] + bytes(_FLOAT) + data[cut:]
