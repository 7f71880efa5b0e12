"""What the extractors of attachments have in common."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from focused.errors import Unreadable
from focused.extract.base import Extractor
from focused.extract.documents.draft import Draft
from focused.records import Body, Page

_MAX_DETAIL = 200


class DocumentExtractor(Extractor):
    heavy = True

    def extract(self, body: Body) -> Page:
        draft = Draft(body.url)
        with failures_as_broken():
            return draft.page(self.read(body.data, draft))

    @abstractmethod
    def read(self, data: bytes, draft: Draft) -> str:
        """Write the document into the draft, and return its content type."""


@contextmanager
def failures_as_broken() -> Iterator[None]:
    """On a damaged file the libraries raise errors of every kind, most of them undocumented."""
    try:
        yield
    except (Unreadable, MemoryError):
        raise
    except Exception as error:
        raise Unreadable("broken", (str(error) or type(error).__name__)[:_MAX_DETAIL]) from error
