"""Reads the values that users write in settings and topic files.

A reader takes what was written, a string from the command line or a TOML or Python value,
and raises ValueError with what it expected.
"""

from __future__ import annotations

import dataclasses
import difflib
import json
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, TypeVar

T = TypeVar("T")
Reader = Callable[[Any], T]

_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_DAYS_A_YEAR = 365.25
_AGE = re.compile(r"(\d+(?:\.\d+)?)\s*([smhdwy])")
_DATE = re.compile(r"(\d{4})(?:[-/.年](\d\d?)(?:[-/.月](\d\d?))?)?[年月日]?")
_BYTES = {"": 1, "b": 1} | {
    prefix + ending: 1024**power for power, prefix in enumerate("kmgt", 1) for ending in ("", "b", "ib")
}


class BadValue(ValueError):
    """A value or key that cannot be used, with the keys that lead to it."""

    def __init__(self, keys: tuple[str, ...], cause: str) -> None:
        super().__init__(keys, cause)
        self.keys, self.cause = keys, cause

    def __str__(self) -> str:
        return f"{'.'.join(self.keys)}: {self.cause}"


def option(default: Any, reader: Reader[Any]) -> Any:
    """A dataclass field that `build` fills."""
    return dataclasses.field(default_factory=lambda: default, metadata={"reader": reader})


def build(cls: type[T], written: Any, spell: Callable[[str], str] = str) -> T:
    """Make the dataclass `cls` from a table whose keys are its field names, as `spell` writes them."""
    fields = {spell(field.name): field for field in dataclasses.fields(cls)}  # type: ignore[arg-type]
    values = {}
    for key, value in table(written).items():
        if key not in fields:
            raise BadValue((key,), f"unknown name; {suggest(key, fields)}")
        if value is not None:
            values[fields[key].name] = under(key, fields[key].metadata["reader"], value)
    return cls(**values)


def under(key: str, reader: Reader[T], value: Any) -> T:
    """Read the value of `key`, and name the key if that fails."""
    try:
        return reader(value)
    except BadValue as error:
        raise BadValue((key, *error.keys), error.cause) from None
    except ValueError as error:
        raise BadValue((key,), str(error)) from None


def suggest(word: str, known: Iterable[str]) -> str:
    known = list(known)
    close = difflib.get_close_matches(word, known, n=1, cutoff=0.75)
    return f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"


def number(low: float = 0, high: float = math.inf) -> Reader[float]:
    def read(value: Any) -> float:
        try:
            result = math.nan if isinstance(value, bool) else float(value)
        except (TypeError, ValueError):
            result = math.nan
        if not (low <= result <= high and math.isfinite(result)):
            bounds = f"from {low:g} to {high:g}" if high < math.inf else f"of at least {low:g}"
            raise ValueError(f"expected a number {bounds}, not {value!r}")
        return result

    return read


def whole(low: int = 0) -> Reader[int]:
    def read(value: Any) -> int:
        if not re.fullmatch(r"\s*\d+\s*", str(value)) or int(value) < low:
            raise ValueError(f"expected a whole number of at least {low}, not {value!r}")
        return int(value)

    return read


def flag(value: Any) -> bool:
    spelled = str(value).strip().lower()
    if spelled not in ("true", "false", "1", "0"):
        raise ValueError(f"expected true or false, not {value!r}")
    return spelled in ("true", "1")


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(f"expected text in quotes, not {value!r}")
    return value


def choice(*choices: str) -> Reader[str]:
    def read(value: Any) -> str:
        spelled = str(value).strip().lower()
        if spelled not in choices:
            raise ValueError(f"{value!r} is not known; {suggest(spelled, choices)}")
        return spelled

    return read


def _scaled(value: Any, units: Mapping[str, int], example: str) -> float:
    match = re.fullmatch(r"(\d+(?:\.\d+)?)\s*([a-z]*)", str(value).strip().lower())
    if not match or match[2] not in units:
        raise ValueError(f"expected {example}, not {value!r}")
    return float(match[1]) * units[match[2]]


