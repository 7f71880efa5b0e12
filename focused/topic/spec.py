"""A topic as the user stated it, checked but with no sample read yet."""

from __future__ import annotations

import dataclasses
import json
import math
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from focused import values
from focused.errors import InputError
from focused.siterules.rules import says_what_is_wanted
from focused.text.decode import read_text_file
from focused.text.phrases import parts
from focused.topic import syntax, wordlist
from focused.values import BadValue, under

T = TypeVar("T")
Sample = Path | str  # a file or folder, or an http(s) address

VERSION = 1
DEFAULT_WEIGHT = 1.0
DEFAULT_CLOSENESS = 0.5  # of a concept's word to the concept
_HEAVIEST = 1e6
_TABLES = (
    "version",
    "require",
    "words",
    "synonyms",
    "concepts",
    "samples",
    "categories",
    "settings",
    "sites",
)
_NO_POSITIVE_WORD = "no guide word has a positive weight, so no page could be kept"


@dataclass(frozen=True)
class TopicSpec:
    words: Mapping[str, float] = field(default_factory=dict)
    synonyms: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    concepts: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    relevant: tuple[Sample, ...] = ()
    irrelevant: tuple[Sample, ...] = ()
    categories: Mapping[Path, bool] = field(default_factory=dict)  # each folder, and whether it is wanted
    seeds: bool = False  # whether the file asks for the seed pages as samples
    settings: dict[str, Any] = field(default_factory=dict)
    sites: dict[str, Any] = field(default_factory=dict)
    source: Path | None = None
    text: str = ""
    lines: Mapping[syntax.Keys, int] = field(default_factory=dict, repr=False, compare=False)
    require: tuple[tuple[str, ...], ...] = ()  # a page needs a word of each group

    @property
    def stated(self) -> bool:
        """Whether anything but the seed pages says what is wanted."""
        return self._described or self.by_rules

    @property
    def by_rules(self) -> bool:
        """Whether only the sites' rules say it, by required fields or detail patterns."""
        return any(map(says_what_is_wanted, self.sites.values())) and not (self._described or self.seeds)

    @property
    def _described(self) -> bool:
        positive = any(weight > 0 for weight in self.words.values())
        return bool(positive or self.synonyms or self.concepts or self.relevant or self.categories)

    @property
    def from_seeds(self) -> bool:
        return self.seeds or not self.stated

    @property
    def addresses(self) -> tuple[str, ...]:
        """The samples that must be fetched. One is relevant if it is in `relevant`."""
        return tuple(sample for sample in self.relevant + self.irrelevant if isinstance(sample, str))

    def line_of(self, *keys: str) -> int | None:
        """The line that names `keys`, or else the nearest table around them."""
        while keys and keys not in self.lines:
            keys = keys[:-1]
        return self.lines.get(keys)

    def with_words(self, words: Mapping[str, float]) -> TopicSpec:
        """This topic with `words` in place of its own guide words."""
        lines = {keys: line for keys, line in self.lines.items() if keys[0] != "words"}
        spec = dataclasses.replace(self, words=dict(words), lines=lines)
        if spec.words and not spec.stated and not spec.seeds:
            raise InputError(_NO_POSITIVE_WORD, "words")
        return spec


def load_spec(path: str | Path) -> TopicSpec:
    path = Path(path)
    return parse_spec(read_text_file(path), path, path.parent)


def parse_spec(text: str, source: Path | None = None, base: Path = Path()) -> TopicSpec:
    """Read a topic file's text. Paths in it are relative to `base`."""
    tables, lines = syntax.read(text, source)
    blank = TopicSpec(source=source, text=text, lines=lines)
    try:
        return _fill(blank, tables, base)
    except BadValue as error:
        raise InputError(str(error), source, blank.line_of(*error.keys)) from None


