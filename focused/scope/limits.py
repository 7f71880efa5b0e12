"""The limits that an address and its path decide alone, before any name is looked up."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Protocol

from focused import urls
from focused.config.sites import Sites
from focused.records import Page, Refusal, Step

ANY_DOMAIN = "*"
_HOSTS_CACHED = 20_000
_DOMAINS_NAMED = 5
_ENTRY_PAGE = 30  # characters of anchors, on a page with no other text
_NO_SITES = Sites()


class Limit(Protocol):
    def refusal(self, url: str, host: str, depth: int) -> Refusal | None: ...


def first_refusal(limits: Iterable[Limit], url: str, depth: int) -> Refusal | None:
    host = urls.host(url)
    for limit in limits:
        if refusal := limit.refusal(url, host, depth):
            return refusal
    return None


def step_of(page: Page, on_topic: bool, is_copy: bool = False) -> Step:
    """What a page does to the count of dropped pages in a row, which FOCUSED_TUNNEL limits."""
    if on_topic:
        return Step.RESET
    is_entry_page = not page.text and len(page.listed) <= _ENTRY_PAGE
    return Step.NEUTRAL if is_entry_page or is_copy else Step.DROPPED


def tunnel_after(is_seed: bool, tunnel: int, step: int) -> int:
    """The count up to and including this page. A seed's links are always followed."""
    return 0 if step == Step.RESET or is_seed else tunnel + (step == Step.DROPPED)


class Scope:
    """Each rule answers with its refusal, or with None. A limit of 0 is no limit."""

    def __init__(
        self,
        *,
        domains: Iterable[str] = (),
        allow: Iterable[re.Pattern[str] | str] = (),
        deny: Iterable[re.Pattern[str] | str] = (),
        path_depth: int = 0,
        depth_limit: int = 0,
        sites: Sites = _NO_SITES,
    ) -> None:
        self._stated = dict.fromkeys(domain.strip("[]") for domain in domains)
        self._allow = [re.compile(pattern) for pattern in allow]
        self._deny = [re.compile(pattern) for pattern in deny]
        self._path_depth, self._depth_limit = path_depth, depth_limit
        self._sites = sites if sites else None
        self._seeds: set[int] = set()
        self._seed_hosts: dict[str, set[str]] = {}  # by registrable domain
        self.domain_refusal = lru_cache(_HOSTS_CACHED)(self._domain_refusal)

    def add_seed(self, url: str) -> None:
        host = _plain(urls.host(url))
        self._seeds.add(urls.key(url))
        self._seed_hosts.setdefault(urls.registrable(host), set()).add(host)
        self.domain_refusal.cache_clear()

    def is_seed_host(self, host: str) -> bool:
        return _plain(host) in self.seed_hosts_beside(host)

    def seed_hosts_beside(self, host: str) -> Collection[str]:
        """The hosts of the seeds that share their registrable domain with `host`."""
        return self._seed_hosts.get(urls.registrable(host), ())

    def seed_hosts(self) -> list[str]:
        return [host for hosts in self._seed_hosts.values() for host in hosts]

    def depth_refusal(self, host: str, depth: int) -> Refusal | None:
        own = self._sites.policy(host).depth if self._sites is not None else None
        if own is not None:
            return Refusal("depth", f"{depth} is beyond depth = {own} for {host}") if depth > own else None
        if 0 < self._depth_limit < depth:
            return Refusal("depth", f"{depth} is beyond DEPTH_LIMIT = {self._depth_limit}")
        return None

    def _domain_refusal(self, host: str) -> Refusal | None:
        domains: Collection[str] = self._stated or self._seed_hosts
        if ANY_DOMAIN in self._stated or any(suffix in domains for suffix in _suffixes(_plain(host))):
            return None
        if not self._stated:
            return Refusal("domain", f"{host} is outside the seeds' domains; FOCUSED_DOMAINS widens them")
        named = ", ".join(list(domains)[:_DOMAINS_NAMED]) + (", …" if len(domains) > _DOMAINS_NAMED else "")
        return Refusal("domain", f"{host} is outside FOCUSED_DOMAINS = {named}")

    def pattern_refusal(self, url: str, depth: int = 1) -> Refusal | None:
        """A seed need not match FOCUSED_ALLOW, nor need what it redirects to, which is at depth 0 too."""
        if not (self._allow or self._deny):
            return None
        spellings = urls.spellings(url)
        for pattern in self._deny:
            if any(map(pattern.search, spellings)):
                return Refusal("pattern", f"matches {pattern.pattern} in FOCUSED_DENY")
        if not self._allow or depth == 0 or urls.key(url) in self._seeds:
            return None
        if any(pattern.search(spelling) for pattern in self._allow for spelling in spellings):
            return None
        return Refusal("pattern", "matches nothing in FOCUSED_ALLOW")

    def path_depth_refusal(self, url: str) -> Refusal | None:
        if not self._path_depth or url.count("/") - 2 <= self._path_depth:
            return None
        segments = sum(map(bool, url.partition("#")[0].partition("?")[0].split("/")[3:]))
        if segments <= self._path_depth:
            return None
        return Refusal(
            "path-depth", f"{segments} segments are beyond FOCUSED_PATH_DEPTH = {self._path_depth}"
        )


def _plain(host: str) -> str:
    return host.lower().rstrip(".")


def _suffixes(host: str) -> list[str]:
    labels = host.split(".")
    if ":" in host or labels[-1].isdigit():  # an IP address lies under no domain
        return [host]
    return [".".join(labels[start:]) for start in range(len(labels))]
