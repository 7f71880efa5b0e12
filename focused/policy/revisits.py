"""How soon to come back to a page, from how often it has been seen to change."""

from __future__ import annotations

from focused.policy.sites import Site

_ARTICLE_PACE = 4.0  # articles change far less often than the lists that lead to them
_FASTEST, _SLOWEST = 1 / 24, 90.0
_AFTER_CHANGE, _AFTER_NO_CHANGE = 0.5, 1.5


def next_pace(pace: float | None, changed: bool, leads_on: bool) -> float:
    """A page's time between visits, as a multiple of FOCUSED_REVISIT. `pace` is None on the first visit."""
    if pace is None:
        return 1.0 if leads_on else _ARTICLE_PACE
    return min(max(pace * (_AFTER_CHANGE if changed else _AFTER_NO_CHANGE), _FASTEST), _SLOWEST)


def interval(pace: float, revisit: float, site: Site) -> float:
    return pace * revisit if site.revisit is None else site.revisit
