"""Decides the state in which a link enters the frontier: queued, held or refused."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from focused import urls
from focused.config.options import Options, ScrapyOptions
from focused.records import Refusal, Via
from focused.scope import since, traps
from focused.scope.limits import Limit, first_refusal
from focused.store.links import Entry, State

TUNNEL, TRAP = "tunnel", "trap"

# Heritrix's letters for a link, an embed, a redirect, a speculative embed and a manifest.
_HOPS = {Via.LINK: "L", Via.FRAME: "E", Via.REDIRECT: "R", Via.SCRIPT: "X", Via.SITEMAP: "M", Via.MEDIA: "E"}
_HOPS_SHOWN = 50


def hop(hops: str, via: Via) -> str:
    """A hop path with one more step. Like Heritrix, it counts the early steps of a long one: 7+LLL…"""
    hidden, _, shown = hops.rpartition("+")
    if len(shown) < _HOPS_SHOWN:
        return hops + _HOPS[via]
    return f"{int(hidden or 0) + 1}+{shown[1:]}{_HOPS[via]}"


class Admission:
    def __init__(
        self, limits: Sequence[Limit], options: Options, scrapy: ScrapyOptions, blocked: Iterable[str] = ()
    ) -> None:
        self._limits, self.options, self._scrapy = limits, options, scrapy
        self._late_limits: list[Callable[[Entry], Refusal | None]] = []
        self.blocked = set(blocked)
        self.depth_matters = bool(scrapy.depth_limit or options.sites)

    @property
    def tunnel(self) -> float:
        return self.options.tunnel if self.options.threshold else math.inf

    def refusal(self, url: str, depth: int, hops: str) -> Refusal | None:
        if 0 < self._scrapy.urllength_limit < len(url):
            return Refusal("url-length", f"longer than URLLENGTH_LIMIT={self._scrapy.urllength_limit}")
        if len(hops) - len(hops.rstrip("R")) > self._scrapy.redirect_max_times:
            return Refusal("redirects", f"more than REDIRECT_MAX_TIMES={self._scrapy.redirect_max_times}")
        blocked = self._block(urls.host(url)) if self.blocked else None
        refusal = blocked or first_refusal(self._limits, url, depth) or self._rule_refusal(url, hops)
        return refusal or (traps.repeating_path(url) if hops else None)

    def late_refusal(self, entry: Entry) -> Refusal | None:
        """Asked just before a fetch, for the limits that depend on what happened while the link waited."""
        late = (refusal for limit in self._late_limits if (refusal := limit(entry)))
        return self._block(entry.host) or self._rule_refusal(entry.url, entry.hops) or next(late, None)

    def add_late_limit(self, limit: Callable[[Entry], Refusal | None]) -> None:
        self._late_limits.append(limit)

    def change_threshold(self, threshold: float) -> None:
        self.options = replace(self.options, threshold=threshold)

    def _rule_refusal(self, url: str, hops: str) -> Refusal | None:
        sites = self.options.sites
        return sites.policy(urls.host(url)).link_refusal(url, hops) if sites else None

    def _block(self, host: str) -> Refusal | None:
        return Refusal("blocked", f"{host} was blocked while the job ran") if host in self.blocked else None

    def fingerprints(self, seeds: Iterable[str]) -> list[str]:
        """Digests of the settings that refuse links, and of those that hold them."""
        options, scrapy = self.options, self._scrapy
        refusing = [
            (options.domains, options.networks, options.path_depth, sorted(set(map(urls.host, seeds)))),
            [[pattern.pattern for pattern in patterns] for patterns in (options.allow, options.deny)],
            (options.sites.written, scrapy.depth_limit, scrapy.urllength_limit, scrapy.redirect_max_times),
            (scrapy.robotstxt_obey, scrapy.download_maxsize),
            [type(limit).__name__ for limit in self._limits],
        ]
        if options.region_addresses and (file := Path(options.region_addresses).expanduser()).is_file():
            refusing.append((options.regions, file.stat().st_size, file.stat().st_mtime_ns))
        if options.since:
            refusing.append([options.since])
        return [hashlib.sha256(repr(part).encode()).hexdigest() for part in (refusing, self.tunnel)]

    def admit(self, entry: Entry) -> Entry:
        """The entry with the state that the limits give it."""
        if refusal := self.refusal(entry.url, entry.depth, entry.hops):
            return entry._replace(state=State.REFUSED, rule=refusal.rule, detail=refusal.detail, trap=None)
        if entry.rule == since.TOO_OLD and since.still_too_old(entry.detail, self.options.since):
            return entry
        state, rule, detail = self.holding(entry.tunnel, entry.trap)
        return entry._replace(state=state, rule=rule, detail=detail)

    def holding(self, tunnel: int, trap: int | None) -> tuple[State, str, str]:
        """The state, rule and detail of a link within the limits."""
        if trap is not None:
            return State.HELD, TRAP, "its page repeats many others that led to nothing new"
        if tunnel > self.tunnel:
            return (
                State.HELD,
                TUNNEL,
                f"{tunnel} dropped pages in a row, and FOCUSED_TUNNEL={self.options.tunnel}",
            )
        return State.QUEUED, "", ""
