"""Crawls a large generated web in one run, and watches the crawler's memory and open files.

    python -m benchmarks.soak [--pages 200000] [--hosts 50] [--keep FOLDER]

It reads /proc, so it needs Linux.
"""

from __future__ import annotations

import argparse
import contextlib
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.long_crawl import GeneratedWeb
from focused.addon import TOPIC_DEFAULTS
from focused.network.session import MAX_IDLE

PARTS = 10
WARM_UP_PARTS = 2
MOST_GROWTH = 0.10
# Idle connections last a few seconds, so their number follows the rate. It has a bound instead.
MOST_SOCKETS = MAX_IDLE + TOPIC_DEFAULTS["CONCURRENT_REQUESTS"]
SAMPLE_EVERY = 0.5
LONGEST_RUN = 12 * 3600  # seconds, after which the crawl is killed and so fails
# Rotations and checkpoints, which a month brings, must not leak either.
SETTINGS = {"FOCUSED_ARCHIVE_SIZE": "32MB", "FOCUSED_CHECKPOINT_INTERVAL": 120}


class Sample(NamedTuple):
    requests: int
    seconds: float
    memory: float  # MiB resident
    heap: float  # of that, what no file backs. The system may drop the rest, which would hide growth.
    files: int  # open, apart from sockets
    sockets: int
    workers_memory: float  # of the processes that the crawler has started


def memory_of(pid: int | str, kind: str = "VmRSS") -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition(f"{kind}:")[2].split()[0]) / 1024


def children_of(pid: int) -> list[str]:
    children = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            if int(stat.read_text().rpartition(")")[2].split()[1]) == pid:
                children.append(stat.parent.name)
    return children


def open_files(pid: int) -> tuple[int, int]:
    """How many are not sockets, and how many are. One that closes while they are counted is neither."""
    kinds = []
    for fd in Path(f"/proc/{pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            kinds.append(str(fd.readlink()).startswith("socket:"))
    return kinds.count(False), kinds.count(True)


def watch(web: GeneratedWeb, place: Path) -> tuple[list[Sample], int]:
    samples, began = [], time.monotonic()
    process = web.start_crawl(place, place / "job", **SETTINGS)
    try:
        while process.poll() is None and time.monotonic() - began < LONGEST_RUN:
            with contextlib.suppress(OSError, IndexError):  # A process has just ended.
                files, sockets = open_files(process.pid)
                workers = sum(map(memory_of, children_of(process.pid)))
                samples.append(
                    Sample(
                        web.requests,
                        time.monotonic() - began,
                        memory_of(process.pid),
                        memory_of(process.pid, "RssAnon"),
                        files,
                        sockets,
                        workers,
                    )
                )
            time.sleep(SAMPLE_EVERY)
    finally:
        process.kill()
    return samples, process.wait()


def in_parts(samples: list[Sample], total: int) -> list[list[Sample]]:
    """By tenths of the requests, without the start and the ending."""
    parts: list[list[Sample]] = [[] for _ in range(PARTS)]
    for sample in samples:
        if 0 < sample.requests < total:
            parts[sample.requests * PARTS // total].append(sample)
    return [part for part in parts if part]


def report(parts: list[list[Sample]]) -> bool:
    """Print the table, and say whether the crawler's memory and open files were flat."""
    print("requests  requests/s  MiB, median  MiB, most   heap  files, median  sockets, most  workers' MiB")
    for part in parts:
        first, last = part[0], part[-1]
        rate = (last.requests - first.requests) / ((last.seconds - first.seconds) or 1)
        _, _, memory, heap, files, sockets, workers = zip(*part, strict=True)
        print(
            f"{last.requests:8,}  {rate:10.0f}  {median(memory):11.1f}  {max(memory):9.1f}  "
            f"{median(heap):5.1f}  {median(files):13.0f}  {max(sockets):13}  {median(workers):20.1f}"
        )
    flat = max(sample.sockets for part in parts for sample in part) <= MOST_SOCKETS
    for name in ("memory", "heap", "files"):
        medians = [median(getattr(sample, name) for sample in part) for part in parts[WARM_UP_PARTS:]]
        growth = max(medians) / medians[0] - 1
        print(f"Growth of {name} after warm-up: {growth:.1%}")
        flat &= growth <= MOST_GROWTH
    return flat


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pages", type=int, default=200_000)
    parser.add_argument("--hosts", type=int, default=50)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new folder in which the job stays")
    options = parser.parse_args()
    if options.keep:
        options.keep.mkdir()
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.closing(GeneratedWeb(options.pages, options.hosts)) as web,
    ):
        place = (options.keep or Path(scratch)).resolve()
        samples, status = watch(web, place)
        if status or web.requests < options.pages:
            print((place / "run.txt").read_text(encoding="utf-8", errors="replace")[-3000:])
            print(f"The crawl ended with status {status} after {web.requests:,} requests.")
            return 1
    parts = in_parts(samples, web.requests)
    if len(parts) < PARTS:
        print("The crawl was too short to measure; raise --pages.")
        return 1
    return 0 if report(parts) else 1


if __name__ == "__main__":
    sys.exit(main())