def parse_words(text: str) -> dict[str, float]:
    """Read `招生:3,录取`, as typed on a command line."""
    words = {}
    for entry in wordlist.entries(text):
        word, *weight = (part.strip() for part in wordlist.COLON.split(entry, maxsplit=1))
        try:
            words[_word(word.strip(wordlist.QUOTES))] = _weight(weight[0]) if weight else DEFAULT_WEIGHT
        except ValueError as error:
            raise InputError(f"in {entry.strip()!r}: {error}; write words as 招生:3,录取", "words") from None
    if not words:
        raise InputError("no guide word is given; write them as 招生:3,录取", "words")
    return words


def words_as_text(words: Any) -> str:
    """A list of guide words, or a dict of them with weights, as `parse_words` reads it back."""
    try:
        weights = _weighted(dict(words) if isinstance(words, Mapping) else words, _weight, DEFAULT_WEIGHT)
    except ValueError as error:
        raise InputError(str(error), "words") from None
    return ",".join(f"{wordlist.as_entry(word)}:{weight:g}" for word, weight in weights.items())


def dump_words(words: Mapping[str, float]) -> str:
    """A topic file for a person to edit."""
    return (
        "# Guide words and phrases. Delete those that do not belong, and add your own.\n"
        "# 3: a page about this word is on the topic. 2: strong evidence. 1: a hint.\n"
        "# A negative weight counts against a page and delays a link.\n"
        f"version = {VERSION}\n\n[words]\n"
    ) + "".join(f"{json.dumps(word, ensure_ascii=False)} = {weight:g}\n" for word, weight in words.items())


def _fill(blank: TopicSpec, tables: dict[str, Any], base: Path) -> TopicSpec:
    def table(name: str, reader: Callable[[Any], T]) -> T:
        return under(name, reader, tables.get(name, {}))

    under("version", _version, tables.get("version", VERSION))
    _only(tables, _TABLES)
    for name in ("words", "settings"):
        if isinstance(tables.get(name), dict) and isinstance(tables[name].get("require"), list):
            raise BadValue((name, "require"), "move this line to the top of the file, above every [table]")
    spec = dataclasses.replace(
        blank,
        words=table("words", partial(_weighted, reader=_weight, default=DEFAULT_WEIGHT)),
        synonyms=table("synonyms", partial(_by_word, reader=values.many(_word))),
        concepts=table("concepts", partial(_by_word, reader=_concept)),
        categories=table("categories", partial(_categories, base=base)),
        settings=table("settings", _table),
        sites=table("sites", _table),
        require=under("require", _groups, tables.get("require", [])),
        **table("samples", partial(_samples, base=base)),
    )
    has_samples = spec.relevant or spec.categories or spec.seeds
    if spec.require and not has_samples and not any(weight > 0 for weight in spec.words.values()):
        required = {word: DEFAULT_WEIGHT for group in spec.require for word in group}
        spec = dataclasses.replace(spec, words=required | dict(spec.words))
    if "words" in tables and not spec.stated and not spec.seeds:
        raise BadValue(("words",), _NO_POSITIVE_WORD)
    return spec


def _version(value: Any) -> None:
    if values.whole(1)(value) > VERSION:
        raise ValueError(f"the file is in format {value}, and this release reads {VERSION}; upgrade focused")


def _table(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"expected a table of names and values, not {value!r}")
    return value


def _only(table: dict[str, Any], known: tuple[str, ...]) -> None:
    for key, value in table.items():
        if key in known:
            continue
        if (
            known is _TABLES
            and not isinstance(value, dict | list)
            and not key.startswith(("ver", "wor", "req"))
        ):
            home = "settings" if key.isupper() and key.isascii() else "words"
            raise BadValue((key,), f"stands outside any table; put a line [{home}] above it")
        raise BadValue((key,), f"unknown name; {values.suggest(key.lower(), known)}")


def _word(value: Any) -> str:
    word = " ".join(values.text(value).split())
    if not parts(word) or not word.isprintable():
        raise ValueError(f"expected a word or phrase, not {value!r}")
    return word


