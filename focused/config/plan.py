"""Reads and checks the spider's arguments, and the files and addresses that they name."""

from __future__ import annotations

import dataclasses
import hashlib
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

from focused import urls, values
from focused.config.packaged import Packaged, write_whole
from focused.config.remote_topic import check_fetched
from focused.config.seeds import Seeds, parse_seeds, read_seeds
from focused.errors import InputError
from focused.ranking import STRATEGIES
from focused.text.decode import decode_user_file
from focused.topic import TopicSpec, load_spec, parse_words
from focused.topic.spec import parse_spec, words_as_text

ARGUMENTS = ("seeds", "topic", "words", "strategy", "recrawl")
RECRAWLS = ("new", "due", "all", "continuous")
DEFAULT_STRATEGY = "learn"
LIST = "list:"  # a prefix that marks a URL as a list of seeds, not a seed

Fetch = Callable[[str], bytes]

_COPIES = ".inputs"  # beside the jobs: the files that came from an egg or from an address
_ADDRESS = re.compile(r"\s*(https?|ftp)://", re.IGNORECASE)
_BARE_ADDRESS = re.compile(
    r"(www(\.[\w-]+){2,}|([\w-]+\.)+(cn|com|edu|gov|net|org))([:/,，]|$)", re.IGNORECASE
)
_NO_FILE_NAME = re.compile(r"[^./\\]+")
_WEB_PAGE = re.compile(r"\s*<(!doctype|html)", re.IGNORECASE)


@dataclass(frozen=True)
class Plan:
    """What the user asked for."""

    name: str
    inputs: dict[str, str]  # seeds, topic and words, with absolute paths; identifies the job
    seeds: Seeds
    spec: TopicSpec
    strategy: str
    recrawl: str | None


def read_plan(given: Mapping[str, Any], jobs: str | None = None, fetch: Fetch | None = None) -> Plan:
    """`jobs` is FOCUSED_JOBS, and `fetch` gives the body at an address."""
    arguments = {name: _as_text(name, value, _copies(jobs)) for name, value in given.items()}
    check_names(arguments)
    strategy, recrawl = read_choices(arguments)
    copies, words = _copies(jobs), arguments.get("words", "")
    seeds_from, topic_from = str(arguments["seeds"]), str(arguments.get("topic") or "")
    with Packaged.under(copies) as files:
        seeds, name, path = _read_seeds(seeds_from, files, fetch)
        if _ADDRESS.match(topic_from):
            spec = _fetch_topic(_fetchable(topic_from, "-a topic"), copies, fetch)
        else:
            topic = files.find(topic_from) if topic_from else _beside(path)
            if topic and _NO_FILE_NAME.fullmatch(topic_from) and _is_missing(topic):
                raise InputError("no such file; guide words are given as -a words=WORDS", topic_from)
            spec = load_spec(topic) if topic else TopicSpec()
            topic_from = str(topic.resolve()) if topic and topic_from else ""
    inputs = {"seeds": str(path.resolve()) if path else seeds_from, "topic": topic_from, "words": words}
    return Plan(name, inputs, seeds, _with_words(spec, words), strategy, recrawl)


def read_spec(topic: str | Path | None, words: str | None) -> TopicSpec:
    with Packaged.under(_copies(None)) as files:
        return _with_words(load_spec(files.find(topic)) if topic else TopicSpec(), words)


def check_names(arguments: Mapping[str, str]) -> None:
    for name in arguments:
        if name.isupper() and name.lower() not in ARGUMENTS:
            raise InputError(f"unknown argument -a {name}; a setting is given as -s {name}=VALUE")
        if name not in ARGUMENTS:
            raise InputError(f"unknown argument -a {name}; {values.suggest(name, ARGUMENTS)}")
    if not arguments.get("seeds"):
        raise InputError("no seeds were given; add -a seeds=FILE, a file with one address a line")


def check_scheme(written: str, path: Path) -> None:
    """Rejects what looks like a URL without a scheme, which would be taken for a file name."""
    if _BARE_ADDRESS.match(written) and _is_missing(path):
        raise InputError("no such file; begin an address with https:// or http://", written)


def read_choices(arguments: Mapping[str, str]) -> tuple[str, str | None]:
    """The strategy, and the kind of recrawl."""
    strategy = _choose("strategy", arguments.get("strategy") or DEFAULT_STRATEGY, tuple(STRATEGIES))
    return strategy, _choose("recrawl", arguments["recrawl"], RECRAWLS) if arguments.get("recrawl") else None


