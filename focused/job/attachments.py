"""Ties notices and their attachments together, in whichever order they are fetched."""

from __future__ import annotations

from dataclasses import replace

from focused import urls
from focused.extract import attached
from focused.job import inheritance, rescoring
from focused.job.history import History
from focused.job.parts import Parts
from focused.records import Page, Region, Step, Via
from focused.store.links import Entry, State
from focused.store.pages import KEPT, Stored


class Attachments:
    """Each method runs inside a commit. Those that return pages return the files that are kept only now."""

    def __init__(self, parts: Parts, history: History) -> None:
        self._store, self._history = parts.store, history
        self._admission, self._paths, self._frontier = parts.admission, parts.paths, parts.frontier

    def note(self, entry: Entry, page: Page) -> Page:
        """Before a page is stored. A notice gains the links that turned out to be files when fetched."""
        if attached.is_attachment(page):
            self._note_file(entry)
        if not attached.is_notice(page):
            return page
        content, media = Region.CONTENT, Via.MEDIA
        pairs = zip(page.link_keys, page.links, strict=True)
        keys = [key for key, link in pairs if link.region is content and link.via is not media]
        files = self._store.attachments.read_among(keys) if keys else None
        return replace(page, attachments=attached.listing(page, files)) if files else page

    def _note_file(self, entry: Entry) -> None:
        """Its notice may not have known it for one, by its address and anchor."""
        store, first = self._store, entry
        store.attachments.add(entry.key, entry.key)
        for _ in range(inheritance.MAX_REDIRECTS):
            if first.moved_from is not None and (earlier := store.links.get(first.moved_from)):
                store.attachments.add((first := earlier).key, first.key)
        notice = inheritance.source_notice(store, entry)
        if notice and not store.attachments.has(entry.key, notice.key):
            name = attached.name_of(entry.mention)
            store.attachments.add(entry.key, notice.key, name)
            store.pages.save(replace(notice, page=attached.with_file(notice.page, first.url, name)))

    def redirected(self, source: int, target: int) -> list[Stored]:
        names = self._store.attachments.notices(source)
        notices = filter(None, map(self._store.pages.get, names))
        return [kept for notice in notices if (kept := self._tie(target, notice, names[notice.key]))]

    def pass_on(self, notice: Stored) -> list[Stored]:
        """After a notice is stored."""
        files = attached.listed(notice.page)
        return [kept for url, name in files if (kept := self._tie(urls.key(url), notice, name))]

    def _refetch_scan(self, key: int) -> None:
        """Nothing may have promised that it was worth OCR, before this notice did."""
        link = self._store.links.get(key)
        if link and link.state == State.DONE and link.detail.startswith("scanned: pictures"):
            self._frontier.requeue([(key, link.host, link.priority)])

    def _tie(self, key: int, notice: Stored, name: str) -> Stored | None:
        store = self._store
        *_, key = chain = inheritance.redirect_chain(store, key)
        is_new = not store.attachments.has(key, notice.key)
        for each in chain:
            store.attachments.add(each, notice.key, name)
        old = store.pages.get(key)
        if old is None and is_new and notice.outcome == KEPT and self._admission.options.ocr:
            self._refetch_scan(key)
        if old is None or not attached.is_attachment(old.page):
            return None
        parent = store.pages.get(urls.key(old.page.parent)) if old.page.parent else None
        if parent and inheritance.rank(parent) > inheritance.rank(notice):
            return None
        outcome = rescoring.review_file(store, self._admission.options, old)
        new = store.pages.get(key) if outcome == KEPT != old.outcome else None
        if new and (visit := store.visits.get(key)) and visit.step == Step.DROPPED:
            self._paths.reset(visit)
        return new and self._history.replaced(None, new)
