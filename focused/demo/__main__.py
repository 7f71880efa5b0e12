"""`python -m focused.demo [FOLDER]` crawls the generated campus for pages on admissions."""

from __future__ import annotations

import argparse
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

from focused.demo.campus import DOMAIN
from focused.demo.server import Server, serving

_BUDGET = 130
_TOPIC = """[words]
"招生" = 3
"录取" = 2
"报考" = 2
"复试" = 2
"考生" = 1

[settings]
CLOSESPIDER_PAGECOUNT = {budget}
CONCURRENT_REQUESTS = 2
DOWNLOAD_DELAY = 0
AUTOTHROTTLE_ENABLED = false
HTTPPROXY_ENABLED = false
FOCUSED_HOSTS = "hosts.txt"
"""


def main() -> int:
    parser = argparse.ArgumentParser(
        "python -m focused.demo", description="Serve a generated campus on this machine, and crawl it."
    )
    parser.add_argument("job", metavar="FOLDER", nargs="?", help="for the job; default: a new one in jobs/")
    job = Path(parser.parse_args().job or f"jobs/demo-{time.strftime('%Y%m%d-%H%M%S')}")
    with serving() as server:
        pages = sum(path != "/robots.txt" for _, path in server.site)
        print(f"Serving a generated campus of {pages} pages on {len(server.hosts)} hosts, on this machine.")
        print(f"Crawling it for admissions (招生), with a budget of {_BUDGET} fetches.", flush=True)
        status = _crawl(server, job)
    if status == 0:
        scrapy, folder = os.path.relpath(Path(sys.executable).with_name("scrapy")), shlex.quote(str(job))
        print("\nThe campus is shut down now, so this job cannot go on.")
        print(f"To search its pages: {scrapy} search {folder} 录取分数线")
        print(f"To open the console on this job: {scrapy} serve {folder}")
    return status


def _crawl(server: Server, job: Path) -> int:
    inputs = job / "demo"
    inputs.mkdir(parents=True, exist_ok=True)
    (inputs / "campus.txt").write_text(f"http://www.{DOMAIN}:{server.port}/\n", encoding="utf-8")
    (inputs / "campus.toml").write_text(_TOPIC.format(budget=_BUDGET), encoding="utf-8")
    (inputs / "hosts.txt").write_text(
        "".join(f"{address} {host}\n" for host, address in server.hosts.items())
    )
    crawl = ["crawl", "topic", "-a", f"seeds={inputs / 'campus.txt'}", "-s", f"JOBDIR={job}", "-L", "WARNING"]
    return subprocess.call([sys.executable, "-m", "scrapy", *crawl])


if __name__ == "__main__":
    sys.exit(main())
