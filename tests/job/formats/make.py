"""Generates a half-finished job of the current format: python -m tests.job.formats.make

Run it once for each new format. The archive of a released format is never made again.
"""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from focused.store.schema import FORMAT
from tests.support.crawl import FAST, ONE_BY_ONE
from tests.support.pages import TOPIC, off, on
from tests.support.process import scrapy, setting_flags
from tests.support.web import Web, redirect

SITE = "http://www.uni.test"
ARTICLES = [f"/news/{number}" for number in range(12)]
PAGES = {path: on(path) for path in ARTICLES} | {
    "/": off("/", ["/old", "/canteen", "/missing", "http://elsewhere.test/"]),
    "/old": redirect(f"{SITE}/news/", 301),
    "/canteen": off("canteen"),
    "/news/": off("news", [*ARTICLES, "/news/copy"]),
    "/news/copy": on(ARTICLES[0]),
}


def serve(web):
    """As a proxy, so that the job's addresses hold no port."""
    return web.serve({SITE + path: page for path, page in PAGES.items()}, "proxy.test")


def crawl(folder, proxy, *words, **settings):
    settings |= FAST | ONE_BY_ONE | {"JOBDIR": "job", "FOCUSED_PROXY": f"http://127.0.0.1:{proxy.port}"}
    run = scrapy("crawl", "topic", "-a", "seeds=seeds.txt", *words, *setting_flags(settings), cwd=folder)
    assert run.code == 0 and "Traceback" not in run.output, run.output


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, closing(Web()) as web:
        Path(folder, "seeds.txt").write_text(f"{SITE}/\n", encoding="utf-8")
        Path(folder, "seeds.toml").write_text(TOPIC, encoding="utf-8")
        crawl(folder, serve(web), FOCUSED_MAX_PAGES=10)
        assert scrapy("checkpoint", "job", cwd=folder).code == 0
        shutil.make_archive(str(Path(__file__).with_name(f"format-{FORMAT}")), "zip", folder)
