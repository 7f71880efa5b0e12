"""Loads a crawl's regions and its address file, once, and only if it has them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scrapy.crawler import Crawler

from focused.engine.context import bad_value, options_of, per_crawler

if TYPE_CHECKING:
    from focused.regions.locations import Locations
    from focused.regions.membership import Regions


@per_crawler
def regions_of(crawler: Crawler) -> Regions:
    from focused.regions.membership import Regions

    try:
        return Regions(options_of(crawler).regions)
    except ValueError as error:
        raise bad_value(crawler, ("settings", "FOCUSED_REGIONS"), error) from None


@per_crawler
def locations_of(crawler: Crawler) -> Locations | None:
    if not (path := options_of(crawler).region_addresses):
        return None
    from focused.regions.locations import Locations

    return Locations(path, regions_of(crawler))
