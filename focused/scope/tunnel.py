"""Counts the dropped pages in a row that a path goes through, for FOCUSED_TUNNEL."""

from __future__ import annotations

from focused.records import Page, Step

_ENTRY_PAGE = 30  # characters of anchors, on a page with no other text


def step_of(page: Page, on_topic: bool, is_copy: bool = False) -> Step:
    if on_topic:
        return Step.RESET
    is_entry_page = not page.text and len(page.listed) <= _ENTRY_PAGE
    return Step.NEUTRAL if is_entry_page or is_copy else Step.DROPPED


def tunnel_after(is_seed: bool, tunnel: int, step: int) -> int:
    """The count up to and including this page. A seed's links are always followed."""
    return 0 if step == Step.RESET or is_seed else tunnel + (step == Step.DROPPED)
