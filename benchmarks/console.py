"""By how much an open console slows a crawl.

python benchmarks/console.py [--pages 200000] [--rounds 24] [--seconds 6]

A generated job is crawled on, flat out, against a generated site on loopback. Chromium shows the console
for one stretch and an empty tab for the next, so that a change in the machine's load falls on both.
"""

from __future__ import annotations

import argparse
import multiprocessing
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from focused import urls
from focused.job.folder import JobFolder
from focused.records import Event, Page, Reply, Verdict
from focused.search import search
from focused.store.links import Entry, State
from focused.store.pages import KEPT, Stored
from tests.support.pages import off, on, prose
from tests.support.process import ROOT, environment, setting_flags
from tests.support.waiting import wait_for
from tests.support.web import Hit, Web
from tests.web.support import Console, chromium, stop_crawls

HOSTS = [f"site{number}.uni.test" for number in range(50)]
QUEUED_PER_PAGE = 10
LINKS = 20
BATCH = 1000
VIEWS = ("overview", "hosts", "frontier", "pages")
ROUTES = ("", "/history", "/hosts", "/frontier", "/pages", "/pages?order=uncertain")
SETTLE = 1.5  # seconds for a view to load, or to go quiet
WORDS = "招生:3,录取:2,报考"


def address(port: int, number: int) -> str:
    return f"http://{HOSTS[number % len(HOSTS)]}:{port}/{number}.htm"


def serve_site(ports: multiprocessing.Queue[int]) -> None:
    def answer(hit: Hit) -> str | None:
        chance = random.Random(hit.path)
        links = [(address(site.port, chance.randrange(10**9)), "招生通知") for _ in range(LINKS)]
        return chance.choice((on, off))(hit.path, links) if hit.path.endswith(".htm") else None

    site = Web().serve(answer)
    ports.put(site.port)
    while True:
        time.sleep(1)
        site.log.clear()


def generate(job: JobFolder, pages: int, port: int) -> None:
    """Pages as a crawl would have left them, and a long queue that ranks below whatever is found next."""
    chance, began = random.Random(0), time.time() - pages / 100

    def entry(number: int, state: State, rule: str = "") -> Entry:
        url = address(port, number)
        return Entry(urls.key(url), url, urls.host(url), 1, -1 - chance.random(), state=state, rule=rule)

    job.path.mkdir(parents=True)
    with job.open_store() as store:
        for first in range(0, pages, BATCH):
            with store.transaction():
                for number in range(first, min(first + BATCH, pages)):
                    relevance, when = chance.random(), began + number / 100
                    done = entry(number, State.DONE, KEPT if relevance >= 0.5 else "off-topic")
                    queued = range(pages + number * QUEUED_PER_PAGE, pages + (number + 1) * QUEUED_PER_PAGE)
                    store.links.add([done, *(entry(each, State.QUEUED) for each in queued)])
                    page = Page(done.url, title=f"公告{number}", text=prose(number))
                    store.pages.save(Stored(done.key, page, Verdict(relevance), done.rule, when))
                    store.journal.add(Event(when, done.key, done.url, done.rule, reply=Reply(200)))
    search([job], "招生")  # builds the index, which the crawl would otherwise do while it is measured


def start_crawl(job: JobFolder, port: int) -> subprocess.Popen[bytes]:
    settings = {"JOBDIR": job.path, "FOCUSED_HOSTS": dict.fromkeys(HOSTS, "127.0.0.1"), "LOG_ENABLED": False}
    settings |= {"DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": False}
    arguments = ["-a", f"seeds={address(port, -1)}", "-a", f"words={WORDS}", *setting_flags(settings)]
    return subprocess.Popen(
        [sys.executable, "-m", "scrapy", "crawl", "topic", *arguments], cwd=ROOT, env=environment()
    )


def fetched(job: JobFolder) -> int:
    with job.open_store() as store:
        return store.tallies().get("fetched", 0)


def cpu(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes if process.is_running())


def stretch(job: JobFolder, console: Console, seconds: float) -> tuple[float, float, float]:
    """Pages a second, and the shares of a core that the console and the browser took."""
    time.sleep(SETTLE)
    server = [psutil.Process(console.process.pid)]
    browser = [each for each in psutil.Process().children(recursive=True) if "chrom" in each.name()]
    before, began = (fetched(job), cpu(server), cpu(browser)), time.monotonic()
    time.sleep(seconds)
    after, taken = (fetched(job), cpu(server), cpu(browser)), time.monotonic() - began
    pages, serving, browsing = ((end - start) / taken for start, end in zip(before, after, strict=True))
    return pages, serving, browsing


def compare(job: JobFolder, console: Console, rounds: int, seconds: float) -> None:
    opened, closed = [], []
    with chromium() as browser:
        page = browser.new_page()
        for turn in range(rounds):
            view = f"{console.url}#/jobs/{job.path.name}/{VIEWS[turn // 2 % len(VIEWS)]}"
            pair = [(view, opened), ("about:blank", closed)]
            for place, results in pair[:: -1 if turn % 2 else 1]:
                page.goto(place)
                results.append(stretch(job, console, seconds))
    speed, serving, browsing = map(statistics.mean, zip(*opened, strict=True))
    alone = statistics.mean(each[0] for each in closed)
    losses = [(shut[0] - shown[0]) / alone for shown, shut in zip(opened, closed, strict=True)]
    error = statistics.stdev(losses) / len(losses) ** 0.5
    print(f"pages a second: {alone:.1f} with the console closed, {speed:.1f} with it open")
    print(
        f"slower by {statistics.mean(losses):.1%}, with a standard error of {error:.1%} over {rounds} rounds"
    )
    print(f"share of one core while open: console {serving:.1%}, Chromium {browsing:.1%}")


def time_routes(job: JobFolder, console: Console) -> None:
    print(f"{'milliseconds':40} {'first':>6} {'median':>7}")
    for route in ROUTES:
        times = []
        for _ in range(20):
            began = time.perf_counter()
            assert console.request("GET", f"/api/jobs/{job.path.name}{route}").status == 200
            times.append((time.perf_counter() - began) * 1000)
        print(f"{'/api/jobs/{job}' + route:40} {times[0]:6.0f} {statistics.median(times):7.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pages", type=int, default=200_000)
    parser.add_argument("--rounds", type=int, default=24)
    parser.add_argument("--seconds", type=float, default=6)
    given = parser.parse_args()
    ports: multiprocessing.Queue[int] = multiprocessing.Queue()
    multiprocessing.Process(target=serve_site, args=(ports,), daemon=True).start()
    with tempfile.TemporaryDirectory() as root:
        job, port = JobFolder(Path(root, "job")), ports.get()
        generate(job, given.pages, port)
        print(f"{given.pages:,} pages and {given.pages * QUEUED_PER_PAGE:,} queued links", flush=True)
        console, crawl = Console(root), start_crawl(job, port)
        try:
            wait_for(lambda: fetched(job) > given.pages + 100)
            time_routes(job, console)
            compare(job, console, given.rounds, given.seconds)
        finally:
            stop_crawls(Path(root))
            crawl.wait()
            console.close()


if __name__ == "__main__":
    main()
