"""Runs a crawl in a process of its own, since Twisted's reactor starts only once, and in no running loop."""

from __future__ import annotations

import os
import pickle
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from focused import children
from focused.api.job import Job, open_job
from focused.errors import InputError

Place = str | os.PathLike[str]


def crawl(
    seeds: Place | Iterable[str],
    words: str | Iterable[str] | Mapping[str, float] | None = None,
    topic: Place | None = None,
    job: Place | None = None,
    settings: Mapping[str, Any] | None = None,
    *,
    strategy: str | None = None,
    recrawl: str | None = None,
) -> Job:
    """`scrapy crawl topic`, which returns when the crawl ends. Raises InputError where that would fail."""
    given = {"seeds": seeds, "words": words, "topic": topic, "strategy": strategy, "recrawl": recrawl}
    arguments = {name: _portable(name, value) for name, value in given.items() if value is not None}
    chosen = {**(settings or {}), **({"JOBDIR": job} if job else {})}
    chosen = {name: _portable(name, value) for name, value in chosen.items()}
    with children.spawn("focused.api.process", quiet=False) as process:
        assert process.stdin and process.stdout
        try:
            children.send(process.stdin, (arguments, chosen))
            answer = children.receive(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise RuntimeError(f"the crawl ended with status {process.wait()}; see standard error") from None
        finally:  # After Ctrl-C too: the crawl then finishes its fetches in flight, and frees the job.
            with suppress(OSError):
                process.stdin.close()
            process.stdout.read()
            process.wait()
    if isinstance(answer, tuple):
        raise InputError(*answer)
    return open_job(answer)


def _portable(name: str, value: Any) -> Any:
    """A value as another process can take it."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return {_portable(name, key): _portable(name, each) for key, each in value.items()}
    if callable(value):
        path = f"{value.__module__}.{getattr(value, '__qualname__', '<object>')}"
        if path.startswith("__main__.") or "<" in path:
            raise InputError(
                f"the crawl runs in another process, so define {path} in a module of its own", name
            )
        return path
    return list(value) if isinstance(value, Iterator) else value
