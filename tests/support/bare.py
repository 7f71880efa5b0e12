"""Somebody else's Scrapy project: a plain spider on the stock scheduler, with the settings it is given."""

import json
import select
import socket
from contextlib import contextmanager
from dataclasses import dataclass

import pytest

from tests.support.process import read_items, scrapy

SPIDER = """
import json
from pathlib import Path

import scrapy

from focused.network.faults import fault_of

PLAN = json.loads(Path("plan.json").read_text())


class Bare(scrapy.Spider):
    name = "bare"
    custom_settings = PLAN["settings"]

    async def start(self):
        for seed in PLAN["seeds"]:
            arguments = {"url": seed} if isinstance(seed, str) else seed
            yield scrapy.Request(**arguments, errback=self.failed, dont_filter=True)

    def parse(self, response):
        yield {
            "url": response.url,
            "status": response.status,
            "size": len(response.body),
            "body": response.body[:100_000].decode("latin-1"),
            "headers": {name.decode(): [value.decode("latin-1") for value in values]
                        for name, values in response.headers.items()},
            "address": str(response.ip_address),
            "protocol": response.protocol,
            "latency": response.meta.get("download_latency"),
            "flags": response.flags,
        }
        if isinstance(response, scrapy.http.HtmlResponse):
            for href in response.css("a::attr(href)").getall():
                yield response.follow(href, errback=self.failed)

    def failed(self, failure):
        refusal = getattr(failure.value, "refusal", None)
        yield {
            "url": failure.request.url,
            "error": failure.type.__name__,
            "message": str(failure.value),
            "rule": refusal and refusal.rule,
            "fault": fault_of(failure.value),
        }

    def closed(self, reason):
        Path("stats.json").write_text(json.dumps(self.crawler.stats.get_stats(), default=str))
"""

_MIDDLEWARES = {
    "depth": ("DepthLimitMiddleware", 40),
    "domain": ("DomainLimitMiddleware", 50),
    "pattern": ("PatternLimitMiddleware", 60),
    "address": ("AddressLimitMiddleware", 70),
    "robots": ("RobotsMiddleware", 100),
    "compression": ("LenientCompressionMiddleware", 590),
}
_REPLACED = {
    "robots": "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware",
    "compression": "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware",
}

HANDLERS = {
    "http": "focused.network.http.HttpHandler",
    "https": "focused.network.http.HttpHandler",
    "ftp": "focused.network.ftp.FtpHandler",
}


def middlewares(*names):
    """The value for DOWNLOADER_MIDDLEWARES that turns these on."""
    chosen = {name: _MIDDLEWARES[name] for name in names}
    ours = {f"focused.downloadermiddlewares.{name}.{cls}": order for name, (cls, order) in chosen.items()}
    return ours | {_REPLACED[name]: None for name in names if name in _REPLACED}


@contextmanager
def forbidden(port=0):
    """Listens on a second loopback address, gives the port, and fails if anybody connects."""
    try:
        listener = socket.create_server(("127.0.0.2", port))
    except OSError:
        pytest.skip("this system has only one loopback address")
    with listener:
        yield listener.getsockname()[1]
        assert not select.select([listener], [], [], 0)[0], "the forbidden address was connected to"


@dataclass
class Crawl:
    items: list
    stats: dict
    output: str

    @property
    def pages(self):
        return {item["url"]: item for item in self.items if "status" in item}

    @property
    def failures(self):
        return {item["url"]: item for item in self.items if "error" in item}

    @property
    def rules(self):
        """The rule that refused each address."""
        return {url: item["rule"] for url, item in self.failures.items() if item["rule"]}

    def body(self, url):
        assert url in self.pages, self.failures.get(url)
        return self.pages[url]["body"].encode("latin-1")


def crawl(folder, seeds, *, code="", env=None, **settings):
    """Each seed is an address or the arguments of a Request. `code` follows the spider in its module."""
    defaults = {"TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False, "LOG_LEVEL": "INFO"}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "bare_spider.py").write_text(SPIDER + code, encoding="utf-8")
    (folder / "plan.json").write_text(json.dumps({"seeds": seeds, "settings": defaults | settings}))
    # These two are read before the spider is.
    early = [
        f"-s{name}={settings[name]}"
        for name in ("ASYNCIO_EVENT_LOOP", "TWISTED_DNS_RESOLVER")
        if name in settings
    ]
    run = scrapy("runspider", "bare_spider.py", "-O", "items.jsonl", *early, cwd=folder, env=env, limit=90)
    assert run.code == 0 and (folder / "stats.json").exists(), run.output
    stats = json.loads((folder / "stats.json").read_text())
    return Crawl(read_items(folder / "items.jsonl"), stats, run.output)
