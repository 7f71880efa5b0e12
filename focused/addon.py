"""Wires the suite into a Scrapy project. A project's own settings override everything set here."""

from __future__ import annotations

import sys
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from focused import __version__

SCHEDULER = "focused.scheduler.Scheduler"

_SPIDERS = "focused.spiders"
_STOCK = "scrapy.downloadermiddlewares"
_OURS = "focused.downloadermiddlewares"

# For every spider of the project.
SUITE: dict[str, dict[str, Any]] = {
    "DOWNLOADER_MIDDLEWARES": {
        f"{_OURS}.proxy.ProxyMiddleware": 30,
        f"{_OURS}.depth.DepthLimitMiddleware": 40,
        f"{_OURS}.domain.DomainLimitMiddleware": 45,
        f"{_OURS}.pattern.PatternLimitMiddleware": 55,
        f"{_OURS}.address.AddressLimitMiddleware": 60,
        f"{_STOCK}.robotstxt.RobotsTxtMiddleware": None,
        f"{_OURS}.robots.RobotsMiddleware": 100,
        f"{_OURS}.language.LanguageLimitMiddleware": 110,
        f"{_OURS}.region.RegionLimitMiddleware": 115,
        f"{_OURS}.render.RenderMiddleware": 120,
        f"{_OURS}.mobile.MobileMiddleware": 390,
        f"{_STOCK}.httpcompression.HttpCompressionMiddleware": None,
        f"{_OURS}.compression.LenientCompressionMiddleware": 590,
        f"{_OURS}.proxy.ProxyFaultMiddleware": 760,
        f"{_OURS}.address.UnknownHostMiddleware": 910,  # after the HTTP cache
    },
    "SPIDER_MIDDLEWARES": {
        "focused.spidermiddlewares.priority.LinkPriorityMiddleware": 540,
        "focused.spidermiddlewares.relevance.RelevanceMiddleware": 550,
    },
}

ADDED_FORMATS = {
    "parquet": "focused.export.parquet.ParquetExporter",
    "atom": "focused.export.atom.AtomExporter",
}

# For the topic spider, whose frontier does the work of the components that are turned off.
TOPIC_COMPONENTS: dict[str, dict[str, Any]] = {
    "DOWNLOADER_MIDDLEWARES": {
        f"{_OURS}.replay.ReplayMiddleware": 10,
        f"{_OURS}.server.ServerMiddleware": 65,
        f"{_OURS}.pictures.PictureMiddleware": 130,
        f"{_OURS}.scripts.ScriptsMiddleware": 140,  # It reads answers before rendering does.
        f"{_OURS}.search.SubmissionMiddleware": 150,
        f"{_OURS}.login.LoginMiddleware": 560,  # It reads answers, so they must be unpacked first.
    }
    | dict.fromkeys(
        f"{_STOCK}.{name}"
        for name in (
            "offsite.OffsiteMiddleware",
            "retry.RetryMiddleware",
            "redirect.RedirectMiddleware",
            "redirect.MetaRefreshMiddleware",
        )
    ),
    "SPIDER_MIDDLEWARES": {
        "focused.spidermiddlewares.deltafetch.DeltaFetchMiddleware": 90,
        "focused.spidermiddlewares.commit.CommitMiddleware": 100,
        "focused.spidermiddlewares.search.SearchFormMiddleware": 548,  # Its links are to be ranked.
        "focused.spidermiddlewares.ocr.OcrMiddleware": 560,
        "focused.spidermiddlewares.lists.ListMiddleware": 570,
    }
    | dict.fromkeys(
        f"scrapy.spidermiddlewares.{name}"
        for name in (
            "start.StartSpiderMiddleware",
            "httperror.HttpErrorMiddleware",
            "referer.RefererMiddleware",
            "urllength.UrlLengthMiddleware",
            "depth.DepthMiddleware",
            "metacopy.MetaCopyDetectionMiddleware",
        )
    ),
    "EXTENSIONS": {
        "focused.extensions.delays.StatedDelays": 10,  # after AutoThrottle
        "focused.extensions.progress.Progress": 500,
        "focused.extensions.records.Records": 510,  # after Progress, which notes how the run ended
        "focused.extensions.watchdog.Watchdog": 480,
        "focused.extensions.notify.Notify": 495,  # before Progress, whose summary repeats its failures
        "focused.extensions.indexing.Indexing": 490,
        "scrapy.extensions.logstats.LogStats": None,
        "scrapy.extensions.spiderstate.SpiderState": None,
    },
    "DOWNLOAD_HANDLERS": {
        "http": "focused.network.http.HttpHandler",
        "https": "focused.network.http.HttpHandler",
        "ftp": "focused.network.ftp.FtpHandler",
    },
    "FEED_EXPORTERS": {"csv": "focused.items.SpreadsheetExporter", "xml": "focused.items.XmlExporter"}
    | ADDED_FORMATS,
}

