"""A page with more links than one commit takes."""

import signal
from dataclasses import replace

import pytest

from focused.job import batches
from focused.ranking import STRATEGIES
from focused.records import Reply
from tests.support import web
from tests.support.memory_job import SITE, MemoryJob
from tests.support.pages import prose

PATHS = [f"/info/{number}" for number in range(10)]
KILLER = """
import os, signal

class Killer:
    def process_item(self, item):
        os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(batches, "_BATCH", 3)


def batched(crawl, path, **facts):
    result = replace(crawl.decided(path, **facts), found=None, ranks=[])
    result.reply = Reply(200, ((b"ETag", b'"1"'),))
    assert len(list(crawl.job.batches.rank(result))) > 1
    return result


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_batches_store_the_links_and_priorities_that_were_shown_and_set(small_batches, strategy):
    crawl = MemoryJob("/", strategy=strategy)
    result = batched(crawl, "/", on_topic=True, links=PATHS)
    result.prioritise(SITE + PATHS[7], 1000)
    shown = result.priorities
    assert len(crawl.job.record(result)) == 1
    list(crawl.job.record_rest(result))
    assert {SITE + path: crawl.link(path).priority for path in PATHS} == shown
    assert crawl.fate("/") == ("done", "kept") and crawl.store.visits.get(crawl.link("/").key).etag == '"1"'
    assert not crawl.job.frontier.leases and crawl.job.lease().url == SITE + PATHS[7]


def test_other_pages_commit_between_batches_and_may_meet_the_same_links(small_batches):
    crawl = MemoryJob("/", strategy="breadth-first", tunnel=0)
    crawl.fetch("/", links=["/off", "/on"])
    crawl.job.record(result := batched(crawl, "/off", links=PATHS))
    next(rest := crawl.job.record_rest(result))
    crawl.fetch("/on", on_topic=True, links=[PATHS[0], PATHS[9]])
    list(rest)
    queued, held = ("queued", ""), ("held", "tunnel")
    assert list(map(crawl.fate, PATHS)) == [queued, *[held] * 8, queued]


def test_a_kill_between_batches_loses_no_link_and_doubles_no_item(job):
    count = batches.MOST_AT_ONCE + 1
    links = "".join(f'<a href="/info/{number}"></a>' for number in range(count))
    page = f"<title>招生录取公告</title><p>{prose('huge', True)}</p>{links}"

    def home(hit):
        return (
            web.Reply(status=304)
            if "if-none-match" in hit.headers
            else web.Reply(page, headers={"ETag": '"1"'})
        )

    def stored():
        with job.folder.open_store() as store:
            return store.links.last_id() - 1

    site = job.web.serve({"/": home})
    settings = {"FOCUSED_DENY": "/info/", "FOCUSED_KINDS": "article,list"}
    (job.root / "killer.py").write_text(KILLER)
    job.crawl(site.url(), import_from=job.root, ok=False, ITEM_PIPELINES={"killer.Killer": 1}, **settings)
    assert job.run.code == -signal.SIGKILL and stored() < count and job.fates()["/"] == ("queued", "")
    assert not job.crawl(**settings).items
    assert stored() == count and job.fates()["/"] == ("done", "kept") and len(job.export()) == 1
