"""Stores a page with its outcome: kept, dropped by a middleware, or a duplicate of a kept one."""

from __future__ import annotations

import dataclasses

from focused import urls
from focused.config.options import Options
from focused.records import Refusal
from focused.scope import mobile
from focused.scope.robots_tags import NOINDEX
from focused.siterules.rules import matching
from focused.store import Store
from focused.store.pages import KEPT, Stored
from focused.text import duplicates
from focused.topic.relevance import MARKED

DUPLICATE, MARKED_COPY = "duplicate", "marked-copy"

_NAMESAKES_COMPARED = 20


def keep(
    store: Store, options: Options, stored: Stored, refusal: Refusal | None, exempt: bool = False
) -> tuple[Stored, str]:
    """Store a page as kept, unless it was refused or repeats a kept one. Returns it, and any detail.

    An `exempt` page is taken for nobody's copy, though later pages may be taken for its copies.
    """
    signature, bands = None, []
    if refusal is None and stored.page.noindex:
        refusal = Refusal(NOINDEX, "its robots tag or header asks that it not be indexed")
    if (refusal is None or refusal.rule == MARKED) and options.duplicates == "drop":
        signature = duplicates.prints(stored.page).signature
    if signature:
        bands = duplicates.bands(signature)
        url, sites = stored.page.url, options.sites
        always = exempt or (sites and matching(sites.policy(urls.host(url)).keep, url))
        for key, other in () if always else store.pages.sharing(bands):
            if key != stored.key and other and duplicates.alike(signature, other):
                refusal, bands = _copy_of(store, key), []
                store.pages.add_copy(key, stored.key)
                break
        if refusal is None and mobile.is_used(sites, options.mobile):
            own = mobile.bands(stored.page)
            refusal = None if always else _mobile_copy(store, stored, own)
            bands = [] if refusal else bands + own.filed
    stored = dataclasses.replace(stored, outcome=refusal.rule if refusal else KEPT, signature=signature)
    store.pages.save(stored, bands)
    return stored, refusal.detail if refusal else ""


def _copy_of(store: Store, original: int, how: str = "") -> Refusal:
    repeats = f"repeats {store.links.url(original)}{how}"
    if store.pages.outcome(original) == MARKED:
        return Refusal(MARKED_COPY, f"{repeats}, which is marked as not relevant")
    return Refusal(DUPLICATE, repeats)


def _mobile_copy(store: Store, stored: Stored, bands: mobile.Bands) -> Refusal | None:
    # Hundreds of pages may share a title, and would crowd out the others.
    for some, most in ((bands.paired, None), (bands.titled, _NAMESAKES_COMPARED)):
        for key in list(dict(store.pages.sharing(some)))[:most]:
            other = store.pages.get(key) if key != stored.key else None
            if other and mobile.are_copies(stored.page, other.page):
                store.pages.add_copy(key, stored.key)
                return _copy_of(store, key, " in another template")
    return None
