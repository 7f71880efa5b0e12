"""Asks the user's own function for a page's relevance, in threads, so that it cannot stall the crawl."""

from __future__ import annotations

import asyncio
import inspect
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

from focused import values
from focused.errors import InputError
from focused.records import Page
from focused.topic.relevance import Judgement, decided, decision

SCORED = "FOCUSED_SCORER"
UNSCORED = "FOCUSED_SCORER failed"

_MOST_CALLS = 128  # A thread cannot be stopped, so a scorer that hangs would pile them up.


class Scorer:
    def __init__(self, path: str | Callable[..., Any], timeout: float) -> None:
        self._function, self._timeout = _load(path), timeout
        self._calls = threading.BoundedSemaphore(_MOST_CALLS)

    async def judge(self, page: Page, judgement: Judgement) -> tuple[Judgement, str]:
        """Also returns the cause of a failure, after which the topic's own relevance stands."""
        verdict = judgement.verdict
        if judgement.mark is not None or decision(verdict):  # The user has decided already.
            return judgement, ""
        try:
            async with asyncio.timeout(self._timeout):
                relevance = values.number(0, 1)(float(await self._ask(page, verdict.relevance)))
        except Exception as error:
            cause = f"{type(error).__name__}: {str(error) or 'no answer in time'}"
            return Judgement(decided(verdict.relevance, UNSCORED, verdict)), cause
        return judgement if relevance == verdict.relevance else Judgement(
            decided(relevance, SCORED, verdict)
        ), ""

    async def _ask(self, page: Page, relevance: float) -> Any:
        if not self._calls.acquire(blocking=False):
            raise RuntimeError(f"{_MOST_CALLS} earlier calls have not returned")
        called: Future[Any] = Future()
        # Not a pool's thread, for which the process would wait at its end.
        threading.Thread(target=self._call, args=(called, page, relevance), daemon=True).start()
        answer = await asyncio.wrap_future(called)
        if isinstance(answer, Coroutine):
            return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(answer, self._loop))
        return answer

    def _call(self, called: Future[Any], page: Page, relevance: float) -> None:
        try:
            if called.set_running_or_notify_cancel():
                called.set_result(self._function(page, relevance))
        except Exception as error:
            called.set_exception(error)
        finally:
            self._calls.release()

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        """Not the crawl's, since an `async def` may call a blocking client too."""
        loop = asyncio.new_event_loop()
        threading.Thread(target=loop.run_forever, daemon=True).start()
        return loop


def _load(path: str | Callable[..., Any]) -> Callable[..., Any]:
    try:
        function = path if callable(path) else resolve_name(path)
        inspect.signature(function).bind("page", "relevance")
    except Exception as error:
        cause = f"expected the import path of a function score(page, relevance), not {path!r}: {error}"
        raise InputError(f"setting FOCUSED_SCORER: {cause}") from None
    return function