def duration(value: Any) -> float:
    return _scaled(value, _SECONDS, "seconds, or a time such as 30m, 12h or 7d")


def moment(value: Any) -> datetime:
    """A time, the start of a year, month or day, or an age that is counted back from now."""
    spelled = unicodedata.normalize("NFKC", str(value)).strip()
    with suppress(ValueError, OverflowError):
        if age := _AGE.fullmatch(spelled.lower()):
            count, unit = float(age[1]), age[2]
            span = (
                timedelta(int(count * _DAYS_A_YEAR)) if unit == "y" else timedelta(0, count * _SECONDS[unit])
            )
            return datetime.now().astimezone() - span
        if found := _DATE.fullmatch(spelled):
            year, month, day = [*(int(part) for part in found.groups() if part), 1, 1][:3]
            return datetime(year, month, day)
        return datetime.fromisoformat(spelled)
    raise ValueError(
        f"expected a date such as 2024-09-01, a time, or an age such as 12h or 7d, not {value!r}"
    )


def day(value: Any) -> str:
    """The ISO date of a `moment`. An age must be in days, weeks or years, since 6m might mean months."""
    with suppress(ValueError):
        if not unicodedata.normalize("NFKC", str(value)).strip().lower().endswith(("s", "m", "h")):
            return moment(value).date().isoformat()
    raise ValueError(f"expected a date such as 2024-09-01, or an age such as 30d, 8w or 2y, not {value!r}")


def size(value: Any) -> int:
    return int(_scaled(value, _BYTES, "bytes, or a size such as 500KB or 2GB"))


def many(reader: Reader[T], split: Callable[[str], list[str]] | None = None) -> Reader[tuple[T, ...]]:
    """A list, or a string with commas."""

    def read(value: Any) -> tuple[T, ...]:
        if isinstance(value, str):
            value = [part.strip() for part in (split or re.compile("[,，、]").split)(value) if part.strip()]
        if not isinstance(value, list | tuple | set):
            raise ValueError(f"expected a list, not {value!r}")
        return tuple(map(reader, value))

    return read


def pattern(value: Any) -> re.Pattern[str]:
    try:
        return value if isinstance(value, re.Pattern) else re.compile(text(value))
    except re.error as error:
        raise ValueError(f"{value!r} is not a regular expression: {error}") from None


def _split_patterns(value: str) -> list[str]:
    """Split at the commas that are not escaped or inside brackets, such as that of \\d{1,3}."""
    parts, depth = [""], 0
    for piece in re.findall(r"\\.|\[(?:\\.|[^]\\])*\]|.", value, re.DOTALL):
        depth += (piece in "({") - (piece in ")}")
        if piece == "," and not depth:
            parts.append("")
        else:
            parts[-1] += piece
    return parts


patterns = many(pattern, _split_patterns)


def table(value: Any) -> dict[str, Any]:
    """A table, or its JSON."""
    try:
        result = json.loads(value) if isinstance(value, str) else value
    except json.JSONDecodeError:
        result = None
    if not isinstance(result, Mapping):
        raise ValueError(f"expected a table of names and values, not {value!r}")
    return dict(result)


def domain(value: Any) -> str:
    """A domain as it stands in a request: lower case, in ASCII, without a leading dot or star."""
    name = text(value).strip().lower().removeprefix("*.").strip(".")
    if name == "*":
        return name
    try:
        name = name.encode("idna").decode()
    except UnicodeError:
        name = ""
    if not re.fullmatch(r"[\w-]+(\.[\w-]+)*|\[?[0-9a-f]*:[0-9a-f]*:[0-9a-f:]*\]?", name):
        raise ValueError(f"expected a domain such as edu.cn, with no scheme, port or path, not {value!r}")
    return name
