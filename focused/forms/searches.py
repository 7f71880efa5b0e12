"""The search forms that a job has found. The first copy of each form fixes its search URLs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from functools import lru_cache
from itertools import islice
from urllib.parse import quote_plus

from focused import urls
from focused.config.access import WORD, Search
from focused.forms.detection import SearchForm, Submission, found_box, named_box
from focused.forms.html import escape, read_forms
from focused.job.job import Job
from focused.records import Body, Page
from focused.store import Interrupted, Store

_WORDS_NOTE, _MATCHED_NOTE = "search/words", "search/matched"
_LEARNED_WORDS = 10
_CACHED = 4096


def form_for(store: Store, submission: Submission) -> SearchForm | None:
    """The stored search form for a submission. No other is sent, whatever URL a page links to."""
    noted = store.notes.read(_route_note(submission))
    return SearchForm(**noted) if noted else None


def _route_note(submission: Submission) -> str:
    return f"search/route/{submission.route}"


class Searches:
    def __init__(self, job: Job) -> None:
        self._job, self._notes = job, job.store.notes
        self._matched: set[str] = set(self._notes.read(_MATCHED_NOTE, []))
        self._sought: set[str] = set()
        self._addresses = lru_cache(_CACHED)(self._noted_addresses)

    def on(self, page: Page, body: Body, search: Search | bool) -> Iterator[tuple[str, str]]:
        """Yields each word with its search URL. `search` is the value of the site's `search` key."""
        if (posted := Submission.from_address(body.url)).method == "POST":
            body = replace(body, url=posted.action)  # Relative URLs resolve against the form's action.
        if isinstance(search, Search) and search.url:
            yield from self._by_address(page, search.url)
        elif isinstance(search, Search):
            for form in self._named(body, search):
                yield from self._by_form(form, repr(search))
        elif search and self._job.options.find_forms:
            for each in read_forms(body):
                if box := found_box(each):
                    yield from self._by_form(SearchForm.of(each, box, None))

    def unmatched(self) -> list[str]:
        """The sites whose configured form was never found. Each is returned only once."""
        sought, self._sought = self._sought, set()
        return sorted(sought - self._matched)

    def _named(self, body: Body, search: Search) -> list[SearchForm]:
        boxes = ((form, named_box(form, search)) for form in read_forms(body, search.form))
        forms = [SearchForm.of(form, box, search) for form, box in boxes if box]
        sites = self._job.options.sites
        domain = [each for each in sites.domains(urls.host(body.url)) if "search" in sites.written[each]][-1]
        self._sought.add(domain)
        if forms and domain not in self._matched:
            self._matched.add(domain)
            self._write([_MATCHED_NOTE], sorted(self._matched))
        return forms

    def _by_address(self, page: Page, template: str) -> Iterator[tuple[str, str]]:
        note = f"search/encoding/{urls.host(urls.resolve(template, page.url) or page.url)}"
        if not (encoding := self._notes.read(note)):
            self._write([note], encoding := page.encoding or "utf-8")
        for word in self._words():
            # As in a browser, only the query is in the page's encoding.
            in_query = "?" in template.partition(WORD)[0]
            spelled = escape(word, encoding) if in_query else quote_plus(word).replace("+", "%20")
            if url := urls.resolve(template.replace(WORD, spelled), page.url, encoding):
                yield word, url

    def _by_form(self, form: SearchForm, stated: str = "") -> list[tuple[str, str]]:
        """The form's searches. It counts as a new form if its settings, `stated`, have changed."""
        notes = [f"search/form/{identity}/{urls.key(stated)}" for identity in form.identities]
        note = next((each for each in notes if self._notes.read_bytes(each)), None)
        if note is None:
            self._remember(notes, form)
        return self._addresses(note or notes[0], self._words())

    def _remember(self, notes: list[str], form: SearchForm) -> None:
        if (form.method == "POST" or form.tokens) and (url := form.address("")):
            notes = [*notes, _route_note(Submission.from_address(url))]
        self._write(notes, asdict(form))

    def _write(self, notes: list[str], value: object) -> None:
        """Retries an interrupted transaction itself, since it runs outside the page's commit."""
        while True:
            with suppress(Interrupted), self._job.store.transaction():
                for note in notes:
                    self._notes.write(note, value)
                return

    def _noted_addresses(self, note: str, words: tuple[str, ...]) -> list[tuple[str, str]]:
        form = SearchForm(**self._notes.read(note))
        return [(word, url) for word in words if (url := form.address(word))]

    def _words(self) -> tuple[str, ...]:
        """The words to search for. Learned words keep changing, so the first set is stored and reused."""
        if any(weight > 0 for weight in self._job.model.spec.words.values()):
            return tuple(self._guide_words())
        words = self._notes.read(_WORDS_NOTE)
        if not words and (words := list(islice(self._guide_words(), _LEARNED_WORDS))):
            self._write([_WORDS_NOTE], words)
        return tuple(words or ())

    def _guide_words(self) -> Iterator[str]:
        weights = self._job.model.topic.guide_words
        return (word for word in sorted(weights, key=lambda word: -weights[word]) if weights[word] > 0)
