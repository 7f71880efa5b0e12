"""The latest version of every page that was read, kept or not, with its verdict."""

from __future__ import annotations

import dataclasses
import heapq
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from focused.records import Page, Verdict
from focused.store.database import Queries, Row

KEPT = "kept"
GONE = "gone"
NEW, CHANGED = "new", "changed"

_BATCH = 200
_SERIALS = 0  # the name of a lock
_MOST_CANDIDATES = 200
_STORED = [field.name for field in dataclasses.fields(Page) if field.init and field.name != "links"]
_SELECT = (
    "SELECT pages.key, page, pages.relevance, reasons, outcome, fetched, signature, serial, "
    "links.depth, links.anchor, links.label, sources.url, "
    "(SELECT change FROM changes WHERE changes.key = pages.key ORDER BY changes.id DESC LIMIT 1) "
    "FROM pages JOIN links ON links.key = pages.key LEFT JOIN links AS sources ON sources.key = links.source"
)


@dataclass(frozen=True, slots=True)
class Stored:
    key: int
    page: Page  # without its links
    verdict: Verdict
    outcome: str  # KEPT, GONE, or the rule that dropped it
    fetched: float
    signature: bytes | None = None
    serial: int = 0  # grows with every change to any page
    depth: int = 0
    anchor: str = ""
    referrer: str | None = None
    change: str = NEW  # CHANGED if this version replaced a kept one


def page_json(page: Page) -> str:
    return json.dumps({name: value for name in _STORED if (value := getattr(page, name))}, ensure_ascii=False)


def _stored(row: Row) -> Stored:
    key, page, relevance, reasons, outcome, fetched, signature, serial, depth, *rest = row
    anchor, label, referrer, change = rest
    verdict = Verdict(relevance, tuple(map(tuple, json.loads(reasons))))
    page, anchor, change = Page(**json.loads(page)), anchor or label, CHANGED if change == CHANGED else NEW
    return Stored(key, page, verdict, outcome, fetched, signature, serial, depth, anchor, referrer, change)


