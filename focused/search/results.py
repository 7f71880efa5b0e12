"""What a search returns."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

Span = tuple[int, int]  # code points, from the first to one past the last


@dataclass(frozen=True, slots=True)
class Hit:
    """One page. Its texts are plain, on one line, and free of control characters."""

    job: str  # the job's folder
    key: int
    url: str
    title: str
    snippet: str
    highlights: list[Span]  # in the snippet
    title_highlights: list[Span]
    score: float
    relevance: float
    published: str | None
    content_type: str
    filename: str | None


@dataclass(frozen=True, slots=True)
class Results:
    total: int
    hits: list[Hit]

    def __iter__(self) -> Iterator[Hit]:
        return iter(self.hits)
