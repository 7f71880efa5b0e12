"""Notes in the job how each scripted list goes on, or why it does not."""

from __future__ import annotations

from collections.abc import AsyncIterator
from typing import Any

from scrapy.http import Response

from focused.engine.context import JobComponent
from focused.engine.meta import SCRIPTED
from focused.engine.reading import body_of
from focused.extract.scripted import needs
from focused.job.lists import ListPage, Trouble, note_list
from focused.job.result import Result
from focused.records import Page
from focused.scripts import turns
from focused.scripts.reading import Scripted
from focused.scripts.tools import Findings
from focused.text.decode import decode

_TITLE_SHOWN = 40
_PROMISING = 0.25


class ListMiddleware(JobComponent):
    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        scripted: Scripted | None = response.meta.get(SCRIPTED)
        async for output in result:
            if scripted and isinstance(output, Result) and not self._take(output, scripted, response):
                continue
            yield output

    def _take(self, result: Result, scripted: Scripted, response: Response) -> bool:
        """Returns False if the page is to be tried again, since a part of it may yet be had."""
        job, findings, page = self._job, scripted.findings, result.page
        if not (findings and page and result.lease.entry):
            return True
        if fault := scripted.fault:
            is_only_an_error = not scripted.fetched  # The link itself is the data that did not come.
            if is_only_an_error or (
                job.health.has_tries(scripted.entry, fault) and not needs.is_article(page)
            ):
                job.fail(result.lease, fault, result.reply)
                return False
        result.has_parts = bool(scripted.data) or findings.turn is not None
        # Before the page's commit, so that no link is ever without what it needs.
        job.run.commit(lambda: self._note(page, findings, scripted, response))
        return True

    def _note(self, page: Page, findings: Findings, scripted: Scripted, response: Response) -> None:
        store, entry, turn, trouble = self._job.store, scripted.entry, findings.turn, findings.trouble
        if turn and findings.next:
            turns.note_turn(store, findings.next, turn)
            if turn.replaces and turn.page == page.url:
                body = body_of(response)
                turns.note_markup(store, page, decode(body.data, body.content_type)[0])
        if "rendered" in response.flags and not _is_left_by_browser(trouble, findings, page):
            trouble = None
        title = page.title or page.full_title
        promise = self._job.model.topic.promise(f"{title} {entry.anchor}")
        known = (entry.url, title[:_TITLE_SHOWN], entry.depth == 0 or promise >= _PROMISING, findings.pages)
        cause = "" if trouble is Trouble.POST else scripted.cause
        note_list(store, ListPage(*known, findings.number, findings.next, trouble, cause))


def _is_left_by_browser(trouble: Trouble | None, findings: Findings, rendered: Page) -> bool:
    if trouble is Trouble.PAGER or (findings.pages or 0) > 1:
        return not needs.next_link(rendered)
    return not needs.is_article(rendered) and len(rendered.links) <= len(findings.page.links)
