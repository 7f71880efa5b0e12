"""focused.crawl and focused.open_job."""

import asyncio
import signal
import subprocess
import sys

import pytest

import focused
from tests.support.crawl import FAST
from tests.support.pages import off, on
from tests.support.process import environment
from tests.support.waiting import PATIENCE, wait_for


@pytest.fixture(autouse=True)
def outside_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SCRAPY_SETTINGS_MODULE", raising=False)
    monkeypatch.setenv("PYTHONPATH", environment()["PYTHONPATH"])


def test_a_script_crawls_reads_and_crawls_again_inside_a_running_loop(web):
    site = web.serve({"/": off("/", ["/a", "/b"]), "/a": on("a"), "/b": off("b")})
    given = {"words": {"招生": 3, "录取": 2}, "settings": FAST | {"FOCUSED_HOSTS": web.hosts}}
    job = focused.crawl([site.url()], **given)
    assert (
        [item["url"] for item in job.items()] == [site.url("/a")] == [hit.url for hit in job.search("招生")]
    )
    assert job.explain(site.url("/b")).rule == "off-topic" and "Kept." in str(job.explain(site.url("/a")))
    with pytest.raises(focused.InputError, match="no page"):
        job.explain("other.test")

    async def cell():
        return focused.crawl(iter([site.url()]), recrawl="all", **given)

    site.pages["/b"] = on("b")
    assert asyncio.run(cell()).path == job.path
    assert len(list(focused.open_job(job.path).items())) == 2 == len(list(job.changes(since="1d")))
    assert [(each["url"], each["change"]) for each in job.changes()] == [(site.url("/b"), "new")]


def test_bad_input_is_raised_with_its_cause():
    with pytest.raises(focused.InputError, match="seeds, line 2: 'mailto"):
        focused.crawl(["http://a.test/", "mailto:x"], words=["招生"])
    with pytest.raises(focused.InputError, match="a module of its own"):
        focused.crawl(["http://a.test/"], settings={"FOCUSED_SCORER": lambda page, relevance: 1})
    with pytest.raises(focused.InputError, match="no job here"):
        focused.open_job("nowhere")


def test_an_interrupt_stops_the_crawl_and_frees_its_job(web, job):
    site = web.serve(lambda hit: on(hit.path, [f"/{len(web.log)}"]))
    settings = {"DOWNLOAD_DELAY": 0.1, "FOCUSED_HOSTS": web.hosts}
    # A shell's background jobs inherit an ignored SIGINT.
    code = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    code += f"import focused; focused.crawl([{site.url()!r}], ['招生'], job='job', settings={settings})"
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE, text=True) as script:
        try:
            wait_for(lambda: len(site.hits) > 1)
        finally:
            script.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in script.communicate(timeout=PATIENCE)[1]
    assert job.folder.state()["state"] == "stopped" and not job.folder.running


def test_importing_the_package_loads_nothing_else():
    code = "import sys, focused; print(*(m for m in sys.modules if m.startswith(('focused', 'scrapy'))))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["focused"]
