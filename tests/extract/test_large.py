import asyncio
import gzip
import time
from functools import partial

import psutil

from focused.errors import Unreadable
from focused.extract import Reader, limits
from focused.extract.large import LargeBodies, is_large
from focused.records import Body
from tests.support.pages import TOPIC, on

PADDING = f"<!--{' ' * 1024**2}-->"


def test_a_body_is_large_by_its_size_its_tags_or_what_it_unpacks_to():
    ordinary = on("a", ["/b"] * 500).encode()
    assert not is_large(ordinary) and not is_large(gzip.compress(ordinary))
    assert is_large(b"<a href=1>a</a>" * 11_000)
    assert is_large(PADDING.encode()) and is_large(gzip.compress(PADDING.encode()))


def test_it_is_read_as_it_would_be_here_by_a_process_that_ends_with_it():
    good = Body("http://uni.test/", on("a", ["/b", "/c"]).encode())
    deep = Body("http://uni.test/", b"<html>" + b"<div>" * (limits.MAX_NESTING + 3000))
    before = psutil.Process().children()

    async def read():
        large = LargeBodies()
        reads = [large.read(partial(Reader().read, body)) for body in (deep, good)]
        return await asyncio.gather(*reads, return_exceptions=True)

    refusal, page = asyncio.run(read())
    assert isinstance(refusal, Unreadable) and "nesting" in str(refusal)
    assert page == Reader().read(good) and page._link_keys == Reader().read(good).link_keys
    assert psutil.Process().children() == before


def test_closing_cancels_the_body_being_read_and_those_that_wait():
    async def read():
        large = LargeBodies()
        reads = [asyncio.ensure_future(large.read(partial(time.sleep, 600))) for _ in range(2)]
        await asyncio.sleep(0)
        large.close()
        await asyncio.wait(reads)
        return [each.cancelled() for each in reads]

    assert asyncio.run(read()) == [True, True]


def test_a_crawl_reads_a_large_page_by_its_sites_rules(web, job):
    site = web.serve({"/": on("a", ["/b"], extra=f"{PADDING}<b id=room>301</b>"), "/b": on("b")})
    job.crawl(
        site.url(), topic='[sites."uni.test"]\nfields.room = { css = "#room", type = "integer" }\n' + TOPIC
    )
    assert {path: item["fields"] for path, item in job.kept.items()} == {
        "/": {"room": 301},
        "/b": {"room": None},
    }
