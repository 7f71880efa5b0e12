"""Commits each result to the job, and only then lets its page out as an item."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from scrapy.http import Response

from focused.engine.context import JobComponent
from focused.engine.meta import LEASE
from focused.engine.reading import reply_of
from focused.engine.turns import take_turns
from focused.frontier.health import Fault
from focused.items import item_of
from focused.job.result import Result
from focused.records import Refusal
from focused.store.pages import Stored


class CommitMiddleware(JobComponent):
    """The scheduler is never told that a request has ended, so every way out of here closes the lease."""

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        try:
            async for output in result:
                if isinstance(output, Result):
                    for stored in await self._record(output):
                        yield item_of(stored)
                    await take_turns(self._job.record_rest(output))
                else:
                    yield output
            if (lease := response.meta.get(LEASE)) in self._job.frontier.leases:
                assert response.request
                reply = reply_of(response.request, response)
                self._job.record(
                    Result(lease, reply, refusal=Refusal("middleware", "a spider middleware dropped it"))
                )
        except Exception as error:
            self.process_spider_exception(response, error)
            raise

    async def _record(self, result: Result) -> list[Stored]:
        """Answers that arrive in one turn of the event loop share a commit, which spares the disk."""
        with self._job.store.database.grouped() as group:
            kept = self._job.record(result)
        await asyncio.sleep(0)
        return kept if self._job.run.flush(group) else []

    def process_spider_exception(self, response: Response, exception: Exception) -> None:
        if (lease := response.meta.get(LEASE)) in self._job.frontier.leases:
            self._job.fail(lease, Fault("error", f"{type(exception).__name__}: {exception}"[:400]))
