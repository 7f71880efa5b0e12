"""Reads sample pages: the files, folders and addresses that a topic or a command line names."""

from __future__ import annotations

import re
import sys
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import Any

from scrapy import Request, Spider, signals
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.http import Response
from scrapy.settings import Settings

from focused import urls
from focused.addon import configure_downloads
from focused.config.options import Options
from focused.engine.context import Refused
from focused.engine.meta import SAMPLE
from focused.engine.reading import READABLE, body_of, load_reader, read_body, reading_of
from focused.errors import InputError, Unreadable
from focused.extract import read_file
from focused.network.resolver import load_hosts
from focused.records import Body, Page
from focused.text.decode import read_bytes
from focused.topic.samples import sample_files

_MOST_REDIRECTS = 10

_MOST_FILES = 2000


async def fetch_sample(crawler: Crawler, address: str) -> tuple[Response, Page]:
    """robots.txt and FOCUSED_NETWORKS hold, but not the crawl's other limits: the user chose this page."""
    url = urls.resolve(address)
    named = url and urls.host(url)
    try:
        for _ in range(_MOST_REDIRECTS):
            if url is None:
                raise InputError("not a usable address", address)
            request = Request(url, meta={"verbatim_url": True, SAMPLE: named})
            response = await crawler.engine.download_async(request)
            if response.status in READABLE:
                return response, await reading_of(crawler).page(request, response)
            if not (300 <= response.status < 400 and (location := response.headers.get("Location"))):
                raise InputError(f"the sample cannot be fetched: HTTP {response.status}", address)
            url = urls.resolve_location(location, url)
    except InputError:
        raise
    except Exception as error:
        cause = error.refusal if isinstance(error, Refused) else str(error) or type(error).__name__
        verb = "read" if isinstance(error, Unreadable) else "fetched"
        raise InputError(f"the sample cannot be {verb}: {cause}", address) from None
    raise InputError("the sample redirects for ever", address)


def is_address(place: str) -> bool:
    return bool(re.match("(?i)(https?|ftp)://", place))


def read_pages(settings: Settings, places: Sequence[str]) -> list[list[Page]]:
    """The pages of each place. It may start Twisted's reactor, so a process can call it only once."""
    addresses = [place for place in places if is_address(place)]
    pages = {place: _read_path(settings, Path(place)) for place in places if place not in addresses}
    pages |= {address: [page] for address, (page, _) in fetch_pages(settings, addresses).items()}
    return [pages[place] for place in places]


def _read_path(settings: Settings, path: Path) -> list[Page]:
    extra, pages = load_reader(Options.from_settings(settings).extractors).extra, []
    files = list(sample_files(path))
    for file in files[:: len(files) // _MOST_FILES + 1]:
        try:
            pages.append(read_file(file, extra))
        except Unreadable as error:
            if file == path:
                raise InputError(f"cannot be read: {error}", path) from None
            print(f"Skipped {file}: {error}", file=sys.stderr)
    if not pages:
        raise InputError("there is no page here that can be read", path)
    return pages


def read_saved(settings: Settings, path: Path, url: str | None) -> tuple[Page, Body]:
    """Read one file as if it had been fetched from `url`."""
    if path.is_dir():
        raise InputError("expected one file or address, not a folder", path)
    options, body = Options.from_settings(settings), Body(url or path.resolve().as_uri(), read_bytes(path))
    try:
        return read_body(load_reader(options.extractors), body, options.sites), body
    except Unreadable as error:
        raise InputError(f"cannot be read: {error}", path) from None


def fetch_pages(settings: Settings, addresses: Sequence[str]) -> dict[str, tuple[Page, Body]]:
    """It starts Twisted's reactor, unless there is nothing to fetch."""
    if not addresses:
        return {}
    pages: dict[str, Page] = {}
    bodies: dict[str, Body] = {}
    errors: list[InputError] = []

    def received(response: Response) -> None:
        bodies[response.url] = body_of(response)

    class Fetcher(Spider):
        name = "samples"

        async def start(self) -> AsyncIterator[Any]:
            self.crawler.signals.connect(received, signals.response_received)
            try:
                for address in addresses:
                    _, pages[address] = await fetch_sample(self.crawler, address)
            except InputError as error:
                errors.append(error)
            return
            yield  # Scrapy requires a generator.

    load_hosts(Options.from_settings(settings).hosts)
    settings = settings.copy()
    configure_downloads(settings)
    settings.setdict({"FOCUSED_TOPIC": None, "FOCUSED_WORDS": None, "JOBDIR": None, "FEEDS": {}}, "cmdline")
    process = AsyncCrawlerProcess(settings)
    crawling = process.crawl(Fetcher)
    process.start()
    if crawling.done() and isinstance(refused := crawling.exception(), InputError):
        raise refused  # by a component as it started, such as a login without its password
    if errors or pages.keys() != set(addresses):
        raise errors[0] if errors else InputError("the pages were not fetched")
    return {address: (page, bodies[page.url]) for address, page in pages.items()}
