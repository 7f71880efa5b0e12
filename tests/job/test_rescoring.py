"""Marks on a running job, and their copies."""

from dataclasses import replace

from focused.job import rescoring
from focused.topic.relevance import OLD_MARK, decided
from tests.support.memory_job import MemoryJob


def crawled(*copies):
    """/a is kept, and each of `copies` repeats it."""
    job = MemoryJob("/", strategy="breadth-first")
    job.fetch("/", links=["/a", "/b", "/c"])
    job.fetch("/a", True)
    for path in copies:
        fetch_copy(job, path)
    return job


def fetch_copy(job, path):
    result = job.decided(path, True)
    result.page = replace(result.page, text=stored(job, "/a").page.text)
    job.job.record(result)


def stored(job, path):
    return job.store.pages.get(job.link(path).key)


def mark(job, path, relevant):
    job.store.notes.order("mark", {"key": job.link(path).key, "relevant": relevant})
    job.job.tick()
    return outcomes(job)


def outcomes(job):
    return [job.link(path).rule for path in ("/a", "/b", "/c")]


def test_a_marked_page_keeps_its_verdict_and_unmarking_restores_it_and_the_topic():
    job = crawled()
    before, state = stored(job, "/a").verdict, job.job.model.topic.state()
    assert mark(job, "/a", False)[0] == "marked" and stored(job, "/a").verdict == before
    assert job.job.model.topic.state() != state
    assert mark(job, "/a", None)[0] == "kept" and job.job.model.topic.state() == state


def test_the_copies_of_a_rejected_page_go_with_it_and_come_back_with_it():
    job = crawled("/b")
    assert mark(job, "/a", False) == ["marked", "marked-copy", ""]
    assert job.link("/b").detail.endswith("/a, which is marked as not relevant")
    fetch_copy(job, "/c")
    assert job.link("/c").rule in ("marked-copy", "off-topic")
    assert mark(job, "/a", None)[:2] == ["kept", "duplicate"]


def test_a_copy_marked_as_relevant_is_kept_beside_its_original_through_a_rescoring():
    job = crawled("/b", "/c")
    assert mark(job, "/b", True) == ["kept", "kept", "duplicate"]
    options = job.job.options
    rescoring.rescore_pages(job.store, options, rescoring.by_topic(job.store, options, job.job.model.topic))
    assert outcomes(job) == ["kept", "kept", "duplicate"]
    assert mark(job, "/b", None) == ["kept", "duplicate", "duplicate"]


def test_a_rescoring_does_not_let_a_mark_raise_its_own_pages_relevance():
    job = crawled()
    mark(job, "/", True)
    options = job.job.options
    rescoring.rescore_pages(job.store, options, rescoring.by_topic(job.store, options, job.job.model.topic))
    assert stored(job, "/").outcome == "kept" and stored(job, "/").verdict.relevance < 0.5


def test_a_page_marked_by_an_earlier_release_is_judged_when_its_mark_is_removed():
    job = crawled()
    mark(job, "/a", False)
    job.store.pages.save(replace(stored(job, "/a"), verdict=decided(0, OLD_MARK), outcome="off-topic"))
    assert mark(job, "/a", None)[0] == "kept"


def test_a_list_marked_as_relevant_is_kept():
    job = MemoryJob("/a")
    result = job.decided("/a", True, ["/b", "/c"])
    result.page = replace(result.page, kind="list")
    job.job.record(result)
    assert [outcomes(job)[0], mark(job, "/a", True)[0], mark(job, "/a", None)[0]] == ["kind", "kept", "kind"]
