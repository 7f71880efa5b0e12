"""Reads the files, folders and addresses that are named on a command line."""

from __future__ import annotations

import re
import sys
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from focused.addon import configure_downloads
from focused.errors import InputError, Unreadable

if TYPE_CHECKING:
    from focused.records import Page

_MOST_FILES = 2000


def read_pages(settings: Settings, places: Sequence[str]) -> list[list[Page]]:
    """The pages of each place. It may start Twisted's reactor, so a process can call it only once."""
    addresses = [place for place in places if re.match("(?i)(https?|ftp)://", place)]
    pages = {place: _read_path(settings, Path(place)) for place in places if place not in addresses}
    pages |= {address: [page] for address, page in _fetch(settings, addresses).items()}
    return [pages[place] for place in places]


def _read_path(settings: Settings, path: Path) -> list[Page]:
    from focused.extract import read_file
    from focused.job.options import Options
    from focused.reading import load_reader
    from focused.topic.samples import sample_files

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


def _fetch(settings: Settings, addresses: list[str]) -> dict[str, Page]:
    if not addresses:
        return {}
    from focused.job.options import Options
    from focused.network.resolver import load_hosts
    from focused.spiders.samples import fetch_sample

    pages: dict[str, Page] = {}
    errors: list[InputError] = []

    class Fetcher(Spider):
        name = "samples"
        manages_seeds = True

        async def start(self) -> AsyncIterator[Any]:
            try:
                for address in addresses:
                    pages[address] = await fetch_sample(self.crawler, address)
            except InputError as error:
                errors.append(error)
            yield None

    load_hosts(Options.from_settings(settings).hosts)
    settings = settings.copy()
    configure_downloads(settings)
    settings.setdict({"FOCUSED_TOPIC": None, "FOCUSED_WORDS": None, "JOBDIR": None, "FEEDS": {}}, "cmdline")
    process = AsyncCrawlerProcess(settings)
    process.crawl(Fetcher)
    process.start()
    if errors or pages.keys() != set(addresses):
        raise errors[0] if errors else InputError("the pages were not fetched")
    return pages
