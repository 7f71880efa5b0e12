"""Restricts a topic fetched from a URL, whose server may only choose which pages are wanted.

It cannot name a file, a class, a proxy or a login, nor make the crawl less polite.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from typing import Any

from focused import urls
from focused.errors import InputError
from focused.siterules.rules import Rules
from focused.topic import syntax

SETTINGS = frozenset(
    {
        "FOCUSED_THRESHOLD",
        "FOCUSED_TUNNEL",
        "FOCUSED_DUPLICATES",
        "FOCUSED_LANGUAGES",
        "FOCUSED_MEDIA",
        "FOCUSED_DOMAINS",
        "FOCUSED_ALLOW",
        "FOCUSED_DENY",
        "FOCUSED_PATH_DEPTH",
        "FOCUSED_MAX_PAGES",
        "FOCUSED_MAX_BYTES",
        "FOCUSED_STOP_WHEN_DRY",
        "DEPTH_LIMIT",
        "CLOSESPIDER_PAGECOUNT",
        "CLOSESPIDER_ITEMCOUNT",
        "CLOSESPIDER_TIMEOUT",
    }
)
SITE_KEYS = frozenset({each.name for each in dataclasses.fields(Rules)} | {"depth", "max_pages", "max_bytes"})

_TABLES = ("version", "require", "words", "synonyms", "concepts", "samples", "settings", "sites")


def check_fetched(text: str, address: str) -> None:
    """Must run before the topic is loaded, since loading opens the files that it names."""
    tables, lines = syntax.read(text)
    for keys, what in _forbidden(tables, address):
        line = lines.get(keys) or lines.get(keys[:1])
        raise InputError(f"a fetched topic may not {what}; use a topic file for that", address, line)


def _forbidden(tables: dict[str, Any], address: str) -> Iterator[tuple[syntax.Keys, str]]:
    for name in tables:
        if name not in _TABLES:
            yield (name,), f"have [{name}]"
    for name in _table(tables.get("settings")):
        if name not in SETTINGS:
            yield ("settings", name), f"set {name}"
    for domain, site in _table(tables.get("sites")).items():
        for key in _table(site):
            if key not in SITE_KEYS:
                yield ("sites", domain, key), f"set a site's {key}"
    for key, listed in _table(tables.get("samples")).items():
        samples = listed if isinstance(listed, list) else [listed]
        # A sample is fetched even from a private address, as a seed is.
        if key != "seeds" and not all(_is_beside(sample, address) for sample in samples):
            yield ("samples", key), f"name samples other than addresses under {urls.origin(address)}"


def _table(value: Any) -> dict[str, Any]:
    """A value that is not a table is ignored here, and rejected when the topic is loaded."""
    return value if isinstance(value, dict) else {}


def _is_beside(sample: Any, address: str) -> bool:
    return isinstance(sample, str) and sample.startswith(f"{urls.origin(address)}/")
