"""Runs a crawl in a child process, since Twisted's reactor cannot restart or run inside another loop."""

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
    """Runs `scrapy crawl topic`, and returns the job when it ends. Raises InputError if it fails."""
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
    """Converts a value so that it can be sent to the child process."""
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
