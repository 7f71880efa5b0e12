"""What a topic gathers during a crawl, and its saved form."""

from __future__ import annotations

import base64
import json
import struct
import zlib
from functools import lru_cache

from focused.errors import InputError
from focused.topic.bags import Background, Bag

VERSION = 1
MOST_TAUGHT = 150  # of each kind; the oldest make way

_HEADER = struct.Struct(">5sHQ")  # a tag, the version, the number of pages seen
_TAG = b"topic"


class Memory:
    def __init__(self) -> None:
        self.background = Background()
        self.taught: dict[bool, tuple[Bag, ...]] = {True: (), False: ()}
        self._pack = lru_cache(maxsize=1)(_pack)  # late in a crawl, most saves find the bags unchanged

    def teach(self, bag: Bag, relevant: bool) -> None:
        """A page taught again takes its latest label."""
        self.forget(bag)
        self.taught[relevant] = (*self.taught[relevant], bag)[-MOST_TAUGHT:]

    def forget(self, bag: Bag) -> None:
        for side, bags in self.taught.items():
            self.taught[side] = tuple(held for held in bags if held.mark != bag.mark)

    def dump(self) -> bytes:
        packed = self._pack(self.background.bags, self.taught[True], self.taught[False])
        return _HEADER.pack(_TAG, VERSION, self.background.seen) + packed

    @classmethod
    def load(cls, data: bytes) -> Memory:
        memory = cls()
        if not data:
            return memory
        try:
            tag, version, seen = _HEADER.unpack_from(data)
            if tag != _TAG:
                raise ValueError("not a topic's state")
            if version > VERSION:
                raise InputError("the job was saved by a newer release; upgrade focused to resume it")
            groups = json.loads(zlib.decompress(data[_HEADER.size :]))
            background, memory.taught[True], memory.taught[False] = (
                tuple(map(_bag, rows)) for rows in groups
            )
        except (struct.error, zlib.error, ValueError, TypeError) as error:
            raise InputError(f"the job's saved topic statistics are damaged ({error})") from None
        memory.background = Background(background, seen)
        return memory


def _pack(*groups: tuple[Bag, ...]) -> bytes:
    rows = [[(bag.mark, bag.words, base64.b64encode(bag.counts).decode()) for bag in bags] for bags in groups]
    return zlib.compress(json.dumps(rows, ensure_ascii=False).encode(), 1)


def _bag(row: list[str]) -> Bag:
    mark, words, counts = row
    return Bag(mark, words, base64.b64decode(counts))