def _weight(value: Any) -> float:
    try:
        weight = float(unicodedata.normalize("NFKC", str(value)).replace("−", "-"))
    except ValueError:
        weight = math.nan
    if not abs(weight) <= _HEAVIEST:
        raise ValueError(f"expected a number as the weight, such as 3, 0.5 or -2, not {value!r}")
    return weight


def _by_word(value: Any, reader: Callable[[Any], T]) -> dict[str, T]:
    return {under(key, _word, key): under(key, reader, each) for key, each in _table(value).items()}


def _weighted(value: Any, reader: Callable[[Any], float], default: float) -> dict[str, float]:
    """A table of words with numbers, or a list of words that all get `default`."""
    if isinstance(value, dict):
        return _by_word(value, reader)
    return dict.fromkeys(values.many(_word)(value), default)


def _groups(value: Any) -> tuple[tuple[str, ...], ...]:
    if not isinstance(value, list) or not all(isinstance(group, list) and group for group in value):
        raise ValueError(
            'expected groups of words: [["教授", "导师"]] asks for either, [["教授"], ["导师"]] for both'
        )
    return tuple(map(values.many(_word), value))


def _concept(value: Any) -> dict[str, float]:
    return _weighted(value, values.number(0, 1), DEFAULT_CLOSENESS)


def _samples(value: Any, base: Path) -> dict[str, Any]:
    _only(_table(value), ("relevant", "irrelevant", "seeds"))
    listed = values.many(partial(_sample, base=base), split=lambda one: [one])
    relevant, irrelevant = (under(key, listed, value.get(key, [])) for key in ("relevant", "irrelevant"))
    for sample in irrelevant:
        if sample in relevant:
            raise BadValue(("irrelevant",), f"{sample} is listed as relevant too")
    seeds = under("seeds", values.flag, value.get("seeds", False))
    return {"relevant": relevant, "irrelevant": irrelevant, "seeds": seeds}


def _sample(value: Any, base: Path) -> Sample:
    written = values.text(value).strip()
    if re.match(r"(?i)https?://[^\s/]", written):
        return written
    return _existing(written, base, "; an address must start with http:// or https://")


def _existing(written: str, base: Path, hint: str = "") -> Path:
    if not written:
        raise ValueError("expected a path, not an empty text")
    try:
        # The second spelling serves a file that was written on Windows.
        paths = [base / Path(each).expanduser() for each in (written, written.replace("\\", "/"))]
        for path in paths:
            if path.exists():
                return path.resolve()
    except (OSError, RuntimeError) as error:
        raise ValueError(f"cannot open {written!r}: {error}") from None
    looks_like_address = re.match(r"[\w-]+(\.[\w-]+){2}|\w+://", written)
    raise ValueError(f"there is no file or folder {paths[0]}{hint if looks_like_address else ''}")


def _categories(value: Any, base: Path) -> dict[Path, bool]:
    if not _table(value):
        return {}
    _only(value, ("directory", "wanted"))
    if "directory" not in value or not value.get("wanted"):
        raise ValueError('expected both directory = "a folder of folders" and wanted = ["some of them"]')
    folders = under("directory", partial(_folders, base=base), value["directory"])
    wanted = under("wanted", values.many(lambda name: values.text(name).strip("/")), value["wanted"])
    for name in wanted:
        if name not in folders:
            raise BadValue(("wanted",), f"there is no category {name!r}; {values.suggest(name, folders)}")
    return {folder: name in wanted for name, folder in folders.items()}


def _folders(value: Any, base: Path) -> dict[str, Path]:
    directory = _existing(values.text(value), base)
    folders = {each.name: each for each in sorted(directory.glob("[!.]*")) if each.is_dir()}
    if not folders:
        raise ValueError(f"{directory} should hold a folder of samples for each category")
    return folders
