"""The rate of one and of four workers on generated slow hosts, and what a page costs PostgreSQL.

    python -m benchmarks.cluster [--seconds 30]

It starts a PostgreSQL of its own, and reads that server's CPU time from /proc, so it needs Linux.
"""

from __future__ import annotations

import argparse
import contextlib
import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import psycopg

from benchmarks.long_crawl import GeneratedWeb
from tests.support.postgres import Postgres

HOSTS, LATENCY, CONNECTIONS, WARM_UP = 60, 1.0, 8, 15


class SlowWeb(GeneratedWeb):
    def answer(self, hit):
        reply = super().answer(hit)
        return reply if hit.path == "/robots.txt" else replace(reply, delay=LATENCY)


def server_cpu(connection: psycopg.Connection) -> float:
    ticks = 0
    for (pid,) in connection.execute("SELECT pid FROM pg_stat_activity"):
        with contextlib.suppress(OSError):
            ticks += sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]))
    return ticks / os.sysconf("SC_CLK_TCK")


def run(postgres: Postgres, workers: int, seconds: float) -> float:
    web, address = SlowWeb(10**7, HOSTS), postgres.new_database().address
    with tempfile.TemporaryDirectory() as folder, psycopg.connect(address, autocommit=True) as database:
        cluster = []
        for number in range(workers):
            (place := Path(folder, str(number))).mkdir()
            cluster.append(
                web.start_crawl(place, place / "job", FOCUSED_STORE=address, CONCURRENT_REQUESTS=CONNECTIONS)
            )
        try:
            time.sleep(WARM_UP)
            requests, cpu = web.requests, server_cpu(database)
            time.sleep(seconds)
            pages, cpu = web.requests - requests, server_cpu(database) - cpu
        finally:
            for worker in cluster:
                worker.terminate()
            for worker in cluster:
                worker.wait()
            web.close()
        link, page = (
            database.execute(
                f"SELECT pg_total_relation_size('focused_job.{table}') / count(*) FROM focused_job.{table}"
            ).fetchone()[0]
            for table in ("links", "pages")
        )
    print(
        f"{workers} workers: {pages / seconds:.1f} pages/s; the database took "
        f"{1000 * cpu / pages:.1f} ms of CPU "
        f"a page, {link} bytes a link and {page} a page"
    )
    return pages / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30)
    seconds = parser.parse_args().seconds
    with contextlib.closing(Postgres()) as postgres:
        one, four = (run(postgres, workers, seconds) for workers in (1, 4))
    print(f"four workers are {four / one:.2f} times as fast as one")


if __name__ == "__main__":
    main()
