import pytest

from focused.ranking import STRATEGIES
from tests.support.memory_job import SITE, MemoryJob


def test_a_link_keeps_its_best_anchor():
    crawl = MemoryJob("/1", "/2", "/3", strategy="best-first")
    for path, anchor in (("/1", "详情"), ("/2", "招生简章"), ("/3", "更多")):
        crawl.fetch(path, links=[("/a", anchor)])
    assert (crawl.link("/a").anchor, crawl.link("/a").source) == ("招生简章", crawl.link("/2").key)


def test_a_page_on_the_topic_frees_a_link_that_the_tunnel_held():
    crawl = MemoryJob("/", strategy="breadth-first", tunnel=0)
    crawl.fetch("/", links=["/off", "/on"])
    crawl.fetch("/off", links=["/far"])
    assert crawl.fate("/far") == ("held", "tunnel")
    crawl.fetch("/on", on_topic=True, links=["/far"])
    assert crawl.fate("/far") == ("queued", "")


def test_links_are_looked_up_again_when_another_page_commits_first():
    crawl = MemoryJob("/", strategy="breadth-first", tunnel=0)
    crawl.fetch("/", links=["/on", "/off"])
    slow = crawl.decided("/on", on_topic=True, links=["/far"])
    crawl.fetch("/off", links=["/far"])
    crawl.job.record(slow)
    assert crawl.fate("/far") == ("queued", "")


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_priority_that_was_set_holds_against_later_pages_and_learning(strategy):
    crawl = MemoryJob("/1", "/2", strategy=strategy)
    links = [("/spurned", "招生录取"), "/plain", ("/chosen", "食堂")]
    result = crawl.decided("/1", links=links)
    result.prioritise(SITE + "/chosen", 1000)
    result.prioritise(SITE + "/spurned", -1000)
    assert result.priorities[SITE + "/chosen"] == 1000 and len(result.priorities) == 3
    crawl.job.record(result)
    crawl.fetch("/2", on_topic=True, links=links)
    for path in ("/chosen", "/plain", "/spurned"):
        crawl.fetch(path)
