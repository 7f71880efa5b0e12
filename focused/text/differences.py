"""How one version of a text differs from the one before, clause by clause."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby, takewhile

from focused.text.counters import without_counters

SAME, REMOVED, ADDED = "same", "removed", "added"
MOST_CLAUSES = 5000  # between the first difference and the last; a longer stretch is replaced whole

_CLAUSE_END = re.compile(r"(?<=[\n，。；！？])|(?<=[,.;!?] )")


def differences(before: str, after: str) -> list[tuple[str, str]]:
    """Stretches in reading order. Those that are not removed make up `after`."""
    old, new = (_CLAUSE_END.split(text) for text in (before, after))
    parts = []
    for tag, old_start, old_end, start, end in _edits(_words(old), _words(new)):
        if tag != "equal":
            parts.append((REMOVED, "".join(old[old_start:old_end])))
        parts.append((SAME if tag == "equal" else ADDED, "".join(new[start:end])))
    stretches = groupby((part for part in parts if part[1]), key=lambda part: part[0])
    return [(kind, "".join(text for _, text in alike)) for kind, alike in stretches]


def _words(clauses: list[str]) -> list[str]:
    return ["".join(without_counters(clause).split()) for clause in clauses]


def _edits(old: list[str], new: list[str]) -> Iterator[tuple[str, int, int, int, int]]:
    head = _in_common(old, new)
    tail = _in_common(old[head:][::-1], new[head:][::-1])
    old_end, end = len(old) - tail, len(new) - tail
    yield "equal", 0, head, 0, head
    if max(old_end, end) - head > MOST_CLAUSES:
        yield "replace", head, old_end, head, end
    else:
        for tag, a, b, c, d in SequenceMatcher(None, old[head:old_end], new[head:end]).get_opcodes():
            yield tag, head + a, head + b, head + c, head + d
    yield "equal", old_end, len(old), end, len(new)


def _in_common(old: list[str], new: list[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False)))
