"""Ordinary Scrapy keeps working under the add-on, and its settings are honoured or warned of."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from scrapy.settings import Settings

from focused.addon import configure_topic_spider, leave_out_unused_consoles
from focused.cli import main
from focused.engine.ignored import ignored_settings
from focused.network.subrequests import form_post
from tests.support.bare import crawl
from tests.support.crawl import ONE_BY_ONE, CrawlJob
from tests.support.pages import on
from tests.support.process import environment, scrapy, setting_flags
from tests.support.web import Reply, redirect

ADDONS = {"focused.addon.Addon": 100}
PICTURE = Reply(b"\x89PNG" + bytes(99), headers={"Content-Type": "image/png"})


def test_genspider_shell_and_fetch_work_in_a_starter_project(web, tmp_path):
    away = web.serve({"/": "arrived"}, "away.test")
    site = web.serve({"/": redirect(away.url())})
    hosts = setting_flags({"FOCUSED_HOSTS": web.hosts})
    assert main(["init", str(tmp_path)]) == 0
    scrapy("genspider", "mine", "mine.test", cwd=tmp_path)
    assert scrapy("list", cwd=tmp_path).output.split() == ["mine", "topic"]
    for words in (("fetch",), ("shell", "-c", "response.text")):
        assert scrapy(*words, site.url(), "--nolog", *hosts, cwd=tmp_path).output.strip() == "arrived"


_OFFSITE = """
    def parse(self, response):
        if response.url.endswith("/"):
            away = response.text
            yield {"url": response.url, "status": 200, "file_urls": [f"{away}/file.png"]}
            yield scrapy.Request(f"{away}/allowed", meta={"allow_offsite": True})
            yield scrapy.Request(f"{away}/unfiltered", dont_filter=True)
            yield scrapy.Request(f"{away}/plain")
"""


@pytest.mark.parametrize(
    ("domains", "fetched"), [([], ["/allowed", "/file.png", "/unfiltered"]), (["uni.test"], ["/allowed"])]
)
def test_scrapys_exemptions_lift_the_domain_limit(web, tmp_path, domains, fetched):
    away = web.serve({"/file.png": PICTURE}, "away.test")
    site = web.serve({"/": away.origin})
    files = {"ITEM_PIPELINES": {"scrapy.pipelines.files.FilesPipeline": 1}, "FILES_STORE": "files"}
    crawl(
        tmp_path,
        [site.url()],
        code=_OFFSITE,
        ADDONS=ADDONS,
        FOCUSED_HOSTS=web.hosts,
        FOCUSED_DOMAINS=domains,
        **files,
    )
    assert sorted(away.paths) == fetched


_RUNNERS = {
    "CrawlerRunner": """
install_reactor("twisted.internet.asyncioreactor.AsyncioSelectorReactor")
react(lambda _: CrawlerRunner(settings).crawl("topic", seeds=sys.argv[2]))
""",
    "a running loop": """
async def main():
    await AsyncCrawlerRunner(settings | {"TWISTED_REACTOR_ENABLED": False}).crawl("topic", seeds=sys.argv[2])
asyncio.run(main())
""",
}
_IMPORTS = """
import asyncio, json, sys
from scrapy.crawler import AsyncCrawlerRunner, CrawlerRunner
from scrapy.utils.reactor import install_reactor
from twisted.internet.task import react
settings = json.loads(sys.argv[1])
"""


@pytest.mark.parametrize("runner", _RUNNERS)
def test_a_program_with_its_own_event_loop_can_crawl(web, job, runner):
    job.seeds.write_text(web.serve({"/": on("/", ["/a"]), "/a": on("a")}).url())
    settings = {"ADDONS": ADDONS, "FOCUSED_HOSTS": web.hosts, "JOBDIR": str(job.path)}
    settings |= {"DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": False}
    command = [sys.executable, "-c", _IMPORTS + _RUNNERS[runner], json.dumps(settings), job.seeds]
    done = subprocess.run(
        command, cwd=job.root, env=environment(), capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    assert job.fates() == dict.fromkeys(("/", "/a"), ("done", "kept"))


def test_a_cached_crawl_waits_for_no_delay_and_needs_no_network(web, job, tmp_path):
    pages = {f"/{number}": on(number) for number in range(3)}
    site = web.serve(pages | {"/": on("/", pages)})
    cache = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": tmp_path / "cache"}
    job.crawl(site.url(), **cache)
    (tmp_path / "again").mkdir()
    web.log.clear()
    again = CrawlJob(tmp_path / "again", web).crawl(
        site.url(), DOWNLOAD_DELAY=3600, FOCUSED_HOSTS=None, **cache
    )
    assert set(again.kept) == {"/", *pages} and not web.log


_OWN = """
from scrapy import Request
from scrapy.pipelines.files import FilesPipeline

