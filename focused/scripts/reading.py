"""Connects the reading of scripted pages to the crawl's sandbox, HTML reader and downloader."""

from __future__ import annotations

import logging
import re
import time
from dataclasses import dataclass, field, replace

from scrapy.crawler import Crawler

from focused import urls
from focused.engine.reading import reading_of
from focused.errors import Unreadable
from focused.extract.sandbox import Sandbox
from focused.extract.scripted import labels, needs
from focused.extract.scripted.needs import Need, Signs
from focused.frontier.health import Fault
from focused.job.job import Job
from focused.job.lists import Trouble
from focused.records import Body, Page, Via
from focused.scripts import turns
from focused.scripts.completion import complete_data, complete_page, trouble_by_signs
from focused.scripts.downloads import MOST_DATA_BYTES, Downloads
from focused.scripts.engine import Engine, Outcome, Task
from focused.scripts.tools import Findings, Turn
from focused.store.links import Entry

logger = logging.getLogger(__name__)

_SECONDS = 30  # wall-clock time, in case the engine's own limits fail to end a run
_MEGABYTES = 512
_MENUS_KEPT = 10_000
_DATA_START = re.compile(rb"\s*(?:\xef\xbb\xbf)?\s*(?:[\[{]|[\w$.]{1,80}\(\s*[\[{]|<\?xml|<datastore)")
_NO_DATA = Fault("status", "an error came in place of the list's data")
_DATA_TYPES = ("text/html", "text/plain", "application/json")


@dataclass
class Scripted:
    """Implements `Tools` for one page, and collects the result."""

    reader: ScriptReader
    entry: Entry
    findings: Findings | None = None
    fetched: list[str] = field(default_factory=list)
    data: list[str] = field(default_factory=list)  # of those, what is no script
    cause: str = ""  # why a script file or data could not be fetched
    fault: Fault | None = None

    async def read(self, body: Body) -> Page:
        return await self.reader.reading.read(body)

    async def run(self, task: Task) -> Outcome:
        return await self.reader.run(task)

    async def fetch(self, url: str, is_script: bool) -> str | None:
        if self.fault:  # The site may be rate-limiting, so fetch no more.
            return None
        visit = self.reader.job.store.visits.get(self.entry.key) if self.entry.visited else None
        part = await self.reader.downloads.get(url, is_script, self.entry, visit.checked if visit else 0.0)
        self.fetched.append(url)
        if not is_script:
            self.data.append(url)
        self.fault = part.fault
        self.cause = part.cause if part.cause and not is_script else self.cause or part.cause
        return part.text

    def is_at_hand(self, url: str) -> bool:
        return self.reader.downloads.is_at_hand(url)


