"""Answers a query from the indexes of one job or several."""

from __future__ import annotations

import json
import logging
from collections.abc import Sequence
from contextlib import ExitStack
from datetime import date
from functools import partial
from typing import NamedTuple

from tantivy import DocAddress, Searcher

from focused.errors import InputError
from focused.job.folder import FINISHED, JobFolder
from focused.search.clauses import clauses_of, phrases_in
from focused.search.index import IndexFault, IndexFolder, Watermark, faults
from focused.search.page_ranks import PageRanks
from focused.search.query import Query, parse
from focused.search.results import Hit, Results
from focused.search.schema import KEY, RELEVANCE, SHOWN
from focused.search.scoring import compile_query
from focused.search.snippets import Highlighter, one_line
from focused.search.upkeep import catch_up

logger = logging.getLogger(__name__)

PAGE_RANK_WEIGHT = 0.3  # the best-linked page scores this much more than one that nothing links to
# PageRank reorders this many of a job's best matches. It only raises them, so any offset sees one order.
RERANKED = 300


class _Candidate(NamedTuple):
    score: float
    key: int
    address: DocAddress
    answer: _Answer


def search(
    jobs: Sequence[JobFolder],
    query: str,
    *,
    site: str | None = None,
    type: str | None = None,
    after: str | date | None = None,
    before: str | date | None = None,
    limit: int = 10,
    offset: int = 0,
) -> Results:
    """The best pages for `query`, which may be any string. Safe to call from several threads at once."""
    if limit < 0 or offset < 0:
        raise InputError("the limit and the offset cannot be negative")
    parsed = parse(query)
    for name, value in (("site", site), ("type", type), ("after", after), ("before", before)):
        if value:
            parsed.restrict(name, value)
    if parsed.is_empty:
        return Results(0, [])
    distinct = list({job.path.resolve(): job for job in reversed(jobs)}.values())[::-1]
    failures: list[JobFolder] = []
    while True:
        try:
            return _search(distinct, parsed, limit, offset)
        except _Failed as failure:
            failures.append(failure.job)
            _recover(failure, failures.count(failure.job))


class _Failed(Exception):
    def __init__(self, job: JobFolder, cause: object) -> None:
        super().__init__(cause)
        self.job = job


def _recover(failure: _Failed, count: int) -> None:
    """One failure may be a race with a rebuild. After two the index is damaged, and three are final."""
    if count == 2:
        IndexFolder(failure.job.path).discard()
    elif count > 2:
        raise InputError(f"its search index cannot be built: {one_line(str(failure))}", failure.job.path)


def _search(jobs: Sequence[JobFolder], query: Query, limit: int, offset: int) -> Results:
    with ExitStack() as stack:
        opened = [(job, _open(job, stack)) for job in jobs]
        answers = [_Answer(job, searcher, query, offset + limit) for job, searcher in opened]
        candidates = [candidate for answer in answers for candidate in answer.candidates]
        candidates.sort(key=lambda candidate: -candidate.score)
        hits = [candidate.answer.hit(candidate) for candidate in candidates[offset : offset + limit]]
        return Results(sum(answer.total for answer in answers), hits)


def _open(job: JobFolder, stack: ExitStack) -> Searcher:
    """The job's index, caught up if that can be done."""
    trouble: Exception | None = None
    try:
        catch_up(job, announce=partial(_announce, job))
    except (IndexFault, InputError) as error:  # A read-only job, or one on a full disk, keeps what it has.
        trouble = error
    try:
        searcher = stack.enter_context(IndexFolder(job.path).reading())
        with faults():
            Watermark.read(searcher)
    except IndexFault as fault:
        if isinstance(trouble, InputError):
            raise trouble from None
        raise _Failed(job, trouble or fault) from None
    # A store that cannot be opened may hold more than the index, unless its crawl ran to the end.
    if isinstance(trouble, IndexFault) or (trouble and job.state().get("state") != FINISHED):
        logger.warning("The newest pages of %s may be missing: its index cannot be updated", job.path)
    return searcher


def _announce(job: JobFolder, pages: int) -> None:
    logger.warning("Indexing %s new pages of %s before searching", f"{pages:,}", job.path)


class _Answer:
    """One job's best matches."""

    def __init__(self, job: JobFolder, searcher: Searcher, query: Query, depth: int) -> None:
        self._job, self._searcher = job, searcher
        try:
            with faults():
                clauses = clauses_of(query, Watermark.read(searcher).synonyms)
                match = compile_query(query, clauses, searcher)
                depth = min(max(depth, RERANKED), searcher.num_docs)
                # The engine multiplies each score by log2(2 + relevance).
                found = searcher.search(match, depth, weight_by_field=RELEVANCE)
                self.total: int = found.count  # type: ignore[attr-defined]
                self.candidates = self._rerank(found.hits)
        except IndexFault as fault:
            raise _Failed(job, fault) from None
        self._highlighter = Highlighter(phrases_in(clauses))

    def _rerank(self, hits: list[tuple[float, DocAddress]]) -> list[_Candidate]:
        ranks = PageRanks(IndexFolder(self._job.path).ranks_path)
        keys = map(int, self._searcher.fast_field_values(KEY, [address for _, address in hits]))  # type: ignore[arg-type]
        return [
            _Candidate(score * (1 + PAGE_RANK_WEIGHT * ranks.of(key) * (at < RERANKED)), key, address, self)
            for at, (key, (score, address)) in enumerate(zip(keys, hits, strict=True))
        ]

    def hit(self, candidate: _Candidate) -> Hit:
        try:
            with faults():
                shown = json.loads(self._searcher.doc(candidate.address)[SHOWN][0])
        except IndexFault as fault:
            raise _Failed(self._job, fault) from None
        title, snippet = one_line(shown["title"]), self._highlighter.snippet(shown["text"], shown["beside"])
        return Hit(
            job=str(self._job.path),
            key=candidate.key,
            url=shown["url"],
            title=title,
            snippet=snippet,
            highlights=self._highlighter.spans(snippet),
            title_highlights=self._highlighter.spans(title),
            score=candidate.score,
            relevance=shown["relevance"],
            published=shown["published"],
            content_type=shown["content_type"],
            filename=shown["filename"] and one_line(shown["filename"]),
        )
