"""Harvest of real crawls by one and by two workers, on a saved web served through a loopback proxy.

python -m benchmarks.harvest_workers WEBS benchmarks/tasks.toml --web campus
"""

from __future__ import annotations

import argparse
import signal
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import mean

from benchmarks.harvest_replay import read_tasks
from benchmarks.harvest_tasks import Task
from focused.topic import dump_words
from tests.support.crawl import CrawlJob
from tests.support.postgres import Postgres
from tests.support.waiting import wait_for
from tests.support.web import Hit, Reply, Web

LATENCY = 0.1
CLUSTERS = ((1, 2), (1, 4), (2, 2))  # workers, and the connections of each


def harvest(task: Task, workers: int, connections: int, postgres: Postgres) -> float:
    fetched: list[str] = []

    def answer(hit: Hit) -> Reply:
        # So that all take part.
        wait_for(lambda: all((job.path / "logs" / "job.log").exists() for job in cluster))
        if not hit.path.endswith("/robots.txt"):
            fetched.append(hit.path)
        row = task.web.rows.get(hit.path)
        return Reply(row["html"], delay=LATENCY) if row else Reply("not found", 404, delay=LATENCY)

    def work(job: CrawlJob) -> None:
        job.crawl(
            *task.seeds,
            topic=dump_words(task.words),
            until=lambda: len(fetched) >= task.budget,
            stop=signal.SIGKILL,
            FOCUSED_PROXY=f"http://127.0.0.1:{proxy.port}",
            FOCUSED_STORE=address,
            CONCURRENT_REQUESTS=connections,
        )

    with tempfile.TemporaryDirectory() as folder, closing(Web()) as web, ThreadPoolExecutor() as pool:
        proxy, address = web.serve(answer, "proxy.test"), postgres.new_database().address
        cluster = [CrawlJob(Path(tempfile.mkdtemp(dir=folder)), web) for _ in range(workers)]
        list(pool.map(work, cluster))
    return len(set(fetched[: task.budget]).intersection(task.wanted)) / task.budget


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("webs", type=Path)
    parser.add_argument("tasks", type=Path, nargs="+")
    parser.add_argument("--web", default="campus", help="one of many hosts, since workers share by host")
    parser.add_argument("--split", help="run only the tasks of this split")
    options, shares = parser.parse_args(), []
    print(
        f"{'workers × connections':24}", *(f"{workers} × {connections}" for workers, connections in CLUSTERS)
    )
    with closing(Postgres()) as postgres:
        for _, name, task in read_tasks(options.webs, options.tasks, options.split, options.web):
            shares.append([harvest(task, *cluster, postgres) for cluster in CLUSTERS])
            print(f"{name:24}", *(f"{share:.3f}" for share in shares[-1]), flush=True)
    print(f"{'mean':24}", *(f"{mean(column):.3f}" for column in zip(*shares, strict=True)))


if __name__ == "__main__":
    main()
