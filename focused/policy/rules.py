"""The keys of a site's table that say what to follow, read and extract there."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Rules:
    pass
