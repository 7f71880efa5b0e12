"""The learner's tuned numbers. docs/strategies.md says how they were chosen and what each part is worth."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Prior(NamedTuple):
    weight: float  # before anything is learned
    reason: str


# What was seen of a link when pages mentioned it.
LINK_FEATURES = {
    "anchor": Prior(0.59, "guide words in the anchor"),
    "context": Prior(0.24, "guide words around the link"),
    "address": Prior(0.5, "guide words in the address"),
    "title": Prior(0.11, "guide words in the title of a page that links here"),
    "company": Prior(0.23, "listed together with pages that were on the topic"),
    "next_page": Prior(0.32, "the next page of a promising list"),
    "menu": Prior(-0.08, "in a menu or an advert"),
    "leaf": Prior(-0.14, "a feed, or in a folder below the page that links here"),
    "section": Prior(0.25, "guide words in the name of its host or folders"),
    "share": Prior(0.18, "the share of on-topic pages among those that link here"),
    "kept": Prior(0.23, "the number of on-topic pages that link here"),
    "common": Prior(-0.14, "linked from many pages"),
    "single": Prior(-0.13, "linked from only one page so far"),
}
# How the links that have something in common with it turned out.
GROUPS = {
    "host": Prior(0.22, "results from this host"),
    "folder": Prior(0.35, "results from this folder"),
    "shape": Prior(0.35, "results from addresses of this shape"),
    "page": Prior(0.11, "results from the other links of its page"),
    "other_page": Prior(0.22, "results from the links of another page that links here"),
    "near": Prior(0.18, "results from the links next to it"),
    "ending": Prior(0.18, "results from anchors that end alike"),
    "words": Prior(0.36, "results from anchors with these words"),
    "pager": Prior(1.1, "results from the previous page of the list"),
}
FEATURES = LINK_FEATURES | GROUPS
EXPLORATION = "exploring: untried hosts, and when little is being found, links near the seeds"


@dataclass(frozen=True)
class Tuning:
    weights: Mapping[str, float] = field(
        default_factory=lambda: {name: prior.weight for name, prior in FEATURES.items()}
    )  # a feature that is left out is not used
    # How many fetches the first weights are worth.
    link_firmness: float = 18.0
    group_firmness: float = 1.7

    # A page's value rises with its relevance, most steeply at the usual threshold.
    steepness: float = 10.0
    miss: float = -0.12  # a dead link is worse than an off-topic page, which may lead on
    hub_half: float = 2.0  # the sum of its new anchors' promise that makes a list half promising

    # A group is judged by what it paid beyond what its links' features led to expect.
    expected_base: float = 0.14
    expected_share: float = 0.55
    group_doubt: float = 2.1  # the fetches after which half of a group's result is believed

    explore_host: float = 0.08  # for a host that has hardly been tried, whose home page may open a section
    # Further exploration fades as recent pages' mean value passes `drought`.
    drought: float = 0.12
    recency: float = 0.11  # the newest page's part in that mean
    explore_scent: float = 0.16  # for a trace of the topic on the page or around the link
    explore_shape: float = 0.1  # for a kind of address that has hardly been tried
    explore_near: float = 0.15  # against each step away from the seeds, in logarithms