TOPIC_DEFAULTS: dict[str, Any] = {
    "USER_AGENT": f"Mozilla/5.0 (compatible; focused/{__version__})",
    "DEFAULT_REQUEST_HEADERS": {
        "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
        "Accept-Language": "zh-CN,zh;q=0.9,en;q=0.8",
    },
    "ROBOTSTXT_OBEY": True,
    "CONCURRENT_REQUESTS": 32,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 2,
    "DOWNLOAD_DELAY": 1.0,
    "DOWNLOAD_DELAY_JITTER": 0,  # It would keep a leased link waiting, while better ones are found.
    "AUTOTHROTTLE_ENABLED": True,
    "AUTOTHROTTLE_START_DELAY": 1.0,
    "AUTOTHROTTLE_MAX_DELAY": 30.0,
    "DOWNLOAD_TIMEOUT": 30,
    "DNS_TIMEOUT": 15,
    "DOWNLOAD_MAXSIZE": 64 * 1024**2,
    "DOWNLOAD_WARNSIZE": 0,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "RETRY_TIMES": 3,
    # From the cache, a passing fault would answer every retry, and a 304 a job that lacks the page.
    "HTTPCACHE_IGNORE_HTTP_CODES": [304, 408, 429, 500, 502, 503, 504, 522, 524],
    "FEED_EXPORT_ENCODING": "utf-8",
    # Scrapy starts this many tasks for every response, and a page gives one item.
    "CONCURRENT_ITEMS": 1,
    # Past Scrapy's 5 MB, nothing would be fetched while one large file is being read.
    "SCRAPER_SLOT_MAX_ACTIVE_SIZE": 128 * 1024**2,
    # Both would run any Python that they are sent.
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
}

_CONSOLES = {
    "TELNETCONSOLE_ENABLED": "scrapy.extensions.telnet.TelnetConsole",
    "REMOTE_CONTROL_ENABLED": "scrapy.extensions.remote_control.RemoteControl",
}


class Addon:
    """`ADDONS = {"focused.addon.Addon": 100}` gives a project the topic spider, and its spiders the suite."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls()

    @classmethod
    def update_pre_crawler_settings(cls, settings: BaseSettings) -> None:
        if _SPIDERS not in (modules := settings.getlist("SPIDER_MODULES")):
            settings.set("SPIDER_MODULES", [*modules, _SPIDERS], settings.getpriority("SPIDER_MODULES") or 0)

    def update_settings(self, settings: BaseSettings) -> None:
        _add(settings, SUITE)


def configure_downloads(settings: BaseSettings) -> None:
    """Fetch as the topic spider does."""
    from focused.engine.internals import use_packaged_suffix_list  # not for every command of a project

    use_packaged_suffix_list()
    _add(settings, {name: table for name, table in TOPIC_COMPONENTS.items() if name.startswith("DOWNLOAD")})
    _add(settings, SUITE)
    settings.setdict(TOPIC_DEFAULTS, "addon")


def configure_topic_spider(settings: BaseSettings) -> None:
    configure_downloads(settings)
    _add(settings, TOPIC_COMPONENTS)
    settings.set("SCHEDULER", SCHEDULER, "spider")


def leave_out_unused_consoles(settings: BaseSettings) -> None:
    """Scrapy would import each, with a whole web server, only to find that it is turned off."""
    for name, extension in _CONSOLES.items():
        if not settings.getbool(name):
            settings["EXTENSIONS_BASE"].pop(extension, None)  # Set to None in EXTENSIONS, it is imported too.


def on_terminal(settings: BaseSettings) -> bool:
    """Whether a person is watching, who is shown progress in place of the log."""
    return sys.stderr.isatty() and settings.getbool("LOG_ENABLED")


def _add(settings: BaseSettings, tables: dict[str, dict[str, Any]]) -> None:
    for name, table in tables.items():
        # Without a reactor, Scrapy gives its own handlers the priority of a project's.
        priority = "project" if name == "DOWNLOAD_HANDLERS" else "addon"
        for key, value in table.items():
            if key not in settings[name]:
                settings[name].set(key, value, priority)
