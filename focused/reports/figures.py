"""Everything that the six reports say, read from the job at one moment."""

from __future__ import annotations

import contextlib
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from focused import urls
from focused.archive.archives import archives_in
from focused.archive.crawl_log import code_of
from focused.files import size_of
from focused.job.commit import REDIRECT
from focused.job.folder import RUNNING, JobFolder
from focused.job.folder.writers import ARCHIVES, CRAWL_LOG
from focused.records import Via
from focused.reports.fields import failing_fields
from focused.reports.lists import IncompleteList, incomplete_lists
from focused.store import Store
from focused.store.hosts import HostRecord
from focused.store.links import State
from focused.store.statistics import Statistics, Tries


class Seed(NamedTuple):
    url: str
    code: int  # as in crawl.log; 0 if it has not been tried
    redirect: str


@dataclass(frozen=True)
class Figures:
    name: str
    state: dict[str, Any]
    tallies: dict[str, int]
    tries: list[Tries]
    seeds: list[Seed]
    hosts: list[HostRecord]
    # Links by host.
    forbidden: Counter[str]
    remaining: Counter[str]
    failed: Counter[str]
    # Sizes in bytes.
    archives: list[int]
    log: int
    failing_fields: list[tuple[str, str]] = field(default_factory=list)
    incomplete_lists: list[IncompleteList] = field(default_factory=list)

    @property
    def answers(self) -> list[Tries]:
        return [group for group in self.tries if group.status]


def read_figures(folder: JobFolder, store: Store) -> Figures:
    statistics, state = Statistics(store.database), folder.state()
    if state.get("state") == RUNNING and not folder.running:
        state |= {"state": "interrupted", "reason": "its process ended without a word"}
    with statistics.snapshot():
        return Figures(
            name=folder.path.resolve().name,
            state=state,
            tallies=store.tallies(),
            tries=statistics.tries(),
            seeds=_seeds(folder, statistics),
            hosts=store.hosts.all(),
            forbidden=statistics.forbidden_by_host(),
            remaining=Counter(store.links.queued_by_host()) + statistics.aside_by_host(State.WAITING),
            failed=statistics.aside_by_host(State.FAILED),
            archives=[size for each in archives_in(folder.path / ARCHIVES) if (size := size_of(each.path))],
            log=size_of(folder.path / CRAWL_LOG),
            failing_fields=failing_fields(store),
            incomplete_lists=incomplete_lists(store),
        )


def _seeds(folder: JobFolder, statistics: Statistics) -> list[Seed]:
    listed: set[str] = set()
    with contextlib.suppress(OSError):
        listed.update((folder.path / "seeds.txt").read_text(encoding="utf-8", errors="replace").split())
    starts = [start for start in statistics.starts() if start.via != Via.REDIRECT or start.url in listed]
    targets = {start.key: urls.key(start.detail) for start in starts if start.rule == REDIRECT}
    last_tries = statistics.last_tries([*(start.key for start in starts), *targets.values()])
    seeds = []
    for start in starts:
        status, rule = last_tries.get(start.key, (0, start.rule))
        if not status and start.key in targets:  # The seed had no scheme, and fell back to http.
            status, rule = last_tries.get(targets[start.key], (0, rule))
        code = status or (code_of(rule) if rule else 0)
        seeds.append(Seed(start.url, code, start.detail if start.rule == REDIRECT else ""))
    return seeds
