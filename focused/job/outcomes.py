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

DUPLICATE = "duplicate"

_NAMESAKES_COMPARED = 20


def keep(store: Store, options: Options, stored: Stored, refusal: Refusal | None) -> tuple[Stored, str]:
    """Store a page as kept, unless it was refused or repeats a kept one. Returns it, and any detail."""
    signature, bands = None, []
    if refusal is None and stored.page.noindex:
        refusal = Refusal(NOINDEX, "its robots tag or header asks that it not be indexed")
    if refusal is None and options.duplicates == "drop":
        signature = duplicates.prints(stored.page).signature
    if signature:
        bands = duplicates.bands(signature)
        url, sites = stored.page.url, options.sites
        always = sites and matching(sites.policy(urls.host(url)).keep, url)
        for key, other in () if always else store.pages.sharing(bands):
            if key != stored.key and other and duplicates.alike(signature, other):
                refusal, bands = Refusal(DUPLICATE, f"repeats {store.links.url(key)}"), []
                store.pages.add_copy(key, stored.key)
                break
        if refusal is None and mobile.is_used(sites, options.mobile):
            own = mobile.bands(stored.page)
            refusal = None if always else _mobile_copy(store, stored, own)
            bands = [] if refusal else bands + own.filed
    stored = dataclasses.replace(stored, outcome=refusal.rule if refusal else KEPT, signature=signature)
    store.pages.save(stored, bands)
    return stored, refusal.detail if refusal else ""


def _mobile_copy(store: Store, stored: Stored, bands: mobile.Bands) -> Refusal | None:
    # Hundreds of pages may share a title, and would crowd out the others.
    for some, most in ((bands.paired, None), (bands.titled, _NAMESAKES_COMPARED)):
        for key in list(dict(store.pages.sharing(some)))[:most]:
            other = store.pages.get(key) if key != stored.key else None
            if other and mobile.are_copies(stored.page, other.page):
                store.pages.add_copy(key, stored.key)
                return Refusal(DUPLICATE, f"repeats {other.page.url} in another template")
    return None
