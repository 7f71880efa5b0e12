"""The learner's tuned numbers. docs/strategies.md says how they were chosen and what each part is worth."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Feature(NamedTuple):
    weight: float  # before anything is learned
    reason: str


# What was seen of a link when pages mentioned it.
CUES = {
    "anchor": Feature(0.43, "guide words in the anchor"),
    "context": Feature(0.16, "guide words around the link"),
    "address": Feature(0.15, "guide words in the address"),
    "listed": Feature(0.12, "guide words in the other anchors of its list"),
    "title": Feature(0.18, "guide words in the title of a page that links here"),
    "company": Feature(0.22, "listed together with pages that were on the topic"),
    "next_page": Feature(0.35, "the next page of a promising list"),
    "beside": Feature(-0.08, "in the same folder as the page that links here"),
    "share": Feature(0.18, "the share of on-topic pages among those that link here"),
    "kept": Feature(0.18, "the number of on-topic pages that link here"),
    "common": Feature(-0.13, "linked from many pages"),
}
# How the links that have something in common with it turned out.
GROUPS = {
    "host": Feature(0.2, "results from this host"),
    "folder": Feature(0.35, "results from this folder"),
    "shape": Feature(0.17, "results from addresses of this shape"),
    "text": Feature(0.18, "results from this very anchor"),
    "page": Feature(0.25, "results from the other links of its page"),
    "list": Feature(0.18, "results from the other links of its list"),
    "near": Feature(0.29, "results from the links next to it"),
    "words": Feature(0.2, "results from anchors with these words"),
    "pager": Feature(0.5, "results from the previous page of the list"),
}
FEATURES = CUES | GROUPS
EXPLORATION = "exploring, since little is being found"


@dataclass(frozen=True)
class Tuning:
    weights: Mapping[str, float] = field(
        default_factory=lambda: {name: feature.weight for name, feature in FEATURES.items()}
    )  # a feature that is left out is not used
    # How many fetches the first weights are worth.
    cue_firmness: float = 24.0
    group_firmness: float = 3.0

    # A page's value rises with its relevance, most steeply at the usual threshold.
    steepness: float = 4.6
    # Its reward is its value, and a share for the promise of its new links, and later for what they found.
    hub_reward: float = 0.37
    hub_half: float = 1.8  # the sum of promise that earns half of that share
    credit: float = 0.2

    # A group is judged by what it paid beyond what its links' cues led to expect.
    expected_base: float = 0.12
    expected_share: float = 0.4
    group_doubt: float = 2.8  # the fetches after which half of a group's result is believed

    # Exploration fades as recent pages' mean value passes `drought`.
    drought: float = 0.2
    explore_scent: float = 0.15
    explore_host: float = 0.05
    explore_shape: float = 0.15
    explore_common: float = 0.05