class Pages(Queries):
    def save(self, stored: Stored, bands: Iterable[int] = ()) -> None:
        """Add or replace a page. Later pages find it as an original by its `bands`."""
        with self._db.transaction():
            self._db.lock([_SERIALS], together=True)
            before = self.outcome(stored.key)
            if before is not None:
                self._db.run("DELETE FROM pages WHERE key = ?", stored.key)
            self._db.counts[KEPT] += (stored.outcome == KEPT) - (before == KEPT)
            self._db.run(
                "INSERT INTO pages (key, outcome, relevance, fetched, signature, reasons, page) "
                "VALUES (?, ?, ?, ?, ?, ?, ?)",
                *(stored.key, stored.outcome, stored.verdict.relevance, stored.fetched, stored.signature),
                json.dumps(stored.verdict.reasons, ensure_ascii=False),
                page_json(stored.page),
            )
            self._db.run_many(
                "INSERT INTO bands VALUES (?, ?) ON CONFLICT DO NOTHING",
                ((band, stored.key) for band in bands),
            )

    def outcome(self, key: int) -> str | None:
        return self._db.value("SELECT outcome FROM pages WHERE key = ?", key)

    def get(self, key: int | None) -> Stored | None:
        row = self._db.row(f"{_SELECT} WHERE pages.key = ?", key)
        return _stored(row) if row else None

    def drop(self, key: int) -> None:
        """Forget a page that was not kept."""
        self._db.run(f"DELETE FROM pages WHERE key = ? AND outcome != '{KEPT}'", key)

    def first_of_each_host(self, count: int) -> dict[str, list[int]]:
        """By host, the keys of the pages with text of their own that were found first."""
        rows = self._db.rows(
            "SELECT host, key FROM (SELECT host, links.key, "
            "row_number() OVER (PARTITION BY host ORDER BY links.id) AS place "
            "FROM pages JOIN links ON links.key = pages.key "
            f"WHERE outcome NOT IN ('{GONE}', 'not-found', 'duplicate')) AS numbered "
            "WHERE place <= ? ORDER BY host, place",
            count,
        )
        found: dict[str, list[int]] = {}
        for host, key in rows:
            found.setdefault(host, []).append(key)
        return found

    def sharing(self, bands: Iterable[int]) -> list[tuple[int, bytes]]:
        """Key and signature of kept or rejected pages that share a band. It is locked until the commit."""
        bands = list(bands)
        self._db.lock(bands)
        among, listed = self._db.among(bands)
        return self._db.rows(
            "SELECT pages.key, signature FROM bands CROSS JOIN pages "
            f"WHERE band {among} AND pages.key = bands.key AND outcome || '' IN ('{KEPT}', 'marked') "
            f"LIMIT {_MOST_CANDIDATES}",
            listed,
        )

    def add_copy(self, original: int, key: int) -> None:
        self._db.run("INSERT INTO copies VALUES (?, ?) ON CONFLICT DO NOTHING", original, key)

    def drop_copy(self, original: int, key: int) -> None:
        self._db.run("DELETE FROM copies WHERE original = ? AND key = ?", original, key)

    def copies(self, original: int) -> list[tuple[int, str, bytes]]:
        """Key, outcome and signature of the pages that were once dropped for repeating this one."""
        return self._db.rows(
            "SELECT pages.key, outcome, signature FROM copies CROSS JOIN pages "
            "WHERE original = ? AND pages.key = copies.key",
            original,
        )

    def ranked(self, outcome: str = KEPT) -> Iterator[Stored]:
        """Pages with one outcome, the most relevant first."""
        sql = f"{_SELECT} WHERE outcome = ? ORDER BY pages.relevance DESC, serial"
        return map(_stored, self._db.stream(sql, outcome))

    def relevances(self, *outcomes: str) -> dict[int, float]:
        """By key, of all pages with these outcomes."""
        sql = "SELECT key, relevance FROM pages WHERE outcome = ?"
        return {key: relevance for outcome in outcomes for key, relevance in self._db.stream(sql, outcome)}

    def all_ranked(self, with_kept: bool) -> Iterator[Stored]:
        """The dropped pages, or all, the most relevant first. The index orders each outcome."""
        outcomes = [outcome for (outcome,) in self._db.rows("SELECT DISTINCT outcome FROM pages")]
        streams = [self.ranked(outcome) for outcome in outcomes if with_kept or outcome != KEPT]
        return heapq.merge(*streams, key=lambda stored: (-stored.verdict.relevance, stored.serial))

    def best(self, count: int, outcome: str = KEPT) -> list[Stored]:
        sql = f"{_SELECT} WHERE outcome = ? ORDER BY pages.relevance DESC, serial LIMIT ?"
        return list(map(_stored, self._db.rows(sql, outcome, count)))

    def first(self, count: int, outcome: str) -> list[Stored]:
        sql = f"{_SELECT} WHERE outcome || '' = ? ORDER BY serial LIMIT ?"
        return list(map(_stored, self._db.rows(sql, outcome, count)))

    def last_serial(self) -> int:
        """Every change up to this serial has committed."""
        serial = self._db.value("SELECT max(serial) FROM pages") or 0
        self._db.lock([_SERIALS])  # Another worker may have drawn a lower one, and not committed yet.
        return serial

    def count_after(self, serial: int) -> int:
        """How many kept pages have changed after this serial."""
        return self._db.value(
            "SELECT count(*) FROM pages WHERE serial > ? AND outcome || '' = ?", serial, KEPT
        )

    def batches(self, after: int = 0) -> Iterator[list[Stored]]:
        """Pages changed after the serial `after` and before this call. The caller may write meanwhile."""
        last = self.last_serial()
        sql = f"{_SELECT} WHERE serial > ? AND serial <= ? ORDER BY serial LIMIT {_BATCH}"
        while batch := list(map(_stored, self._db.rows(sql, after, last))):
            after = batch[-1].serial
            yield batch
