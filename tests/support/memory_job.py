"""A real job in memory, whose answers the test gives, by way of the two deciding middlewares."""

from dataclasses import replace

from focused import urls
from focused.config.options import Options, ScrapyOptions
from focused.config.plan import Plan
from focused.config.seeds import Seed, Seeds
from focused.job.folder import JobFolder
from focused.job.job import Job
from focused.job.result import Result
from focused.records import Link, Page, Reply
from focused.scope.limits import Scope
from focused.spidermiddlewares.priority import rank_links
from focused.spidermiddlewares.relevance import judge_page
from focused.store import Store
from focused.store.links import State
from focused.topic import Topic, TopicSpec
from tests.support.pages import prose
from tests.support.waiting import wait_for

SITE = "http://www.uni.test"


class MemoryJob:
    def __init__(self, *seeds, strategy="learn", limits=(), **options):
        spec = TopicSpec(words={"招生": 3, "录取": 2})
        plan = Plan("", {}, Seeds(tuple(Seed(SITE + path) for path in seeds), ()), spec, strategy, None)
        options = replace(Options(), fill_connections=True, **options)
        scrapy = ScrapyOptions(download_delay=0, concurrent_requests_per_domain=4)
        self.store = Store.open(":memory:")
        self.job = Job(JobFolder(""), self.store, plan, Topic(spec), options, scrapy, Scope(), limits)
        self.job.start()

    def decided(self, path, on_topic=False, links=()):
        """Lease the next link, which must be `path`, and return its result, judged and ranked."""
        lease = self.job.lease()
        assert lease.url == SITE + path
        return self.answer(lease, on_topic, links)

    def answer(self, lease, on_topic, links):
        path = lease.url.removeprefix(SITE)
        pairs = [(link, "详情") if isinstance(link, str) else link for link in links]
        title = "招生录取公告" if on_topic else "校园生活提示"
        mentions = tuple(Link(SITE + href, anchor) for href, anchor in pairs)
        result = Result(
            lease, Reply(200), Page(lease.url, title=title, text=prose(path, on_topic), links=mentions)
        )
        judge_page(self.job, result)
        rank_links(self.job, result)
        return result

    def fetch(self, path, on_topic=False, links=()):
        return self.job.record(self.decided(path, on_topic, links))

    def link(self, path):
        return self.store.links.get(urls.key(SITE + path))

    def fate(self, path):
        link = self.link(path)
        return link and (State(link.state).name.lower(), link.rule)

    def crawl(self, serve, most=1000):
        """`serve(url)` gives a text and its links, a Location, or None for 404. Returns what was fetched."""
        fetched = []
        while self.job.pending():
            assert len(fetched) < most, "the crawl does not end"
            lease = wait_for(lambda: self.job.lease() or not self.job.pending(), seconds=5)
            if lease is True:
                break
            fetched.append(lease.url)
            if isinstance(answer := serve(lease.url), tuple):
                links = tuple(Link(url, "详情") if isinstance(url, str) else url for url in answer[1])
                result = Result(lease, Reply(200), Page(lease.url, title="公告", text=answer[0], links=links))
            else:
                result = Result(
                    lease, Reply(301, ((b"Location", answer.encode()),)) if answer else Reply(404)
                )
            if result.page:
                judge_page(self.job, result)
                rank_links(self.job, result)
            self.job.record(result)
        return fetched
