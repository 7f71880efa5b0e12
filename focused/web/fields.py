"""Reads the fields of a request, and names the one that is wrong."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from http import HTTPStatus
from typing import Any, TypeVar

from focused import values
from focused.config.seeds import Seed, parse_seeds
from focused.errors import InputError
from focused.topic import TopicSpec, parse_words
from focused.topic.spec import words_as_text

T = TypeVar("T")


class Refused(Exception):
    """A rejected request, with the HTTP status and message for the response."""

    def __init__(self, cause: str, status: int = HTTPStatus.BAD_REQUEST, field: str | None = None) -> None:
        super().__init__(cause)
        self.cause, self.status, self.field = cause, status, field


class Fields:
    """A query or a JSON object. A field that is null or empty counts as left out."""

    def __init__(self, given: Mapping[str, Any], known: Collection[str]) -> None:
        for name in given:
            if name not in known:
                raise Refused(f"unknown field {name!r}; choose from {', '.join(known)}", field=name)
        self._given = {name: value for name, value in given.items() if value is not None and value != ""}

    def __contains__(self, name: str) -> bool:
        return name in self._given

    def need(self, name: str, reader: Callable[[Any], T]) -> T:
        if name not in self:
            raise Refused("this field is required", field=name)
        try:
            return reader(self._given[name])
        except InputError as error:
            raise Refused(_placed(error), field=name) from None
        except (ValueError, OverflowError) as error:
            raise Refused(str(error), field=name) from None

    def get(self, name: str, reader: Callable[[Any], T], default: T) -> T:
        return self.need(name, reader) if name in self else default


def _placed(error: InputError) -> str:
    return f"line {error.line}: {error.cause}" if error.line else error.cause


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("expected text")
    # JSON can encode a lone surrogate, which no file or database can store.
    if any(char == "\0" or "\ud800" <= char <= "\udfff" for char in value):
        raise ValueError("expected text without NUL or broken characters")
    return value


def flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("expected true or false")
    return value


def whole(low: int, high: int) -> Callable[[Any], int]:
    def read(value: Any) -> int:
        number = values.number(low, high)(value)
        if not number.is_integer():
            raise ValueError(f"expected a whole number, not {value!r}")
        return int(number)

    return read


def one_of(choices: Collection[str]) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        if text(value) not in choices:
            raise ValueError(f"choose from {', '.join(choices)}")
        return value

    return read


def seeds(value: Any) -> tuple[Seed, ...]:
    """URLs, one a line. Unlike in a seeds file, a bad line is an error: the user can fix it at once."""
    found = parse_seeds("\n".join(text(value).splitlines()), "seeds")
    if found.problems:
        raise found.problems[0]
    return found.seeds


def words(value: Any) -> dict[str, float]:
    return dict(
        TopicSpec()
        .with_words(parse_words(words_as_text(value) if isinstance(value, dict) else text(value)))
        .words
    )