def _as_text(name: str, value: Any, copies: Path) -> str:
    """Converts a Python argument to its command-line form, so that the job can be restarted later."""
    if value is None or isinstance(value, str | os.PathLike):
        return os.fspath(value or "")
    if name == "words":
        return words_as_text(value)
    if name == "seeds" and isinstance(value, Iterable):
        return _save_seeds(list(value), copies)
    if name in ARGUMENTS:
        raise InputError(
            f"expected {'a file or an address' if name in ('seeds', 'topic') else 'text'}, not {value!r}",
            name,
        )
    return str(value)


def _save_seeds(seeds: list[Any], copies: Path) -> str:
    text = "".join(f"{seed}\n" for seed in seeds)
    if problems := parse_seeds(text, "seeds").problems:  # before a password is written anywhere
        raise problems[0]
    copy = copies / "given" / hashlib.sha256(text.encode()).hexdigest()[:12] / "job.txt"
    try:
        write_whole(copy, text.encode())
    except OSError as error:
        raise InputError(f"the seeds cannot be saved: {error.strerror}", copy) from None
    return str(copy.resolve())


def _is_missing(path: Path) -> bool:
    try:
        return not path.exists()
    except OSError:  # as when the name is too long
        return True


def _copies(jobs: str | None) -> Path:
    return Path(jobs or "jobs").expanduser() / _COPIES


def _with_words(spec: TopicSpec, words: str | None) -> TopicSpec:
    return spec.with_words(parse_words(words)) if words else spec


def _choose(name: str, value: str, choices: tuple[str, ...]) -> str:
    if value.strip().lower() not in choices:
        raise InputError(f"unknown {name} {value!r}; choose from {', '.join(choices)}")
    return value.strip().lower()


def _read_seeds(written: str, files: Packaged, fetch: Fetch | None) -> tuple[Seeds, str, Path | None]:
    """The seeds, a name for their job, and their file if they have one."""
    if _ADDRESS.match(written):
        lines = re.sub(r"\s+|[,，](?=(?:https?|ftp)://)", "\n", written.strip())
        return parse_seeds(lines, "-a seeds"), "job", None
    if written.startswith(LIST):
        address = _fetchable(written.removeprefix(LIST), f"-a seeds={LIST}")
        return parse_seeds(_fetch_text(address, fetch), address), _stem(address), None
    path = files.find(written)
    check_scheme(written, path)
    return read_seeds(path), path.stem, path


def _beside(seeds: Path | None) -> Path | None:
    topic = seeds and seeds.with_suffix(".toml")
    return topic if topic and topic.exists() else None


def _fetch_topic(address: str, copies: Path, fetch: Fetch | None) -> TopicSpec:
    """Fetches a topic and saves a copy, so that `rescore` can find it."""
    text = _fetch_text(address, fetch)
    try:
        check_fetched(text, address)
        spec = parse_spec(text)
    except InputError as error:
        raise InputError(error.cause, address, error.line) from None
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    copy = copies / "fetched" / f"{_stem(address)}-{digest}.toml"
    try:
        write_whole(copy, text.encode())
    except OSError as error:
        raise InputError(f"the fetched topic cannot be saved: {error.strerror}", copy) from None
    return dataclasses.replace(spec, source=copy)


def _fetchable(written: str, argument: str) -> str:
    address = urls.resolve(written.strip())
    if not address or not address.startswith("http"):
        raise InputError("expected an http or https address", argument)
    if "@" in address.split("/")[2]:
        raise InputError("the address is recorded in the job, so it may not hold a password", argument)
    return address


def _fetch_text(address: str, fetch: Fetch | None) -> str:
    if fetch is None:
        raise InputError("only a crawl can fetch this; give a file", address)
    data = fetch(address)
    try:
        text = decode_user_file(data)
    except InputError as error:
        raise InputError(error.cause, address) from None
    if _WEB_PAGE.match(text):
        raise InputError("this is a web page; give the address of the plain file", address)
    return text


def _stem(address: str) -> str:
    stem = PurePosixPath(unquote(urlsplit(address).path)).stem
    return "-".join(re.findall(r"\w+", stem))[:40] or "job"
