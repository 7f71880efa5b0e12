"""Jobs whose stores are filled directly, as a crawl would have left them."""

import time
from contextlib import contextmanager

from focused import urls
from focused.job.folder import JobFolder
from focused.records import Page, Verdict
from focused.search import search
from focused.store.links import Entry, State
from focused.store.pages import KEPT, Stored
from focused.store.visits import Visit, pack

SITE = "http://www.uni.test/"


def address(name):
    return name if "://" in name else SITE + name


class Filled:
    def __init__(self, path):
        path.mkdir(parents=True, exist_ok=True)
        self.path, self.folder = path, JobFolder(path)
        self.folder.open_store().close()
        self._store = None

    @contextmanager
    def together(self):
        """Whatever is added inside shares one commit."""
        if self._store:
            yield self._store
            return
        with self.folder.open_store() as self._store, self._store.transaction():
            yield self._store
        self._store = None

    def add(self, name, title="", text="", *, relevance=0.5, outcome=KEPT, links=(), mention=None, **fields):
        url = address(name)
        key = urls.key(url)
        with self.together() as store:
            if store.links.get(key) is None:
                store.links.add([Entry(key, url, urls.host(url), 1, state=State.DONE, **(mention or {}))])
            page = Page(url, title=title, text=text, **fields)
            store.pages.save(Stored(key, page, Verdict(relevance), outcome, time.time()))
            store.visits.save(Visit(key, relevance, targets=pack([urls.key(address(to)) for to in links])))

    def set_synonyms(self, synonyms):
        with self.folder.open_store() as store:
            store.notes.write("model", {"synonyms": synonyms})

    def search(self, query, **options):
        return search([self.folder], query, **options)

    def ranked(self, query, **options):
        return [hit.url.removeprefix(SITE) for hit in self.search(query, **options).hits]

    def found(self, query, **options):
        return set(self.ranked(query, **options))


def marked(text, spans):
    return [text[start:end] for start, end in spans]
