"""Harvest on saved webs: python -m benchmarks.harvest_replay WEBS benchmarks/tasks.toml

WEBS is a folder of NAME.jsonl.xz files with one page a line: {"url", "labels", "html"}.
"""

from __future__ import annotations

import argparse
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from benchmarks.harvest_ablation import ablations
from benchmarks.harvest_report import draw, paces, table
from benchmarks.harvest_tasks import Task, Web
from focused.ranking import STRATEGIES


def read_tasks(
    webs: Path, files: list[Path], split: str | None, web: str | None = None
) -> Iterator[tuple[str, str, Task]]:
    """Each task with its web's name and its own, web by web, so that only one web is in memory."""
    tables = {name: each for file in files for name, each in tomllib.loads(file.read_text("utf-8")).items()}
    load = lru_cache(1)(Web.load)
    for name, each in sorted(tables.items(), key=lambda item: item[1]["web"]):
        if split in (None, each.get("split")) and web in (None, each["web"]):
            yield each["web"], name, Task.from_table(load(webs / f"{each['web']}.jsonl.xz"), each)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("webs", type=Path)
    parser.add_argument("tasks", type=Path, nargs="+")
    parser.add_argument("--split", help="run only the tasks of this split")
    parser.add_argument("--samples", action="store_true", help="give sample pages instead of guide words")
    parser.add_argument("--strategy", action="append", choices=STRATEGIES, help="default: all")
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--ablate", action="store_true", help="run the learner without each part in turn")
    what.add_argument("--curves", type=Path, metavar="SVG", help="draw the harvest curves of each web")
    what.add_argument("--paces", action="store_true", help="compare the shipped settings with others")
    options = parser.parse_args()
    if options.paces:
        tasks = read_tasks(options.webs, options.tasks, options.split)
        print(paces((task for _, _, task in tasks), STRATEGIES["learn"]))
        return
    makers = (
        ablations() if options.ablate else {name: STRATEGIES[name] for name in options.strategy or STRATEGIES}
    )
    by_web: dict[str, dict[str, dict[str, list[bool]]]] = defaultdict(dict)
    for web, name, task in read_tasks(options.webs, options.tasks, options.split):
        by_web[web][name] = {strategy: task.hits(make, options.samples) for strategy, make in makers.items()}
    if not by_web:
        parser.error("no task matches")
    print(table({name: runs for results in by_web.values() for name, runs in results.items()}))
    if options.curves:
        options.curves.write_text(draw(by_web), encoding="utf-8")


if __name__ == "__main__":
    main()
