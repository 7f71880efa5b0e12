"""The learner with one part taken away at a time."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from focused.ranking import Strategy
from focused.ranking.learn import Learn
from focused.ranking.learn.tuning import GROUPS, Tuning
from focused.topic import Topic

_FIXED = 1e9


def ablations() -> dict[str, Callable[[Topic], Strategy]]:
    tunings = {
        "whole": Tuning(),
        "guide words": _without("anchor", "context", "address", "title"),
        "linking pages": _without("share", "kept", "common", "single", "company"),
        "placement": _without("menu", "leaf"),
        "next page": _without("next_page", "pager"),
        "all groups": _without(*GROUPS),
        "address groups": _without("host", "folder", "shape"),
        "page groups": _without("page", "other_page", "near"),
        "anchor groups": _without("ending", "words"),
        "refitting": Tuning(link_firmness=_FIXED, group_firmness=_FIXED),
        "exploration": Tuning(explore_host=0, explore_scent=0, explore_shape=0, explore_near=0),
    }
    return {name: partial(Learn, tuning=tuning) for name, tuning in tunings.items()}


def _without(*features: str) -> Tuning:
    whole = Tuning()
    return replace(
        whole, weights={name: weight for name, weight in whole.weights.items() if name not in features}
    )
