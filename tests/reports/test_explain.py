import random

import pytest

from focused.reports.explain import explain
from tests.support.memory_job import SITE, MemoryJob


def test_the_path_is_the_one_that_gave_the_depth_and_not_that_of_the_best_anchor():
    job = MemoryJob("/", strategy="best-first")
    job.fetch("/", links=[("/a", "招生"), "/target"])
    job.fetch("/a", True, [("/b", "招生")])
    job.fetch("/b", True, [("/target", "招生录取")])
    it = explain(job.store, job.link("/target"))
    assert job.link("/target").source == job.link("/b").key
    assert ([hop.url for hop in it.chain], it.depth) == ([f"{SITE}/", f"{SITE}/target"], 1)


@pytest.mark.parametrize("strategy", ["learn", "best-first", "depth-first"])
def test_every_explanation_of_a_crawl_adds_up(strategy):
    job, chance, links = MemoryJob("/0", strategy=strategy), random.Random(1), {}
    while len(links) < 40 and (lease := job.job.lease()):
        links[lease.url] = [f"/{chance.randrange(60)}" for _ in range(5)]
        anchors = [(href, chance.choice(["招生", "详情", "招生录取"])) for href in links[lease.url]]
        job.job.record(job.answer(lease, chance.random() < 0.6, anchors))
    explained = [explain(job.store, entry) for batch in job.store.links.batches() for entry in batch]
    assert len(explained) > 40
    for it in explained[1:]:
        assert sum(share for _, share in it.priority_reasons) == pytest.approx(it.priority, abs=0.001)
        assert len(it.chain) == it.depth + 1 and it.depth <= job.link(it.url.removeprefix(SITE)).depth
        assert it.url.removeprefix(SITE) in links[it.chain[-2].url]