class ScriptReader:
    def __init__(self, crawler: Crawler, job: Job) -> None:
        self.job, self.reading, self.downloads = job, reading_of(crawler), Downloads(crawler, job)
        self._stats = crawler.stats
        self._sandbox: Sandbox[Task, Outcome] | None = None
        self._menus: dict[
            tuple[str, ...], tuple[int, int]
        ] = {}  # the depth and tunnel at which each was read

    def close(self) -> None:
        if self._sandbox:
            self._sandbox.close()

    def is_on(self, host: str) -> bool:
        stated = self.job.options.sites.policy(host).scripts
        return self.job.options.scripts if stated is None else stated

    async def run(self, task: Task) -> Outcome:
        self._sandbox = self._sandbox or Sandbox(Engine(), seconds=_SECONDS, megabytes=_MEGABYTES)
        try:
            outcome = await self._sandbox.read(task)
        except Unreadable as error:
            self._stats.inc_value("focused/scripts/stopped")
            logger.info("%s is read without its scripts: %s", task.url, error)
            raise
        self._stats.inc_value("focused/scripts/stopped", len(outcome.skipped) - len(task.skipped))
        return outcome

    async def complete(self, entry: Entry, body: Body, page: Page, turn: Turn | None) -> Scripted | None:
        """Returns None for a page that does not need its scripts run, which is most pages."""
        scripted = Scripted(self, entry)
        is_data = bool(turn and not turn.form) or (
            _DATA_START.match(body.data) and b"<html" not in body.data[:600]
        )
        try:
            if is_data and page.content_type in _DATA_TYPES:
                scripted.findings = await self._data(scripted, body, page, turn)
            elif page.content_type == "text/html" and not page.filename:
                scripted.findings = await self._page(scripted, body, page, turn)
        except Unreadable:
            return None
        except (ValueError, LookupError, RecursionError):  # The page as fetched is still worth having.
            logger.exception("%s is read without its scripts", body.url)
            return None
        has_no_data = scripted.findings and scripted.findings.trouble is Trouble.NO_DATA
        if has_no_data and not scripted.fault and (turn or self.downloads.doubt(entry.host, scripted.data)):
            scripted.fault = _NO_DATA
        if scripted.findings and scripted.fetched and not scripted.fault:
            after = scripted.findings.page
            self.downloads.judge(
                scripted.fetched, len(after.links) > len(page.links) or after.text != page.text
            )
        return scripted if scripted.findings else None

    async def _data(self, scripted: Scripted, body: Body, page: Page, turn: Turn | None) -> Findings | None:
        entry = scripted.entry
        has_rules = self.job.options.sites.policy(entry.host).changes_reading and turn is None
        if has_rules or not self.is_on(entry.host) or len(body.data) > MOST_DATA_BYTES:
            return None
        shown_by = turns.markup_of(self.job.store, turn.page) if turn and turn.replaces else ""
        return await complete_data(scripted, body, page, turn, shown_by, entry.via == Via.SCRIPT)

    async def _page(self, scripted: Scripted, body: Body, page: Page, turn: Turn | None) -> Findings | None:
        entry = scripted.entry
        signs = self._wanted(needs.signs_of(page, body.data, entry.depth == 0), page, entry, turn)
        if not signs.needs:
            return None
        if self.is_on(entry.host):
            self._stats.inc_value("focused/scripts/pages")
            findings = await complete_page(scripted, body, page, signs, turn, int(time.time() * 1000))
        else:
            findings = Findings(page, signs.pages, 1, trouble=trouble_by_signs(signs) and Trouble.OFF)
            findings = replace(findings, is_empty=signs.has_gap and len(page.listed) < needs.FEW_WORDS)
        if Need.MENU in signs.needs and not scripted.fault:
            if len(self._menus) >= _MENUS_KEPT:
                self._menus.clear()
            self._menus[signs.files] = entry.depth, entry.tunnel
        if turn is None and labels.PAGER.match(entry.anchor) and entry.anchor != "首页":
            # A pager has led here, so this may be the last page.
            is_pager_trouble = Need.PAGER in signs.needs and findings.trouble is not Trouble.EMPTY
            return replace(findings, number=None, trouble=None if is_pager_trouble else findings.trouble)
        return findings

    def _wanted(self, signs: Signs, page: Page, entry: Entry, turn: Turn | None) -> Signs:
        wanted = signs.needs | Need.PAGER if turn else signs.needs
        if not wanted:
            return signs
        read_at, site = self._menus.get(signs.files), self.job.options.sites.policy(entry.host)
        if read_at and entry.depth >= read_at[0] and entry.tunnel >= read_at[1] and not entry.visited:
            wanted &= ~Need.MENU  # This menu was already read by a path at least as short.
        mode = self.job.options.render_mode(entry.host)
        if mode == "always" or (mode == "auto" and (needs.is_empty(page) or urls.route(entry.url))):
            wanted &= ~(Need.CONTENT | Need.MENU)  # Rendering fills these in, but does not click.
        if site.next:
            wanted &= ~Need.PAGER
        return replace(signs, needs=wanted)
