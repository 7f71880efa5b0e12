"""Finds the tables of a fixed layout by their ruled lines. Points are measured from the top left."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

from focused.text import markdown

NEAR = 3.0  # points, within which two lines are one, or touch
_LINE_STEP = 5.0  # points; a subscript drops by less
_MAX_RULES = 400  # each way, once joined; a page with more is a drawing
_MIN_FILLED = 0.25  # of the cells; the grid of a chart has fewer
_UNRULED_ROWS = 4  # lines in the cells of a row, at which they may be rows with no line between them


class Rule(NamedTuple):
    at: float  # the height of a level line, or how far right an upright one is
    start: float
    end: float

    def covers(self, point: float) -> bool:
        return self.start - NEAR <= point <= self.end + NEAR


class Grid:
    def __init__(self, level: list[Rule], upright: list[Rule]) -> None:
        # Many tables are open at their sides, or go on from the page before.
        self._xs, self._ys = _edges(upright, level), _edges(level, upright)
        self._owners = self._merge(_by_edge(level, self._ys), _by_edge(upright, self._xs))
        self._letters: dict[tuple[int, int], list[str]] = {}
        self._pens: dict[tuple[int, int], tuple[float, float]] = {}  # where each cell's last letter stands

    def emptied(self) -> Self:
        self._letters, self._pens = {}, {}
        return self

    def cell_at(self, x: float, y: float) -> list[str] | None:
        """The letters of the cell at a point, for the caller to add to."""
        if not (self._xs[0] < x < self._xs[-1] and self._ys[0] < y < self._ys[-1]):
            return None
        owner = self._owners[bisect_right(self._ys, y) - 1][bisect_right(self._xs, x) - 1]
        letters, (last_x, last_y) = self._letters.setdefault(owner, []), self._pens.get(owner, (x, y))
        if y - last_y > _LINE_STEP and x <= last_x + NEAR:  # The file may write line by line across cells.
            letters.append("\n")
        self._pens[owner] = x, y
        return letters

    def rows(self) -> list[str] | None:
        """With tabs between cells, and merged ones repeated. None if it is no table."""
        lines = {owner: _lines(letters) for owner, letters in self._letters.items()}
        rows = [row for row in self._owners if any(map(lines.get, row))]
        cells = {owner for row in rows for owner in row}
        if sum(len(set(filter(lines.get, row))) > 1 for row in rows) < 2 or len(lines) < _MIN_FILLED * len(
            cells
        ):
            return None
        if any(_is_several_rows([lines.get(owner, []) for owner in set(row)]) for row in rows):
            return None
        texts = {owner: _joined(each) for owner, each in lines.items()}
        repeated = sum(len(texts.get(owner, "")) for row in rows for owner in row)
        if repeated > markdown.MAX_GROWTH * sum(map(len, texts.values())):
            return None
        inner = [number for number, row in enumerate(rows) if len(set(row)) > 1]
        # A title or a note that spans the table is a line of its own.
        rows = [row if inner[0] <= number <= inner[-1] else row[:1] for number, row in enumerate(rows)]
        return ["\t".join([texts.get(owner, "") for owner in row]) for row in rows]

    def _merge(self, level: list[list[Rule]], upright: list[list[Rule]]) -> list[list[tuple[int, int]]]:
        """For each place, that of the cell which covers it."""
        xs, ys, owners = self._xs, self._ys, list[list[tuple[int, int]]]()
        for row in range(len(ys) - 1):
            owners.append([])
            for column in range(len(xs) - 1):
                x, y = (xs[column] + xs[column + 1]) / 2, (ys[row] + ys[row + 1]) / 2
                if column and not any(rule.start < y < rule.end for rule in upright[column]):
                    owners[row].append(owners[row][column - 1])
                elif row and not any(rule.start < x < rule.end for rule in level[row]):
                    owners[row].append(owners[row - 1][column])
                else:
                    owners[row].append((row, column))
        return owners


def _lines(letters: list[str]) -> list[str]:
    return [line for line in "".join(letters).splitlines() if line.strip()]


def _is_several_rows(cells: list[list[str]]) -> bool:
    """Whether the lines in these cells are rows with no rule between them, and not wrapped text."""
    tall = [lines for lines in cells if len(lines) >= _UNRULED_ROWS]
    figures = sum(not any(map(str.isalpha, "".join(lines))) for lines in tall)
    return figures > 1 or (len(tall) == len(cells) > 1 and (figures > 0 or len(set(map(len, tall))) == 1))


def grids(level: Iterable[Rule], upright: Iterable[Rule]) -> Iterator[Grid]:
    """One for each group of lines that touch."""
    level, upright = _continuous(level), _continuous(upright)
    if max(len(level), len(upright)) > _MAX_RULES:
        return
    groups: list[tuple[list[Rule], set[Rule]]] = []
    for rule in level:
        rules, crossed = [rule], {each for each in upright if rule.covers(each.at) and each.covers(rule.at)}
        for group in [group for group in groups if group[1] & crossed]:
            groups.remove(group)
            rules, crossed = rules + group[0], crossed | group[1]
        if crossed:
            groups.append((rules, crossed))
    groups.sort(key=lambda group: max(rule.end - rule.start for rule in group[0]))  # inner ones first
    for rules, crossed in groups:
        if len(rules) + len(crossed) > 4:  # more than a frame
            yield Grid(rules, list(crossed))


def _continuous(rules: Iterable[Rule]) -> list[Rule]:
    """Word draws each side of each cell by itself."""
    aligned, at = [], float("-inf")
    for rule in sorted(rules):
        at = at if rule.at - at <= NEAR else rule.at
        aligned.append(Rule(at, rule.start, rule.end))
    joined: list[Rule] = []
    for rule in sorted(aligned):
        if joined and joined[-1].at == rule.at and joined[-1].covers(rule.start):
            joined[-1] = joined[-1]._replace(end=max(rule.end, joined[-1].end))
        else:
            joined.append(rule)
    return joined


def _edges(rules: list[Rule], across: list[Rule]) -> list[float]:
    edges = sorted({rule.at for rule in rules})
    first, last = min(rule.start for rule in across), max(rule.end for rule in across)
    return [first] * (first < edges[0] - 2 * NEAR) + edges + [last] * (last > edges[-1] + 2 * NEAR)


def _by_edge(rules: list[Rule], edges: list[float]) -> list[list[Rule]]:
    found: dict[float, list[Rule]] = {edge: [] for edge in edges}
    for rule in rules:
        found[rule.at].append(rule)
    return list(found.values())


def _joined(lines: list[str]) -> str:
    """A narrow cell breaks Chinese anywhere, and English at a space."""
    pieces = [" "]
    for line in filter(None, (" ".join(line.split()) for line in lines)):
        pieces += " " * (pieces[-1][-1].isascii() and line[0].isascii()), line
    return "".join(pieces).strip()
