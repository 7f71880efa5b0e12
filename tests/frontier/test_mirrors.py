"""A job in memory, on a site that has several origins."""

from collections import Counter

import pytest

from focused import urls
from focused.frontier.mirrors import CHECKED_ONE_IN, MATCHES_NEEDED
from focused.records import Link
from focused.store.links import State
from tests.support.memory_job import SITE, MemoryJob
from tests.support.pages import on, prose

PATHS = [f"/{number}" for number in range(100)]
BARE, SECURE = "http://uni.test", "https://www.uni.test"


def crawl(other, answer, paths=PATHS, anchor=lambda origin, path: "详情", **options):
    """The home page links to each path on both origins. `answer(origin, path)` gives a text or a Location."""
    job = MemoryJob("/", strategy="breadth-first", **options)
    home = [Link(origin + path, anchor(origin, path)) for path in paths for origin in (SITE, other)]

    def serve(url):
        origin = urls.origin(url)
        return (prose("home"), home) if url == f"{SITE}/" else answer(origin, url.removeprefix(origin))

    return job, job.crawl(serve)


def kept(job):
    return {stored.page.text for stored in job.store.pages.ranked()} - {prose("home")}


@pytest.mark.parametrize("other", [BARE, SECURE, "https://uni.test"])
def test_a_mirror_is_learned_and_each_page_is_fetched_once(other):
    job, fetched = crawl(other, lambda origin, path: (prose(path), []))
    assert kept(job) == set(map(prose, PATHS))
    assert len(fetched) <= len(PATHS) + MATCHES_NEEDED + 3 * len(PATHS) // CHECKED_ONE_IN
    assert job.store.tallies()[State.REFUSED.tally("mirror")] == 2 * len(PATHS) + 1 - len(fetched)


def test_origins_that_differ_in_a_part_lose_no_page():
    def text(origin, path):
        return prose(path if int(path[1:]) < 30 else origin + path)

    job, _ = crawl(BARE, lambda origin, path: (text(origin, path), []))
    assert kept(job) == {text(origin, path) for origin in (SITE, BARE) for path in PATHS}


def test_a_small_section_that_differs_is_noticed_at_its_first_page():
    def text(origin, path):
        return prose(origin + path if "own" in path else path)

    paths = [*PATHS[:15], "/own/1", "/own/2"]
    job, _ = crawl(BARE, lambda origin, path: (text(origin, path), []), paths)
    assert kept(job) == {text(origin, path) for origin in (SITE, BARE) for path in paths}


def test_origins_that_differ_on_scattered_pages_lose_none_once_one_has_been_seen():
    def text(origin, path):
        return prose(origin + path if path in ("/5", "/30", "/55", "/90") else path)

    job, _ = crawl(BARE, lambda origin, path: (text(origin, path), []))
    assert kept(job) == {text(origin, path) for origin in (SITE, BARE) for path in PATHS}


def test_a_rare_page_that_differs_is_noticed_by_its_anchor():
    def name(origin, path):
        return origin + path if path == "/77" else path

    job, _ = crawl(BARE, lambda origin, path: (prose(name(origin, path)), []), anchor=name)
    assert kept(job) == {prose(name(origin, path)) for origin in (SITE, BARE) for path in PATHS}


@pytest.mark.parametrize("notice", ["您访问的页面不存在", "您无权访问此页面"])
def test_a_notice_on_one_origin_does_not_stand_in_for_the_page_on_the_other(notice):
    job, _ = crawl(BARE, lambda origin, path: (notice if origin + path == f"{SITE}/77" else prose(path), []))
    assert kept(job) == set(map(prose, PATHS))


def test_a_page_that_one_origin_lacks_is_fetched_from_the_other():
    job, _ = crawl(BARE, lambda origin, path: None if origin == SITE and path > "/8" else (prose(path), []))
    assert kept(job) == set(map(prose, PATHS))


def test_one_notice_at_every_address_makes_no_mirror():
    _, fetched = crawl(BARE, lambda origin, path: (prose("notice"), []), PATHS[:15])
    assert len(set(fetched)) == 31


def test_a_redirect_to_https_is_learned_and_its_exceptions_are_still_fetched():
    def answer(origin, path):
        is_plain = path in ("/90", "/91")
        if origin == SITE:
            return (prose(path), []) if is_plain else SECURE + path
        return {"/90": None, "/91": SITE + path}.get(path, (prose(path), []))

    job, fetched = crawl(SITE, answer)
    assert kept(job) == set(map(prose, PATHS))
    assert sum(url.startswith("http:") for url in fetched) < 25


def test_a_crawl_fetches_a_mirror_once_and_remembers_it_in_its_next_run(web, job):
    pages = {path: on(path) for path in PATHS}
    www, bare = web.serve(pages), web.serve(pages, "uni.test")
    pages["/"] = on("/", PATHS)
    job.crawl(www.url(), bare.url())
    twice = sum(count > 1 for count in Counter(www.paths + bare.paths).values())
    assert len(job.items) == 101 and twice < 40

    later = [f"/later{number}" for number in range(8)]
    pages |= {path: on(path) for path in later} | {"/more": on("more", later)}
    web.log.clear()
    job.crawl(www.url("/more"), bare.url("/more"))
    assert len(job.items) == 9 and len(www.paths + bare.paths) < 18
