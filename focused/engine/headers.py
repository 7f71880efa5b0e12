"""Adds to a page what depends on its response's headers, and on the crawler's names."""

from __future__ import annotations

from dataclasses import replace

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from focused import urls
from focused.engine.context import options_of, robot_names
from focused.extract.html.head import read_refresh
from focused.records import Link, Page, Via
from focused.scope.robots_tags import NOARCHIVE, NOFOLLOW, NOINDEX, directives


def with_robots_tags(crawler: Crawler, request: Request, response: Response, page: Page) -> Page:
    lines = [value.decode("latin-1") for value in response.headers.getlist(b"X-Robots-Tag")]
    if not (lines or page.robots_tags):
        return page
    if not options_of(crawler).sites.policy(urls.host(page.url)).robots_tags:
        return replace(page, nofollow=False) if page.nofollow else page
    asked = directives([*lines, *page.robots_tags.split("\n")], robot_names(crawler, request))
    if not asked:
        return page  # not a copy, which would lose what the reading process has worked out
    nofollow = page.nofollow or NOFOLLOW in asked
    return replace(page, nofollow=nofollow, noindex=NOINDEX in asked, noarchive=NOARCHIVE in asked)


def with_refresh(response: Response, page: Page) -> Page:
    """As with the tag, a slow refresh is a move only from a page that has nothing else."""
    if not (header := response.headers.get(b"Refresh")):
        return page
    href, is_prompt = read_refresh(header.decode("latin-1"))
    target = urls.resolve_location(href.encode("latin-1"), page.url) if href else None
    if not target or (page.links and not is_prompt):
        return page
    return replace(page, links=(*page.links, Link(target, via=Via.REDIRECT)))
