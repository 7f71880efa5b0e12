"""Copies without end, in a job in memory."""

import pytest

from tests.support.memory_job import SITE, MemoryJob
from tests.support.pages import prose


def filtered(on_topic):
    def serve(url):
        chosen = url.partition("?f=")[2]
        line = f"当前筛选：{chosen}" if chosen else ""
        return prose("list", on_topic) + line, [f"{SITE}/?f={chosen}{each}" for each in "abc"]

    return serve


@pytest.mark.parametrize(
    ("on_topic", "options"),
    [(True, {}), (True, {"duplicates": "keep"}), (False, {"tunnel": 1000})],
    ids=["dropped as copies", "kept", "off the topic"],
)
def test_filters_that_combine_without_end_are_left(on_topic, options):
    job = MemoryJob("/", **options)
    assert len(job.crawl(filtered(on_topic))) < 100
    assert job.store.tallies()["held/trap"]


def test_pages_that_repeat_each_other_in_turn_with_a_new_token_are_left():
    def serve(url):
        folder, token = [*url.split("/")[3:], ""][:2]
        line = f"会话：{token}" if token else ""
        return prose(folder) + line, [
            f"{SITE}/{'b' if folder == 'a' else 'a'}/{token}{'x' * (folder == 'b')}"
        ]

    assert len(MemoryJob("/a/").crawl(serve)) < 60


def test_a_list_whose_pages_are_alike_is_read_to_its_end_while_it_leads_to_news():
    def serve(url):
        if "/news/" in url:
            return prose(url), []
        number = len(url.partition("?p=")[2])
        following = [f"{SITE}/?p={'x' * (number + 1)}"] if number < 60 else []
        return prose("list") + "又" * number, [*following, f"{SITE}/news/{number}"]

    assert sum("/news/" in url for url in MemoryJob("/").crawl(serve)) == 61
