"""Kills a crawl again and again, bans it, drops its connections and fills its disk, then checks it.

    python -m benchmarks.chaos [--kills 100] [--full-disks 5] [--pages 10000] [--seed 1]

The seed fixes the faults and the requests after which they come. The scheduling of processes does
the rest, so no two runs are killed at quite the same instructions.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.long_crawl import GeneratedWeb
from benchmarks.refusals import Refusals
from focused.job.folder import JobFolder
from tests.support.archives import archived_urls, logged_as_kept, read_log
from tests.support.process import read_items, scrapy
from tests.support.waiting import wait_for
from tests.support.web import Hit, Reply

HOSTS = 8
DROPPED_SHARE = 0.03  # of addresses, whose first try is dropped
EARLY_SHARE = 0.15  # of kills, which come while the crawler starts and repairs its files
KILLS_FOR_EACH_IN_THE_RECRAWL = 4
LONGEST_RUN = 900.0
TMPFS_BYTES_A_PAGE = 60_000
TMPFS_BASE = 128 * 1024**2
# Small archives and frequent checkpoints, so that kills meet rotations and checkpoints too.
SETTINGS = {"FOCUSED_ARCHIVE_SIZE": 64 * 1024, "FOCUSED_CHECKPOINT_INTERVAL": 2, "FOCUSED_MIRROR": "kept"}


class FlakyWeb(GeneratedWeb):
    def __init__(self, pages: int, seed: int) -> None:
        self.seed, self.dropping, self.dropped = seed, False, set()
        self.trespasses = 0  # forbidden pages that were served
        super().__init__(pages, HOSTS)
        self.refusals = Refusals([site.host for site in self._sites], seed)

    def answer(self, hit: Hit) -> Reply:
        if refusal := self.refusals.answer(hit):
            self.requests += hit.path != "/robots.txt"
            return refusal
        self.trespasses += hit.path.startswith("/private/")
        reply, chance = super().answer(hit), random.Random(f"{self.seed} {hit.host} {hit.path}")
        if not self.dropping or (hit.host, hit.path) in self.dropped or chance.random() > DROPPED_SHARE:
            return reply
        self.dropped.add((hit.host, hit.path))
        if not reply.body or chance.random() < 0.5:
            return Reply(status=0)
        body = reply.body.encode()
        return Reply(body[: len(body) // 2], reply.status, {"Content-Length": len(body)}, close=True)


@dataclass
class Outcome:
    disk: str = ""
    kills: int = 0
    full_disks: int = 0
    dropped: int = 0
    windows: int = 0  # of bans, maintenance and rate limits, in the crawl and the recrawl
    recrawl_kills: int = 0
    pages: int = 0
    archives: int = 0
    calm_requests: int = 0
    requests: int = 0
    problems: list[str] = field(default_factory=list)


class Chaos:
    def __init__(self, web: FlakyWeb, place: Path, disk: Path, is_tmpfs: bool, seed: int) -> None:
        self._web, self._place, self._disk, self._is_tmpfs = web, place, disk, is_tmpfs
        self._chance, self._job = random.Random(seed), disk / "job"
        self._items: Counter[str] = Counter()
        self._recrawl = ""
        self._start_up = 1.0  # seconds from the start of a process to its first request, as last seen
        self.outcome = Outcome(disk="tmpfs" if is_tmpfs else "RLIMIT_FSIZE")

    def run(self, kills: int, full_disks: int, bans: bool) -> Outcome:
        web, outcome, calm = self._web, self.outcome, self._place / "calm"
        self._run_to_the_end(calm)
        if outcome.problems:
            return outcome
        outcome.calm_requests, web.requests, web.dropping = web.requests, 0, True
        self._items.clear()
        faults = [self._kill] * kills + [self._fill_disk] * full_disks
        self._chance.shuffle(faults)
        if bans:
            web.refusals.plan(web.pages)
        self._run_with(faults)
        outcome.requests, outcome.dropped = web.requests, len(web.dropped)
        self._compare(calm)
        if bans:
            self._recrawl_with(kills // KILLS_FOR_EACH_IN_THE_RECRAWL)
        if web.trespasses:
            outcome.problems.append(f"{web.trespasses} pages that robots.txt forbids were fetched")
        outcome.windows = web.refusals.met.total()
        return outcome

    def _run_with(self, faults: list[Callable[[int], None]]) -> None:
        web = self._web
        for done, fault in enumerate(faults):
            # On average an even share of the pages that are left, so that every fault finds work going on.
            share = max(0, web.pages - web.requests) // (len(faults) - done + 2)
            fault(self._chance.randint(1, 1 + 2 * share))
        self._run_to_the_end(self._job)

    def _recrawl_with(self, kills: int) -> None:
        """The web has not changed, so a recrawl must change nothing."""
        before, killed = self._kept(), self.outcome.kills
        self._recrawl, self._web.requests = "all", 0
        self._items.clear()
        self._web.refusals.plan(self._web.pages)
        self._run_with([self._kill] * kills)
        self.outcome.kills, self.outcome.recrawl_kills = killed, self.outcome.kills - killed
        if self._items or self._kept() != before:
            self.outcome.problems.append("not true: the recrawl gave no item, and rewrote no kept page")

    def _kept(self) -> list[tuple[str, int]]:
        with JobFolder(self._job).open_store() as store:
            return [(stored.page.url, stored.serial) for stored in store.pages.ranked()]

    def _kill(self, after: int) -> None:
        with self._crawl(self._job) as process:
            if self._chance.random() < EARLY_SHARE:
                time.sleep(self._start_up * self._chance.uniform(0.6, 1.0))
            else:
                self._await_requests(process, after)
                time.sleep(self._chance.uniform(0, 0.01))
            if process.poll() is None:
                self.outcome.kills += 1
            else:
                self._problem("a run ended before it could be killed")

    def _fill_disk(self, after: int) -> None:
        ballast, room = self._disk / "ballast", self._chance.randint(0, 40_000)
        limit = None if self._is_tmpfs else partial(_limit_files, self._file_limit() + room)
        with self._crawl(self._job, limit) as process:
            if self._is_tmpfs:
                self._await_requests(process, after)
                _fill(ballast, room)
                # An old checkpoint's room is taken too.
                wait_for(lambda: process.poll() is not None or _fill(ballast, 0), LONGEST_RUN, every=0.05)
            process.wait(LONGEST_RUN)
        ballast.unlink(missing_ok=True)
        if process.returncode == 1 and "cannot" in self._output().splitlines()[-1]:
            self.outcome.full_disks += 1
        else:
            self._problem(f"a full disk gave status {process.returncode}, or no cause")

    def _file_limit(self) -> int:
        """Enough to open the store, whose write-ahead log then soon outgrows it."""
        return 512 * 1024 + max((path.stat().st_size for path in self._job.glob("job.db*")), default=0)

    def _run_to_the_end(self, job: Path) -> None:
        with self._crawl(job) as process:
            self._await_requests(process, 1)
            if process.wait(LONGEST_RUN):
                self._problem(f"a run left alone gave status {process.returncode}")

    @contextlib.contextmanager
    def _crawl(self, job: Path, preexec_fn=None) -> Iterator[subprocess.Popen]:
        """A run, which is sent SIGKILL on the way out."""
        (self._place / "items.jsonl").unlink(missing_ok=True)
        process = self._web.start_crawl(self._place, job, preexec_fn, self._recrawl, **SETTINGS)
        try:
            yield process
        finally:
            process.kill()
            process.wait()
        self._items.update(_urls_written(self._place / "items.jsonl"))
        if "Traceback" in self._output():
            self._problem("a run gave a traceback")

    def _await_requests(self, process: subprocess.Popen, count: int) -> None:
        began, before = time.monotonic(), self._web.requests
        while process.poll() is None and self._web.requests < before + count:
            waited = time.monotonic() - began
            if waited > LONGEST_RUN:
                raise TimeoutError(self._output())
            self._start_up = waited if self._web.requests == before else self._start_up
            time.sleep(0.002)

    def _compare(self, calm: Path) -> None:
        expected, found = self._export(calm), self._export(self._job)
        urls = [url for url, _, _ in found]
        with JobFolder(self._job).open_store() as store:
            fetched = store.tallies()["fetched"]
        checks = {
            "the export is that of the undisturbed crawl": found == expected,
            "each page is exported once": len(set(urls)) == len(urls),
            "no page was an item in two runs": set(self._items.values()) == {1},
            "the archives hold each kept page once": archived_urls(self._job) == urls,
            "the log lists each kept page once": logged_as_kept(self._job) == urls,
            "the log lists the committed replies": sum(int(r[1]) > 0 for r in read_log(self._job)) == fetched,
            "the mirror is that of the undisturbed crawl": _mirror(self._job) == _mirror(calm),
        }
        self.outcome.problems += [f"not true: {claim}" for claim, holds in checks.items() if not holds]
        self.outcome.problems += map(self._story, sorted({page[0] for page in {*expected} ^ {*found}})[:3])
        self.outcome.pages = len(found)
        self.outcome.archives = len(list(self._job.glob("archives/*.warc.gz")))

    def _story(self, url: str) -> str:
        """What the log says of a page that differs, and of its host just before and after."""
        rows = [row for row in read_log(self._job) if urlsplit(row[3]).netloc == urlsplit(url).netloc]
        at = next((number for number, row in enumerate(rows) if row[3] == url), 0)
        lines = (" ".join(row[n] for n in (0, 1, 3, 11)) for row in rows[max(0, at - 5) : at + 15])
        return "\n  ".join([f"{url} differs:", *lines])

    def _export(self, job: Path) -> list[tuple[str, str, str]]:
        run = scrapy("export", job, "-O", self._place / "export.jsonl")
        assert run.code == 0, run.output
        items = read_items(self._place / "export.jsonl")
        return sorted((item["url"], item["title"], item["text"]) for item in items)

    def _output(self) -> str:
        return (self._place / "run.txt").read_text(encoding="utf-8", errors="replace")

    def _problem(self, what: str) -> None:
        output = self._output()
        start = output.find("Traceback")
        self.outcome.problems.append(
            f"{what}:\n{output[start : start + 4000] if start >= 0 else output[-2000:]}"
        )


def _urls_written(items: Path) -> list[str]:
    """A kill may tear the last line, even inside a character."""
    lines = items.read_bytes().split(b"\n")[:-1] if items.exists() else []
    return [json.loads(line)["url"] for line in lines]


def _mirror(job: Path) -> dict[Path, bytes]:
    return {path.relative_to(job): path.read_bytes() for path in job.glob("mirror/*/*/*")}


def _limit_files(size: int) -> None:
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def _fill(ballast: Path, room: int) -> None:
    """Only ever on the tmpfs."""
    with ballast.open("ab", buffering=0) as file, contextlib.suppress(OSError):
        while (size := shutil.disk_usage(ballast.parent).free - room) > 0:
            file.write(bytes(min(size, 8 * 1024**2)))


@contextlib.contextmanager
def small_disk(path: Path, size: int, wanted: bool) -> Iterator[bool]:
    """Mount a tmpfs on `path`, and say whether that was allowed."""
    path.mkdir()
    command = ["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", path]
    mounted = (
        wanted and sys.platform == "linux" and not subprocess.run(command, capture_output=True).returncode
    )
    try:
        yield mounted
    finally:
        if mounted:
            subprocess.run(["umount", "--lazy", path], check=True)


def chaos(
    place: Path, pages: int, kills: int, full_disks: int, seed: int, tmpfs: bool = True, bans: bool = False
) -> Outcome:
    size = TMPFS_BASE + pages * TMPFS_BYTES_A_PAGE
    with contextlib.closing(FlakyWeb(pages, seed)) as web, small_disk(place / "disk", size, tmpfs) as mounted:
        return Chaos(web, place, place / "disk", mounted, seed).run(kills, full_disks, bans)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name, default in (("pages", 10_000), ("kills", 100), ("full-disks", 5), ("seed", 1)):
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument(
        "--no-tmpfs", dest="tmpfs", action="store_false", help="limit the size of files instead"
    )
    parser.add_argument("--bans", action="store_true", help="add bans and the like, and then a recrawl")
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as place:
        outcome = chaos(Path(place), **vars(parser.parse_args()))
    print(f"{outcome.kills} kills, {outcome.full_disks} full disks ({outcome.disk}), {outcome.dropped} drops")
    print(f"{outcome.windows} windows of refusals; {outcome.recrawl_kills} kills in the recrawl")
    print(f"{outcome.pages:,} pages kept, in {outcome.archives:,} archives; {time.monotonic() - began:.0f} s")
    print(f"{outcome.requests:,} requests, against {outcome.calm_requests:,} undisturbed")
    print(*outcome.problems or ["Every check holds."], sep="\n")
    return int(bool(outcome.problems))


if __name__ == "__main__":
    sys.exit(main())
