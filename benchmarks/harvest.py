"""Harvest of each strategy on generated sites: python -m benchmarks.harvest

A crawl gets as many fetches as there are pages on its topic. Harvest is the share that land on them.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from benchmarks.harvest_report import draw, paces, table
from benchmarks.harvest_sites import HOME, SUBJECTS, guide_words, university
from benchmarks.harvest_tasks import Task, Web
from focused.ranking import STRATEGIES


def tasks(seed: int) -> dict[str, Task]:
    web = Web(university(seed))
    return {
        subject: Task.from_table(web, {"seeds": [HOME], "labels": [subject], "words": guide_words(subject)})
        for subject in SUBJECTS
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="another number gives other sites")
    parser.add_argument("--samples", action="store_true", help="give sample pages instead of guide words")
    parser.add_argument("--curves", type=Path, metavar="SVG", help="draw the harvest curves")
    parser.add_argument("--paces", action="store_true", help="compare the shipped settings with others")
    options = parser.parse_args()
    if options.paces:
        print(paces(tasks(options.seed).values(), STRATEGIES["learn"]))
        return
    results = {
        name: {strategy: task.hits(make, options.samples) for strategy, make in STRATEGIES.items()}
        for name, task in tasks(options.seed).items()
    }
    print(table(results))
    if options.curves:
        options.curves.write_text(draw({"generated sites": results}), encoding="utf-8")


if __name__ == "__main__":
    main()
