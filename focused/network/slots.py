from __future__ import annotations

from scrapy import Request
from scrapy.crawler import Crawler

from focused.policy.sites import Site


def configure_slot(crawler: Crawler, host: str, site: Site) -> None:
    """Give the host's downloader slot its site's policy, which may be looser than the job's."""
    stated = {"delay": site.delay, "concurrency": site.connections, "jitter": None if site.delay is None else 0}
    crawler.engine.downloader.per_slot_settings[host] = {key: value for key, value in stated.items() if value is not None}


def slot_delay(crawler: Crawler, request: Request) -> float | None:
    downloader = crawler.engine.downloader
    slot = downloader.slots.get(downloader.get_slot_key(request))
    return slot.delay if slot else None
