import sqlite3

import pytest

from tests.support.memory_job import SITE, MemoryJob


def test_nothing_of_a_page_is_stored_before_its_commit():
    crawl = MemoryJob("/")
    result = crawl.decided("/", on_topic=True, links=["/a"])
    assert (crawl.fate("/"), crawl.fate("/a")) == (("queued", ""), None)
    assert [stored.page.url for stored in crawl.job.record(result)] == [SITE + "/"]
    assert (crawl.fate("/"), crawl.fate("/a")) == (("done", "kept"), ("queued", ""))


def test_a_commit_that_fails_at_its_last_write_leaves_nothing():
    crawl = MemoryJob("/")
    crawl.store.database.run(
        "CREATE TRIGGER fault BEFORE UPDATE OF state ON links BEGIN SELECT RAISE(ABORT, 'refused'); END"
    )
    with pytest.raises(sqlite3.IntegrityError, match="refused"):
        crawl.fetch("/", on_topic=True, links=["/a"])
    assert (crawl.fate("/"), crawl.fate("/a")) == (("queued", ""), None)
    assert crawl.store.pages.get(crawl.link("/").key) is None


def test_the_outcome_follows_the_relevance_that_reaches_the_commit():
    crawl = MemoryJob("/a", "/b")
    for path, on_topic in (("/a", True), ("/b", False)):
        result = crawl.decided(path, on_topic)
        result.judge(float(not on_topic), "overruled")
        crawl.job.record(result)
    assert (crawl.fate("/a"), crawl.fate("/b")) == (("done", "off-topic"), ("done", "kept"))
