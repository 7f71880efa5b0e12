import asyncio
import os
import subprocess
import sys

import psutil
import pytest

from focused.errors import Unreadable
from focused.extract import Reader, limits
from focused.extract.workload import HtmlWorker, Workload
from focused.records import Body
from focused.text import duplicates
from tests.support.pages import on
from tests.support.waiting import PATIENCE, wait_for

BODIES = [
    Body(f"http://uni.test/{number}", on(number, [f"/{number}/{n}" for n in range(number)]).encode("gbk"))
    for number in range(40)
] + [Body("http://uni.test/long", ("<p>研究生招生简章已经公布。</p>" * 40_000).encode())]
TOO_DEEP = Body("http://uni.test/deep", b"<html>" + b"<div>" * (limits.MAX_NESTING + 3000))


def workers():
    return [
        child for child in psutil.Process().children() if "extract.html_worker" in " ".join(child.cmdline())
    ]


async def started():
    worker = HtmlWorker()
    async with asyncio.timeout(PATIENCE):
        while not (worker.ready or worker.ended):
            await asyncio.sleep(0.01)
    return worker


def test_pages_come_back_as_if_read_here_and_with_their_prints():
    async def read():
        worker = await started()
        try:
            return await asyncio.gather(*map(worker.read, [TOO_DEEP, *BODIES]))
        finally:
            worker.close()

    refused, *pages = asyncio.run(read())
    here = [Reader().read(body) for body in BODIES]
    assert refused is None and pages == here
    assert pages[5].links[0].via is here[5].links[0].via
    assert [page._prints for page in pages] == list(map(duplicates.prints, here))
    assert all(page._needs_no_scripts for page in pages)
    assert not workers()


@pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="there is no second core to use")
def test_steady_reading_starts_one_and_its_death_loses_no_page():
    async def read():
        workload = Workload()
        try:
            await workload.read(BODIES[0])
            assert not workers()
            async with asyncio.timeout(PATIENCE):
                while not (workload._worker and workload._worker.ready):
                    await workload.read(BODIES[-2])
                    await asyncio.sleep(0)
            with pytest.raises(Unreadable, match="nesting"):
                await workload.read(TOO_DEEP)
            (process,) = workers()
            process.suspend()
            reads = asyncio.gather(*map(workload.read, BODIES))
            await asyncio.sleep(0.05)
            process.kill()
            return await reads
        finally:
            workload.close()

    assert asyncio.run(read()) == [Reader().read(body) for body in BODIES]
    assert not workers()


def test_a_worker_that_stops_answering_is_given_up(monkeypatch):
    monkeypatch.setattr("focused.extract.workload._CHECK_SECONDS", 0.2)
    monkeypatch.setattr("focused.extract.workload._FEWEST_PAGES", 0)

    async def read():
        worker = await started()
        workers()[0].suspend()
        return await asyncio.wait_for(worker.read(BODIES[0]), PATIENCE)

    assert asyncio.run(read()) is None and not workers()


@pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="there is no second core to use")
def test_a_worker_with_little_to_do_ends_and_may_start_again(monkeypatch):
    monkeypatch.setattr("focused.extract.workload._MOST_FAILURES", 1)
    monkeypatch.setattr("focused.extract.workload._CHECK_SECONDS", 0.2)

    async def read():
        workload = Workload()
        try:
            async with asyncio.timeout(PATIENCE):
                for _ in range(2):
                    while not workers():
                        await workload.read(BODIES[-2])
                    while workers():
                        await asyncio.sleep(0.05)
        finally:
            workload.close()

    asyncio.run(read())


def test_bodies_sent_before_its_death_is_noticed_are_left_to_the_caller():
    async def read():
        worker = await started()
        (process,) = workers()
        process.kill()
        wait_for(lambda: process.status() == psutil.STATUS_ZOMBIE)
        reads = []
        async with asyncio.timeout(PATIENCE):
            while worker.ready:
                reads.append(worker.read(BODIES[0]))
                await asyncio.sleep(0)
        return await asyncio.gather(*reads)

    assert set(pytest.importorskip("uvloop").run(read())) == {None}


def test_the_worker_imports_nothing_heavy():
    script = (
        "import sys; from focused.extract import html_worker as it; from focused.records import Body\n"
        "body = Body('http://uni.test/', sys.stdin.buffer.read()); page = it.read_html(body)\n"
        "it.needs.screen(page, body.data); it.pack(page); print(*sys.modules)"
    )
    markup = on("a", extra='<script src="//cdn.uni.test/menu.js"></script>').encode()
    loaded = subprocess.run([sys.executable, "-c", script], input=markup, capture_output=True, check=True)
    heavy = {"scrapy", "twisted", "asyncio", "numpy", "lxml", "opencc", "tldextract", "_hashlib"}
    assert not heavy & set(loaded.stdout.decode().split())
