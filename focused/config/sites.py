"""Per-site settings, each for one domain and its subdomains."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any

from focused import values
from focused.config import proxies
from focused.config.access import Access
from focused.siterules.rules import Rules
from focused.values import option

_DAY = 24 * 60


def _hours(value: Any) -> tuple[int, int]:
    match = re.fullmatch(r"(\d\d?)(?::([0-5]\d))?\s*[-~]\s*(\d\d?)(?::([0-5]\d))?", str(value).strip())
    if match:
        start, end = (int(match[at]) * 60 + int(match[at + 1] or 0) for at in (1, 3))
        if start < _DAY and end <= _DAY and start != end:
            return start, end
    raise ValueError(f'expected hours of the day such as "22:00-06:00", not {value!r}')


def render_mode(value: Any) -> str:
    spelled = str(value).lower()
    return values.choice("never", "auto", "always")(
        {"true": "always", "false": "never"}.get(spelled, spelled)
    )


@dataclass(frozen=True)
class Site(Rules, Access):
    """One site's settings. None means that the job's setting applies."""

    delay: float | None = option(None, values.duration)
    connections: int | None = option(None, values.whole(1))
    depth: int | None = option(None, values.whole())
    max_pages: int | None = option(None, values.whole())
    max_bytes: int | None = option(None, values.size)
    hours: tuple[tuple[int, int], ...] = option((), values.many(_hours))
    revisit: float | None = option(None, values.duration)
    robots_tags: bool = option(True, values.flag)
    verify_tls: bool = option(True, values.flag)
    proxy: str | None = option(None, proxies.address)
    scripts: bool | None = option(None, values.flag)
    render: str | None = option(None, render_mode)
    mobile: bool | None = option(None, values.flag)

    def opens_in(self, now: datetime) -> float:
        """Seconds until the site may be fetched; 0 within its hours."""
        minute = now.hour * 60 + now.minute + now.second / 60
        waits = [
            0 if (minute - start) % _DAY < ((end - start) % _DAY or _DAY) else (start - minute) % _DAY
            for start, end in self.hours
        ]
        return min(waits, default=0) * 60


class Sites:
    """Finds a host's policy. A key given for a subdomain overrides the same key of its domain."""

    def __init__(self, written: Any = None) -> None:
        self.written: dict[str, dict[str, Any]] = {}
        for name, table in values.table(written or {}).items():
            values.under(name, lambda table: values.build(Site, table), table)
            self.written[values.under(name, values.domain, name)] = dict(table)
        self.policy = lru_cache(maxsize=20_000)(self._policy)

    def __bool__(self) -> bool:
        return bool(self.written)

    def __iter__(self) -> Iterator[str]:
        return iter(self.written)

    def domains(self, host: str) -> list[str]:
        """The listed domains that cover `host`, widest first."""
        labels = host.split(".")
        suffixes = ["*", *(".".join(labels[start:]) for start in reversed(range(len(labels))))]
        return [suffix for suffix in suffixes if suffix in self.written]

    def stated(self, domain: str) -> Site:
        """What is written for `domain` itself, without what it inherits."""
        return values.build(Site, self.written[domain])

    def _policy(self, host: str) -> Site:
        merged: dict[str, Any] = {}
        for domain in self.domains(host):
            merged |= self.written[domain]
        return values.build(Site, merged)
