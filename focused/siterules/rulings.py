"""What a site's rules say about keeping a page, before the topic is asked."""

from __future__ import annotations

from typing import Any, NamedTuple

from focused import values
from focused.records import Page
from focused.siterules.rules import Rules, matching

_KEEPING_KEYS = ("keep", "list", "next", "detail", "fields")


class Ruling(NamedTuple):
    keeps: bool
    reason: str


def rule_on(page: Page, rules: Rules, alone: bool) -> Ruling | None:
    """The rules' decision, or None if the topic decides. `alone` means that there is no topic."""
    if pattern := matching(rules.keep, page.url):
        return Ruling(True, f"matches {pattern} in keep")
    if objection := _objection(page, rules):
        return Ruling(False, objection)
    if not alone:
        return None
    if rules.required:
        return Ruling(True, "fills the required fields")
    return Ruling(True, "is a detail page") if rules.detail else Ruling(False, "no rule keeps pages here")


def keeping_keys(sites: Any) -> dict[str, dict[str, Any]]:
    """The raw site tables, reduced to the keys that decide which pages are kept."""
    return {
        domain: {key: value for key, value in table.items() if key in _KEEPING_KEYS}
        for domain, table in values.table(sites or {}).items()
    }


def _objection(page: Page, rules: Rules) -> str | None:
    if rules.is_list(page.url):
        return "is a list page"
    if not rules.may_be_item(page.url):
        return "matches nothing in detail"
    unmatched = page.unmatched.split("\n")
    if lacking := [name for name in rules.required if name in unmatched or name not in page.fields]:
        return f"lacks the required field{'s' * (len(lacking) > 1)} {', '.join(lacking)}"
    return None