class Marks:
    def process_request(self, request):
        request.meta["max_retry_times"] = 9

class Logo(FilesPipeline):
    def get_media_requests(self, item, info):
        yield Request(item["url"].rpartition("/")[0] + "/logo.png")
"""


def test_the_topic_spider_honours_scrapys_settings_or_warns(web, job):
    site = web.serve(
        {"/": on("/", ["/moved", "/busy", "/a"]), "/moved": redirect("/b"), "/busy": Reply(status=500)}
        | {"/a": on("a"), "/logo.png": PICTURE}
    )
    (job.root / "own.py").write_text(_OWN)
    job.crawl(
        site.url(),
        import_from=job.root,
        DOWNLOADER_MIDDLEWARES={"own.Marks": 1},
        ITEM_PIPELINES={"own.Logo": 1},
        FILES_STORE=job.root / "files",
        RETRY_ENABLED=False,
        REDIRECT_ENABLED=False,
        REFERER_ENABLED=False,
        DEPTH_PRIORITY=1,
    )
    assert site.paths.count("/busy") == 1 and job.fates()["/b"] == ("refused", "redirects")
    assert not any("referer" in hit.headers for hit in site.hits)
    assert [path.read_bytes() for path in job.root.glob("files/*/*")] == [PICTURE.body]
    for warning in ("DEPTH_PRIORITY has no effect", "The meta key max_retry_times has no effect"):
        assert job.run.output.count(f"WARNING: {warning}") == 1


def test_only_settings_that_the_user_changed_are_warned_of():
    settings = Settings({"DUPEFILTER_CLASS": "mine.Filter", "METAREFRESH_ENABLED": True})
    configure_topic_spider(settings)
    assert [warning.split()[0] for warning in ignored_settings(settings)] == ["DUPEFILTER_CLASS"]


def test_cookies_go_back_unchanged_and_no_password_goes_with_the_referrer(web, job):
    cookies = ["user=访客".encode("gbk"), "name=来宾".encode()]
    library = web.serve({"/": on("library")}, "lib.uni.test")
    site = web.serve({"/a": Reply(on("a", ["/b"]), headers={"Set-Cookie": cookies[1]})})
    site.pages["/"] = Reply(on("/", ["/a"]), headers={"Set-Cookie": cookies[0]})
    site.pages["/b"] = on("b", [site.url("/c").replace("//", "//guest:made-up@")])
    site.pages["/c"] = on("c", [library.url()])
    job.crawl(site.url(), **ONE_BY_ONE)
    assert set(site.hits[2].headers["cookie"].encode("latin-1").split(b"; ")) == set(cookies)
    assert library.hits[0].headers["referer"] == site.url("/c")
    assert (
        b"made-up"
        not in form_post(site.url(), "a=1", False, "http://me:made-up@a.test/", {}).headers.to_string()
    )

    job.command("export", "-O", job.root / "pages.xml")
    assert {each.text for each in ElementTree.parse(job.root / "pages.xml").iter("published")} == {None}


def test_a_console_is_left_out_only_while_it_is_turned_off():
    settings = Settings({"TELNETCONSOLE_ENABLED": True, "REMOTE_CONTROL_ENABLED": False})
    leave_out_unused_consoles(settings)
    named = [*settings["EXTENSIONS_BASE"], *settings["EXTENSIONS"]]  # Scrapy imports every one of them.
    assert "scrapy.extensions.telnet.TelnetConsole" in named
    assert not [path for path in named if "remote_control" in path]
    assert [path for path in Settings()["EXTENSIONS_BASE"] if "remote_control" in path]
