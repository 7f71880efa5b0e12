"""What leasing a link and resuming cost as the frontier grows, and as hosts wait on their delays.

python -m benchmarks.frontier [--links 10000000]
"""

from __future__ import annotations

import argparse
import random
import tempfile
import time
from pathlib import Path

from focused.config.sites import Sites
from focused.frontier.frontier import Frontier
from focused.frontier.politeness import Hosts
from focused.ranking import Strategy
from focused.store import Store
from focused.store.links import Entry, State

LEASES = 3000
FREE_HOSTS = 100


def fill(path: Path, links: int, waiting: int) -> None:
    """The waiting hosts hold the best links, so a frontier that looked at them would pay for it."""
    chance, hosts = random.Random(0), FREE_HOSTS + waiting
    with Store.open(path) as store:
        store.links.add([])
        store.database.run("PRAGMA cache_size = -2000000")
        for start in range(0, links, 100_000):
            batch = []
            for number in range(start, min(start + 100_000, links)):
                index = number % hosts if number % 2 else number // 2 % FREE_HOSTS
                host = f"h{index}.{'free' if index < FREE_HOSTS else 'slow'}.test"
                priority = chance.random() + (index >= FREE_HOSTS)
                batch.append(Entry(chance.getrandbits(63), f"http://{host}/{number}.htm", host, 3, priority))
            store.links.add(batch)


def measure(path: Path) -> tuple[float, float, int]:
    began = time.process_time()
    with Store.open(path) as store:
        frontier = Frontier(store, Hosts(2, 0, Sites({"slow.test": {"delay": "1h"}})), Strategy(None))
        lease = frontier.lease()
        resume = time.process_time() - began
        while lease.host.delay:
            frontier.release(lease)
            lease = frontier.lease()
        began = time.process_time()
        for _ in range(LEASES):
            store.links.move([lease.entry.key], State.DONE, "kept")
            frontier.release(lease)
            lease = frontier.lease()
        return resume, (time.process_time() - began) / LEASES, len(frontier.waits())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--links", type=int, default=10_000_000)
    large = parser.parse_args().links
    print("links       hosts waiting  resume (CPU ms)  lease and commit (CPU ms)  file (MB)")
    for links, waiting in ((10_000, 0), (100_000, 20_000), (large, 0)):
        with tempfile.TemporaryDirectory() as folder:
            fill(path := Path(folder, "job.db"), links, waiting)
            resume, lease, waits = measure(path)
            size = path.stat().st_size / 2**20
            print(
                f"{links:<11,} {waits:<14,} {resume * 1000:<16.1f} {lease * 1000:<26.3f} {size:,.0f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
