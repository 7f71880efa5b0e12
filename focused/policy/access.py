"""The keys of a site's table that say how to log in to it and search it."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Access:
    pass
