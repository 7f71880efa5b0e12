"""Stores a page with its outcome: kept, dropped by a middleware, or a duplicate of a kept one."""

from __future__ import annotations

import dataclasses

from focused import urls
from focused.config.options import Options
from focused.extract.bare import is_only_headline
from focused.extract.dates import date_beside
from focused.records import LIST, Page, Refusal
from focused.scope import mobile, since
from focused.scope.robots_tags import NOINDEX
from focused.siterules.rules import matching
from focused.store import Store
from focused.store.links import Entry
from focused.store.pages import KEPT, Stored
from focused.text import duplicates
from focused.topic.relevance import MARKED

DUPLICATE, MARKED_COPY, KIND = "duplicate", "marked-copy", "kind"
ON_TOPIC = (KEPT, KIND)  # the outcomes of pages that are worth following

_NAMESAKES_COMPARED = 20


def keep(
    store: Store,
    options: Options,
    stored: Stored,
    refusal: Refusal | None,
    marked: bool = False,
    exempt: bool = False,
) -> tuple[Stored, str]:
    """Store a page as kept, unless it was refused or repeats a kept one. Returns it, and any detail.

    An `exempt` page is taken for nobody's copy, though later pages may be taken for its copies.
    A `marked` one is exempt too, and its kind and date do not count.
    """
    signature, bands = None, []
    if refusal is None and stored.page.noindex:
        refusal = Refusal(NOINDEX, "its robots tag or header asks that it not be indexed")
    if refusal is None and not marked:
        refusal = unwanted(stored.page, options)
    if (refusal is None or refusal.rule == MARKED) and options.duplicates == "drop":
        signature = duplicates.signature_of(stored.page)
    if signature:
        bands = duplicates.bands(signature)
        url, sites = stored.page.url, options.sites
        always = marked or exempt or (sites and matching(sites.policy(urls.host(url)).keep, url))
        if not always and (key := original_of(store, stored.key, signature)) is not None:
            refusal, bands = _copy_of(store, key), []
            store.pages.add_copy(key, stored.key)
        if refusal is None and mobile.is_used(sites, options.mobile):
            own = mobile.bands(stored.page)
            refusal = None if always else _mobile_copy(store, stored, own)
            bands = [] if refusal else bands + own.filed
    stored = dataclasses.replace(stored, outcome=refusal.rule if refusal else KEPT, signature=signature)
    store.pages.save(stored, bands)
    return stored, refusal.detail if refusal else ""


def original_of(store: Store, own_key: int, signature: bytes | None) -> int | None:
    """The key of a kept page whose main text the one with this signature repeats."""
    for key, other in store.pages.sharing(duplicates.bands(signature)) if signature else ():
        if key != own_key and signature and other and duplicates.alike(signature, other):
            return key
    return None


def _copy_of(store: Store, original: int, how: str = "") -> Refusal:
    repeats = f"repeats {store.links.url(original)}{how}"
    if store.pages.outcome(original) == MARKED:
        return Refusal(MARKED_COPY, f"{repeats}, which is marked as not relevant")
    return Refusal(DUPLICATE, repeats)


def unwanted(page: Page, options: Options) -> Refusal | None:
    """Why a page on the topic is no item all the same."""
    is_bare = options.wants(page.kind) and not options.wants(LIST) and is_only_headline(page)
    if is_bare or not options.wants(page.kind):
        rules = options.sites.policy(urls.host(page.url))
        # A site's rules know its items better than a page's structure shows them.
        if not (matching(rules.keep + rules.detail, page.url) or rules.required):
            kind = "it is only a headline, and list" if is_bare else page.kind
            return Refusal(KIND, f"it is on the topic, but {kind} is not in FOCUSED_KINDS")
    return since.too_old(page, options.since)


def stays(earlier: Stored | None, page: Page, options: Options) -> bool:
    """A list that was kept before pages had kinds stays as it was, whatever it lists now."""
    is_old_item = earlier is not None and earlier.outcome == KEPT and earlier.page.kind is None
    return is_old_item and page.kind == LIST and not page.noindex and unwanted(page, options) is not None


def dated(store: Store, entry: Entry, page: Page) -> Page:
    """A page that gives no date takes the one beside its link on a list."""
    if page.published or page.kind == LIST or not (day := date_beside(entry.anchor, entry.context)):
        return page
    source = store.pages.get(entry.source)
    return dataclasses.replace(page, published=day) if source and source.page.kind == LIST else page


def _mobile_copy(store: Store, stored: Stored, bands: mobile.Bands) -> Refusal | None:
    # Hundreds of pages may share a title, and would crowd out the others.
    for some, most in ((bands.paired, None), (bands.titled, _NAMESAKES_COMPARED)):
        for key in list(dict(store.pages.sharing(some)))[:most]:
            other = store.pages.get(key) if key != stored.key else None
            if other and mobile.are_copies(stored.page, other.page):
                store.pages.add_copy(key, stored.key)
                return _copy_of(store, key, " in another template")
    return None
