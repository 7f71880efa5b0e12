"""The index's files, and the watermark that says how much of the store they hold."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

import tantivy
from filelock import FileLock

from focused.search.schema import ANALYZER, FORMAT, KIND, SCHEMA, SHOWN, WATERMARK, analyzer
from focused.store import Store

IS_WATERMARK = tantivy.Query.term_query(SCHEMA, KIND, WATERMARK, "basic")


class IndexFault(Exception):
    """The index cannot be read or written: it is missing or damaged, or the disk is full."""


@contextmanager
def faults() -> Iterator[None]:
    """The engine raises ValueError for everything, but for a panic, whose class cannot be imported."""
    try:
        yield
    except BaseException as error:
        if isinstance(error, ValueError | OSError) or type(error).__name__ == "PanicException":
            raise IndexFault(getattr(error, "strerror", None) or str(error)) from error
        raise


@dataclass(frozen=True)
class Watermark:
    """The last change that the index holds. It is a document, and so commits with the pages."""

    serial: int = 0
    key: int | None = None
    fetched: float = 0.0
    synonyms: dict[str, list[str]] = field(default_factory=dict)  # here, for a store that cannot be opened

    @classmethod
    def read(cls, searcher: tantivy.Searcher) -> Watermark:
        for _, address in searcher.search(IS_WATERMARK, 1, count=False).hits:
            return cls(**json.loads(searcher.doc(address)[SHOWN][0]))
        raise IndexFault("it has no watermark")

    def document(self) -> tantivy.Document:
        document = tantivy.Document()
        document.add_text(KIND, WATERMARK)
        document.add_bytes(SHOWN, json.dumps(asdict(self)).encode())
        return document

    def belongs_to(self, store: Store) -> bool:
        """False once the store has lost that change, as to a power cut, even if it has grown again."""
        if not self.serial:
            return True
        page = store.pages.get(self.key)
        if page is None or page.serial < self.serial:
            return False
        return page.serial > self.serial or page.fetched == self.fetched

    def is_level_with(self, store: Store) -> bool:
        return self.serial == store.pages.last_serial() and self.synonyms == stored_synonyms(store)


def stored_synonyms(store: Store) -> dict[str, list[str]]:
    return store.notes.read("model", {}).get("synonyms") or {}


class IndexFolder:
    def __init__(self, job: Path) -> None:
        self._root = job / "index"
        self.path = self._root / f"format-{FORMAT}"
        self.ranks_path = self.path / "standings"

    def lock(self) -> FileLock:
        """Held by whoever writes. The system frees it when its process dies."""
        self._root.mkdir(exist_ok=True)
        return FileLock(self._root / "write.lock", thread_local=False)

    def open(self) -> tantivy.Index:
        return _prepared(tantivy.Index.open(str(self.path)))

    def create(self) -> tantivy.Index:
        self.discard()
        self.path.mkdir(parents=True)
        return _prepared(tantivy.Index(SCHEMA, str(self.path)))

    def discard(self) -> None:
        """Remove the index, of this format and of any other."""
        for path in self._root.glob("format-*"):
            shutil.rmtree(path, ignore_errors=True)
            with suppress(OSError):
                path.unlink()

    def check(self) -> None:
        """Raise IndexFault unless a search could open the index."""
        with self.reading() as searcher:
            Watermark.read(searcher)

    @contextmanager
    def reading(self) -> Iterator[tantivy.Searcher]:
        """The index as last committed."""
        with faults():
            if not self.path.is_dir() or _may_write(self.path):
                yield self.open().searcher()
                return
            # Even a reader takes a lock file among the index's own, so it is shown them in another folder.
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as mirror:
                for file in self.path.glob("[!.]*"):
                    _link(file.absolute(), Path(mirror, file.name))
                yield tantivy.Index.open(mirror).searcher()


def _may_write(path: Path) -> bool:
    return os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids)


def _link(file: Path, link: Path) -> None:
    try:
        link.symlink_to(file)
    except OSError:  # Windows keeps symbolic links for the privileged
        shutil.copyfile(file, link)


def _prepared(index: tantivy.Index) -> tantivy.Index:
    index.register_tokenizer(ANALYZER, analyzer())
    return index
