"""Lets the rest of the crawl go on between the steps of a long task."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable

_PAUSE = 0.02  # seconds; a fetch needs many turns of the event loop, so one would not do


async def take_turns(steps: Iterable[None]) -> None:
    for _ in steps:
        await asyncio.sleep(_PAUSE)
