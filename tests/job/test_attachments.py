"""A notice and its attachments, in whichever order they are fetched."""

import pytest

from focused import urls
from focused.extract import Reader
from focused.items import item_of
from focused.job.rescoring import by_topic, rescore_pages
from focused.job.result import Result
from focused.records import Body, Reply
from focused.spidermiddlewares.priority import rank_links
from focused.spidermiddlewares.relevance import judge_page
from focused.topic import Topic, TopicSpec
from focused.topic.relevance import MARKED
from tests.support.documents import xlsx
from tests.support.memory_job import SITE, MemoryJob
from tests.support.pages import prose

SHEET = xlsx("专业\t人数\n数学\t30\n物理\t25")
NAME = "附件1：各专业名额.xlsx"


def notice(href, name=NAME, on_topic=True, day=6):
    title = "招生录取通知" if on_topic else "校园生活提示"
    return (
        f"<html><h1>{title}</h1><p>发布时间：2024-05-0{day}</p><div><p>{prose(f'{href}{day}', on_topic)}</p>"
        f'<p>详见<a href="{href}">{name}</a>，请按时查阅。</p></div></html>'
    ).encode()


class Site(MemoryJob):
    """Fetches in the order given, and collects the items."""

    def __init__(self, *seeds):
        super().__init__(*seeds)
        self.items = []

    def serve(self, path, data=b"", location=None):
        lease = self.job.frontier.lease_link(self.link(path))
        result = Result(lease, Reply(302, ((b"Location", location.encode()),)) if location else Reply(200))
        result.page = None if location else Reader().read(Body(lease.url, data))
        judge_page(self.job, result)
        rank_links(self.job, result)
        self.items += [item_of(stored) for stored in self.job.record(result)]

    def item(self, path):
        return item_of(self.store.pages.get(urls.key(SITE + path)))

    def tie(self, path):
        item = self.item(path)
        return self.fate(path)[1], item["title"], item["published"], item["parent"]


TIED = ("kept", "各专业名额", "2024-05-06", f"{SITE}/a")


@pytest.mark.parametrize("file_first", [False, True])
@pytest.mark.parametrize("redirects", [False, True])
@pytest.mark.parametrize(("href", "name"), [("/up/1.xlsx", NAME), ("/get/1", "各专业名额")])
def test_a_file_inherits_in_either_order_and_leaves_once(file_first, redirects, href, name):
    site = Site("/a", *[href] * file_first)
    file = "/real" if redirects else href
    steps = [(href, b"", file)] * redirects + [(file, SHEET)]
    steps.insert(len(steps) * file_first, ("/a", notice(href, name)))
    for step in steps:
        site.serve(*step)
    assert site.tie(file) == TIED
    assert [item["url"] for item in site.items] == [f"{SITE}/a", SITE + file]
    assert site.items[1] == site.item(file) | {"fetched_at": site.items[1]["fetched_at"]}
    assert site.item(file)["relevance"] == site.item("/a")["relevance"]
    assert site.item("/a")["attachments"] == [{"url": SITE + href, "name": name}]


@pytest.mark.parametrize("order", ["abf", "baf", "afb", "bfa", "fab", "fba"])
def test_of_two_notices_the_kept_one_is_the_parent(order):
    site = Site("/a", "/b", "/f.xlsx")
    steps = {
        "a": ("/a", notice("/f.xlsx")),
        "b": ("/b", notice("/f.xlsx", "食堂菜单.xlsx", on_topic=False, day=7)),
        "f": ("/f.xlsx", SHEET),
    }
    for step in order:
        site.serve(*steps[step])
    assert site.tie("/f.xlsx") == TIED
    assert len(site.items) == 2


def test_a_file_on_the_topic_is_kept_without_its_notice():
    site = Site("/a")
    site.serve("/a", notice("/f.xlsx", "附件1", on_topic=False))
    site.serve("/f.xlsx", xlsx("招生录取计划\n招生专业\t录取人数"))
    assert site.tie("/f.xlsx") == ("kept", "招生录取计划", "2024-05-06", f"{SITE}/a")


def test_a_file_with_no_name_and_no_title_takes_its_notices():
    site = Site("/a")
    site.serve("/a", notice("/f.xlsx", "点击下载"))
    site.serve("/f.xlsx", SHEET)
    assert site.item("/f.xlsx")["title"] == "招生录取通知"


def test_a_file_follows_its_notice_through_a_rescore():
    site = Site("/a", "/f.xlsx")
    site.serve("/f.xlsx", SHEET)
    site.serve("/a", notice("/f.xlsx"))
    options = site.job.options
    rescore_pages(site.store, options, by_topic(site.store, options, Topic(TopicSpec(words={"航天": 3}))))
    assert site.tie("/f.xlsx") == ("off-topic", *TIED[1:])
    rescore_pages(site.store, options, by_topic(site.store, options, site.job.model.topic))
    assert site.tie("/f.xlsx") == TIED


def test_a_mark_on_the_notice_reaches_the_file_but_one_on_the_file_stands():
    site = Site("/a")
    site.serve("/a", notice("/f.xlsx"))
    site.serve("/f.xlsx", SHEET)

    def mark(path, relevant):
        site.store.notes.order("mark", {"key": urls.key(SITE + path), "relevant": relevant})
        site.job.tick()
        return site.fate("/f.xlsx")[1]

    marks = [("/a", False), ("/a", True), ("/f.xlsx", False), ("/a", True)]
    assert [mark(*each) for each in marks] == ["off-topic", "kept", MARKED, MARKED]
