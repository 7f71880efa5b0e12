"""Builds the engine's query from objects, never from a string, so that no text can act as an operator."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence

from tantivy import FieldType, Occur, Searcher
from tantivy import Query as Match

from focused.search.clauses import Clause
from focused.search.query import Query
from focused.search.schema import (
    ALL,
    ANCHOR,
    DAY,
    HEADINGS,
    HEADLINE,
    KIND,
    PAGE,
    SCHEMA,
    TITLE,
    headline_token,
)
from focused.search.tokens import Phrase, placed

FIELD_WEIGHTS = {TITLE: 2.0, ANCHOR: 1.0, HEADINGS: 0.5}  # added to a word's score in the whole page
IN_ORDER_WEIGHTS = {TITLE: 1.0, ALL: 0.5}  # for the query's words standing together, as typed
HEADLINE_WEIGHT = 8.0  # times the rarity of the words, for a title that is the query and nothing else
SYNONYM_WEIGHT = 0.5

Part = tuple[Occur, Match]


def compile_query(query: Query, clauses: Sequence[Clause], searcher: Searcher) -> Match:
    musts = [_meets(clause, ALL, searcher) for clause in clauses]
    parts = [(Occur.Must, match) for match in musts or [Match.const_score_query(_is(KIND, PAGE), 1)]]
    parts += [(Occur.Should, match) for match in _bonuses(query, clauses, searcher)]
    parts += [(Occur.MustNot, _contains(ALL, phrase)) for phrase in query.excluded]
    return Match.boolean_query([*parts, *_filters(query)])


def _bonuses(query: Query, clauses: Sequence[Clause], searcher: Searcher) -> Iterator[Match]:
    for name, weight in FIELD_WEIGHTS.items():
        yield from (Match.boost_query(_meets(clause, name, searcher), weight) for clause in clauses)
    typed = [phrase for clause in clauses for phrase in clause.typed]
    if len(typed) > 1:
        for name, weight in IN_ORDER_WEIGHTS.items():
            yield Match.boost_query(_contains(name, query.wording), weight)
    if typed:
        bonus = HEADLINE_WEIGHT * _rarity([query.wording], searcher)
        yield Match.const_score_query(_is(HEADLINE, headline_token(query.wording)), bonus)


def _meets(clause: Clause, name: str, searcher: Searcher) -> Match:
    typed = _joined(Occur.Must, [_contains(name, phrase) for phrase in clause.typed])
    if not clause.synonyms:
        return typed
    # A rare synonym would outscore the word that was asked for, so its rarity is capped at that word's.
    rarity, options = _rarity(clause.typed, searcher), [typed]
    for phrase in clause.synonyms:
        weight = SYNONYM_WEIGHT * min(1.0, rarity / _rarity([phrase], searcher))
        options.append(Match.boost_query(_contains(name, phrase), weight))
    return _joined(Occur.Should, options)


def _rarity(phrases: Iterable[Phrase], searcher: Searcher) -> float:
    """BM25's inverse document frequency, summed over the tokens as the engine sums it for a phrase."""
    counts = [searcher.doc_freq(ALL, token) for phrase in phrases for _, token in placed(phrase)]
    return sum(math.log(1 + (max(searcher.num_docs - count, 0) + 0.5) / (count + 0.5)) for count in counts)


def _filters(query: Query) -> Iterator[Part]:
    for name, values in query.wanted.items():
        yield _unscored(_joined(Occur.Should, [_is(name, value) for value in values]))
    for name, values in query.unwanted.items():
        yield from ((Occur.MustNot, _is(name, value)) for value in values)
    if query.after or query.before:
        last = query.before - 1 if query.before else None
        yield _unscored(Match.range_query(SCHEMA, DAY, FieldType.Integer, query.after, last))


def _unscored(match: Match) -> Part:
    return Occur.Must, Match.const_score_query(match, 0.0)


def _contains(name: str, phrase: Phrase) -> Match:
    tokens = placed(phrase)
    if len(tokens) == 1:
        return Match.term_query(SCHEMA, name, tokens[0][1], "freq")
    return Match.phrase_query(SCHEMA, name, [*tokens])


def _is(name: str, value: str) -> Match:
    return Match.term_query(SCHEMA, name, value, "basic")


def _joined(occur: Occur, matches: list[Match]) -> Match:
    return matches[0] if len(matches) == 1 else Match.boolean_query([(occur, match) for match in matches])
