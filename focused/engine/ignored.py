"""Scrapy's settings and meta keys that have no effect, because the suite replaces what reads them."""

from __future__ import annotations

from collections.abc import Iterator

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, default_settings

from focused.engine.context import per_crawler, warn

_NOT_THE_USERS = (SETTINGS_PRIORITIES["default"], SETTINGS_PRIORITIES["addon"])
_SETTINGS = {
    "the job's frontier orders the links and fetches each once": (
        "SCHEDULER_DEBUG",
        "SCHEDULER_DISK_QUEUE",
        "SCHEDULER_MEMORY_QUEUE",
        "SCHEDULER_PRIORITY_QUEUE",
        "SCHEDULER_START_DISK_QUEUE",
        "SCHEDULER_START_MEMORY_QUEUE",
        "DUPEFILTER_CLASS",
        "DUPEFILTER_DEBUG",
        "DEPTH_PRIORITY",
        "DEPTH_STATS_VERBOSE",
        "REDIRECT_PRIORITY_ADJUST",
        "RETRY_PRIORITY_ADJUST",
    ),
    "the job retries every fault of the network": ("RETRY_EXCEPTIONS", "RETRY_GIVE_UP_LOG_LEVEL"),
    "an answer with an error status is recorded, and not read": (
        "HTTPERROR_ALLOW_ALL",
        "HTTPERROR_ALLOWED_CODES",
    ),
    "a refresh counts as a redirect": (
        "METAREFRESH_ENABLED",
        "METAREFRESH_IGNORE_TAGS",
        "METAREFRESH_MAXDELAY",
    ),
    "redirects are followed for pages only": ("MEDIA_ALLOW_REDIRECTS",),
    "robots.txt is read by focused's own parser": ("ROBOTSTXT_PARSER",),
    "focused has its own download handlers": (
        "DNS_RESOLVER",
        "TWISTED_DNS_RESOLVER",
        "DOWNLOADER_CLIENTCONTEXTFACTORY",
        "DOWNLOADER_CLIENT_TLS_METHOD",
        "DOWNLOADER_CLIENT_TLS_VERBOSE_LOGGING",
        "DOWNLOAD_WARNSIZE",
        "FTP_PASSIVE_MODE",
    ),
}
_META_KEYS = frozenset(
    {
        "bindaddress",
        "dont_redirect",
        "dont_retry",
        "download_warnsize",
        "ftp_local_filename",
        "ftp_passive",
        "handle_httpstatus_all",
        "handle_httpstatus_list",
        "max_retry_times",
        "priority_adjust",
        "referrer_policy",
    }
)


def ignored_settings(settings: BaseSettings) -> Iterator[str]:
    """A warning for each one that the user has changed."""
    for reason, names in _SETTINGS.items():
        for name in names:
            is_stated = (settings.getpriority(name) or 0) not in _NOT_THE_USERS
            if is_stated and settings[name] != getattr(default_settings, name, False):
                yield f"{name} has no effect on the topic spider: {reason}."


def warn_of_meta(crawler: Crawler, request: Request) -> None:
    """Once for each key that somebody's middleware has put on a request of the topic spider."""
    if found := _META_KEYS.intersection(request.meta):
        for key in sorted(found - _warned(crawler)):
            warn(crawler, f"The meta key {key} has no effect on the topic spider.")
        _warned(crawler).update(found)


@per_crawler
def _warned(crawler: Crawler) -> set[str]:
    return set()
