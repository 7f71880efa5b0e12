"""Works out every phrase that counts towards each guide word, through synonyms and concepts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from focused.text.fold import relatives
from focused.text.phrases import Phrase, parts
from focused.topic.spec import DEFAULT_WEIGHT, TopicSpec

RELATIVE_CLOSENESS = 0.5  # of "chemical" to "chemistry"

Neighbours = dict[str, dict[str, float]]


@dataclass(frozen=True, slots=True)
class Term:
    """A guide word, and the phrases that stand for it, each with its closeness from 0 to 1."""

    word: str
    weight: float
    phrases: tuple[tuple[Phrase, float], ...]


def terms(spec: TopicSpec) -> list[Term]:
    neighbours = _neighbours(spec)
    weights = {_key(word): (word, weight) for word, weight in spec.words.items()}
    for word in _unanchored(spec, neighbours):
        weights[_key(word)] = word, DEFAULT_WEIGHT
    found = []
    for key, (word, weight) in weights.items():
        # A word with a weight of its own is not counted a second time under another.
        forms = {form: near for form, near in _forms(key, spec, neighbours).items() if form not in weights}
        phrases = tuple((Phrase(form), near) for form, near in ({key: 1.0} | forms).items())
        found += [Term(word, weight, phrases)] if weight else []
    return found


def phrases_for(words: Iterable[str], spec: TopicSpec) -> list[Phrase]:
    """These words, and whatever else stands for them in the topic."""
    neighbours = _neighbours(spec)
    return [Phrase(form) for word in words for form in _forms(_key(word), spec, neighbours)]


def _key(word: str) -> str:
    return " ".join(parts(word))


def _neighbours(spec: TopicSpec) -> Neighbours:
    """Synonyms lead both ways, and a concept only down to its words."""
    neighbours: Neighbours = {}
    for concept, members in spec.concepts.items():
        neighbours.setdefault(_key(concept), {}).update({_key(word): near for word, near in members.items()})
    for word, synonyms in spec.synonyms.items():
        for synonym in synonyms:
            neighbours.setdefault(_key(word), {})[_key(synonym)] = 1.0
            neighbours.setdefault(_key(synonym), {})[_key(word)] = 1.0
    return neighbours


def _reach(key: str, neighbours: Neighbours) -> dict[str, float]:
    """Every word that `key` leads to, with the product of the closenesses along the best way there."""
    reached, pending = {key: 1.0}, [key]
    while pending:
        word = pending.pop()
        for other, near in neighbours.get(word, {}).items():
            if reached[word] * near > reached.get(other, 0):
                reached[other] = reached[word] * near
                pending.append(other)
    return reached


def _forms(key: str, spec: TopicSpec, neighbours: Neighbours) -> Mapping[str, float]:
    forms = dict.fromkeys(relatives(key), RELATIVE_CLOSENESS)
    for head, synonyms in spec.synonyms.items():
        group = [_key(word) for word in (head, *synonyms)]
        forms |= dict.fromkeys(_reworded(key, group), 1.0)
    return forms | _reach(key, neighbours)


def _reworded(key: str, group: list[str]) -> Iterator[str]:
    """A synonym also replaces a word inside a phrase: 研究生招生 gives 硕士招生."""
    for word in group:
        for start, end in Phrase(word).spans(key):
            yield from (_key(key[:start] + other + key[end:]) for other in group)


def _unanchored(spec: TopicSpec, neighbours: Neighbours) -> Iterator[str]:
    """The heads of synonyms and concepts that no guide word leads to. They become guide words themselves."""
    given = [_key(word) for word in spec.words]
    covered = {word for key in given for word in _reach(key, neighbours)}
    for head, synonyms in spec.synonyms.items():
        if any(Phrase(word).spans(key) for word in (head, *synonyms) for key in given):
            covered.add(_key(head))
    reach = {head: _reach(_key(head), neighbours) for head in (*spec.concepts, *spec.synonyms)}
    for head in sorted(reach, key=lambda head: -len(reach[head])):  # a concept before those inside it
        if _key(head) not in covered:
            covered |= reach[head].keys()
            yield head
