from itertools import islice

import pytest

from focused import urls
from focused.records import Link, Page, Queued, Sighting, Verdict
from focused.topic import Topic, TopicSpec
from tests.support.memory_crawl import Crawl


class Site:
    """Pages of a known relevance, crawled in memory. An address that was not added is dead."""

    home = "http://www.uni.test/"

    def __init__(self):
        self.pages, self.relevance = {}, {}

    def link(self, href, anchor="查看", **more):
        return Link(urls.resolve(href, self.home), anchor, **more)

    def add(self, href, relevance=0.0, links=(), text="正文"):
        url = urls.resolve(href, self.home)
        links = tuple(self.link(link) if isinstance(link, str) else link for link in links)
        self.pages[url], self.relevance[url] = Page(url, text=text, links=links), relevance

    def start(self, strategy):
        return Crawl(strategy, [self.home], self.pages.get, lambda page: Verdict(self.relevance[page.url]))

    def order(self, strategy, count=None):
        """What is fetched after the home page."""
        return [url.removeprefix(self.home[:-1]) for url in islice(self.start(strategy), count)][1:]

    def queued(self, href, ranked=None, depth=1):
        url = urls.resolve(href, self.home)
        priority, evidence = (ranked.priority, ranked.evidence) if ranked else (0.0, b"")
        return Queued(urls.key(url), url, urls.host(url), depth, priority, evidence)

    def rank(self, strategy, links, relevance=0.0, source=None, known=()):
        """One page's answers, by path."""
        source = source or self.queued("/", depth=0)
        known, paths = {link.key: link for link in known}, {urls.key(link.url): link.url for link in links}
        sightings = [
            Sighting(
                key,
                urls.host(url),
                source.depth + 1,
                tuple(link for link in links if link.url == url),
                known.get(key),
            )
            for key, url in paths.items()
        ]
        page = Page(source.url, text="正文", links=tuple(links))
        answers = strategy.rank(source, page, Verdict(relevance), sightings)
        return {paths[ranked.key].removeprefix(self.home[:-1]): ranked for ranked in answers}


@pytest.fixture
def site():
    return Site()


@pytest.fixture
def topic():
    return Topic(TopicSpec(words={"招生": 3, "报考": 1, "培训": -3, "admission": 3}))
