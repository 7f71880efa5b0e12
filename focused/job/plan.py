"""Reads and checks the spider's arguments, and the files that they name."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from focused.errors import InputError
from focused.job.seeds import Seeds, parse_seeds
from focused.policy import values
from focused.ranking import STRATEGIES
from focused.text.decode import read_text_file
from focused.topic import TopicSpec, load_spec, parse_words

ARGUMENTS = ("seeds", "topic", "words", "strategy", "recrawl")
RECRAWLS = ("new", "due", "all", "continuous")
DEFAULT_STRATEGY = "learn"


@dataclass(frozen=True)
class Plan:
    """What the user asked for."""

    name: str
    inputs: dict[str, str]  # seeds, topic and words, with paths made absolute: the same for the same job
    seeds: Seeds
    spec: TopicSpec
    strategy: str
    recrawl: str | None


def read_plan(arguments: Mapping[str, str]) -> Plan:
    for name in arguments:
        if name not in ARGUMENTS:
            raise InputError(f"unknown argument -a {name}; {values.suggest(name, ARGUMENTS)}")
    if not arguments.get("seeds"):
        raise InputError("no seeds were given; add -a seeds=FILE, a file with one address a line")
    strategy = _choose("strategy", arguments.get("strategy") or DEFAULT_STRATEGY, tuple(STRATEGIES))
    recrawl = _choose("recrawl", arguments["recrawl"], RECRAWLS) if arguments.get("recrawl") else None
    seeds, path = _read_seeds(str(arguments["seeds"]))
    topic = arguments.get("topic")
    spec = read_spec(topic or _beside(path), arguments.get("words"))
    inputs = {
        "seeds": str(path.resolve() if path else arguments["seeds"]),
        "topic": str(Path(topic).expanduser().resolve()) if topic else "",
        "words": arguments.get("words", ""),
    }
    return Plan(path.stem if path else "job", inputs, seeds, spec, strategy, recrawl)


def read_spec(topic: str | Path | None, words: str | None) -> TopicSpec:
    spec = load_spec(Path(topic).expanduser()) if topic else TopicSpec()
    return spec.with_words(parse_words(words)) if words else spec


def _choose(name: str, value: str, choices: tuple[str, ...]) -> str:
    if value.strip().lower() not in choices:
        raise InputError(f"unknown {name} {value!r}; choose from {', '.join(choices)}")
    return value.strip().lower()


def _read_seeds(written: str) -> tuple[Seeds, Path | None]:
    if re.match(r"\s*(https?|ftp)://", written, re.IGNORECASE):
        return parse_seeds(re.sub(r"\s+|[,，](?=(?:https?|ftp)://)", "\n", written.strip()), "-a seeds"), None
    path = Path(written).expanduser()
    return parse_seeds(read_text_file(path), path), path


def _beside(seeds: Path | None) -> Path | None:
    topic = seeds and seeds.with_suffix(".toml")
    return topic if topic and topic.exists() else None
