"""Harvest results as a Markdown table and as curves."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from html import escape
from itertools import accumulate
from statistics import mean, median

from benchmarks.harvest_simulation import PACES
from benchmarks.harvest_tasks import Maker, Task

Results = Mapping[str, Mapping[str, list[bool]]]  # by task, then by strategy: whether each fetch was on topic

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_WIDTH, _HEIGHT, _MARGIN, _COLUMNS = 300, 200, 52, 2
_STEPS = 50


def table(results: Results) -> str:
    names = list(next(iter(results.values())))
    rows = [["task", "fetches", *names], ["---", *["---:"] * (len(names) + 1)]]
    for task, runs in results.items():
        rows.append([task, str(len(runs[names[0]])), *(f"{mean(runs[name]):.2f}" for name in names)])
    rows.append(["**mean**", "", *(f"**{harvest(results, name):.3f}**" for name in names)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def paces(tasks: Iterable[Task], make: Maker) -> str:
    """What waiting for better links gains in fetches, and costs in time."""
    shares, rates = defaultdict(list), defaultdict(list)
    for task in tasks:
        for name, pace in PACES.items():
            shares[name].append(mean(task.hits(make, pace=pace)))
            rates[name].append(task.rate(make, pace))
    rows = [f"| {name} | {mean(shares[name]):.3f} | {median(rates[name]):.0f} |" for name in PACES]
    return "\n".join(["| pace | mean harvest | median on-topic pages a minute |", "|---|---:|---:|", *rows])


def harvest(results: Results, strategy: str) -> float:
    return mean(mean(runs[strategy]) for runs in results.values())


def curve(results: Results, strategy: str) -> list[float]:
    """The mean share of a topic's pages found, at even steps from no fetches to the whole budget."""
    found = [[0, *accumulate(runs[strategy])] for runs in results.values()]
    return [
        mean(counts[(len(counts) - 1) * step // _STEPS] / (len(counts) - 1) for counts in found)
        for step in range(_STEPS + 1)
    ]


def draw(panels: Mapping[str, Results]) -> str:
    """An SVG picture with a chart for each set of results."""
    across, down = _WIDTH + 2 * _MARGIN + 70, _HEIGHT + 2 * _MARGIN
    width, height = across * min(len(panels), _COLUMNS), down * -(-len(panels) // _COLUMNS)
    charts = [
        f'<g transform="translate({number % _COLUMNS * across + _MARGIN} '
        f'{number // _COLUMNS * down + _MARGIN})">'
        f"\n{_axes(f'{title} ({len(results)} tasks)')}\n{_lines(results)}\n</g>"
        for number, (title, results) in enumerate(panels.items())
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" '
        f'font-size="11">\n<rect width="{width}" height="{height}" fill="white"/>\n'
        + "\n".join(charts)
        + "\n</svg>\n"
    )


def _axes(title: str) -> str:
    parts = [f'<text y="-14" font-size="13" font-weight="bold">{escape(title)}</text>']
    for share in (0, 0.25, 0.5, 0.75, 1):
        x, y = share * _WIDTH, (1 - share) * _HEIGHT
        parts += [
            f'<path d="M0 {y}H{_WIDTH}" stroke="#ddd"/>',
            f'<text x="-6" y="{y + 4}" text-anchor="end">{share:.0%}</text>',
            f'<text x="{x}" y="{_HEIGHT + 15}" text-anchor="middle">{share:.0%}</text>',
        ]
    parts += [
        f'<text x="{_WIDTH / 2}" y="{_HEIGHT + 32}" text-anchor="middle">budget spent</text>',
        f'<text transform="translate(-40 {_HEIGHT / 2}) rotate(-90)" text-anchor="middle">topic found</text>',
    ]
    return "\n".join(parts)


def _lines(results: Results) -> str:
    curves = [(name, curve(results, name)) for name in next(iter(results.values()))]
    parts, label = [], _HEIGHT + 16.0
    # From the lowest up, so that each label can step clear of the one below.
    for (name, shares), colour in sorted(zip(curves, _COLOURS, strict=False), key=lambda it: it[0][1][-1]):
        heights = [(1 - share) * _HEIGHT for share in shares]
        points = " ".join(f"{step * _WIDTH / _STEPS:g},{y:.1f}" for step, y in enumerate(heights))
        label = min(heights[-1] + 4, label - 12)
        parts += [
            f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>',
            f'<text x="{_WIDTH + 6}" y="{label:.1f}" fill="{colour}">{escape(name)} {shares[-1]:.2f}</text>',
        ]
    return "\n".join(parts)
