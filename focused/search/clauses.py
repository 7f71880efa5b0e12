"""Works out what a page must say to answer a query: its words, split by dictionary, or their synonyms."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from focused.search.query import Query
from focused.search.tokens import Phrase, is_unspaced, phrase_of, units
from focused.text.fold import singular
from focused.text.segment import segmenter
from focused.text.stopwords import STOP_WORDS

_MOST_WORDS_IN_SYNONYM = 6
_STOP_WORDS = frozenset(map(singular, STOP_WORDS))

Synonyms = Mapping[str, Sequence[str]]
_Table = dict[tuple[str, ...], list[Phrase]]


class Clause(NamedTuple):
    """Met by a page that has all of `typed`, or any of `synonyms`."""

    typed: tuple[Phrase, ...]
    synonyms: tuple[Phrase, ...] = ()


def clauses_of(query: Query, synonyms: Synonyms) -> list[Clause]:
    words = [word for phrase in query.words for run in phrase for word in _split(run)]
    clauses = [*_with_synonyms(words, _table(synonyms)), *(Clause((phrase,)) for phrase in query.phrases)]
    stop_words = {Clause(((word,),)) for word in words if word in _STOP_WORDS}
    stop_words -= {Clause((phrase,)) for phrase in query.phrases}
    return list(dict.fromkeys([clause for clause in clauses if clause not in stop_words] or clauses))


def phrases_in(clauses: Sequence[Clause]) -> list[Phrase]:
    return list(dict.fromkeys(phrase for clause in clauses for phrase in clause.typed + clause.synonyms))


def _split(run: str) -> list[str]:
    """Characters that the dictionary leaves single are most often a name, and so stay together."""
    if not is_unspaced(run) or len(run) <= 2:
        return [run]
    words: list[str] = []
    joining = False
    for word in segmenter().cut(run):
        single = len(word) == 1 and word not in _STOP_WORDS
        if single and joining:
            words[-1] += word
        else:
            words.append(word)
        joining = single
    return words


def _table(synonyms: Synonyms) -> _Table:
    """Each member of a group stands for all the others."""
    table: _Table = {}
    for head, others in synonyms.items():
        group = [phrase for phrase in map(phrase_of, (head, *others)) if phrase]
        for member in group:
            table.setdefault(units(member), []).extend(other for other in group if other != member)
    return table


def _with_synonyms(words: list[str], table: _Table) -> Iterator[Clause]:
    """The longest stretch that has synonyms comes first, as the dictionary splits 机器学习 in two."""
    while words:
        lengths = range(min(len(words), _MOST_WORDS_IN_SYNONYM), 1, -1)
        length = next((count for count in lengths if units(tuple(words[:count])) in table), 1)
        taken, words = tuple(words[:length]), words[length:]
        yield Clause(tuple((word,) for word in taken), tuple(dict.fromkeys(table.get(units(taken), ()))))
