"""The named, typed fields that a site's pages are to fill."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any

from focused import values
from focused.siterules import selectors
from focused.siterules.selectors import Selector
from focused.values import BadValue, option, under

# Each type, with the Python types that its default may have.
TYPES: dict[str, tuple[type, ...]] = {
    "text": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "date": (str,),
    "datetime": (str,),
    "url": (str,),
    "html": (str,),
}

_NAME = re.compile(r"[^\W\d][\w-]*")  # what XML allows an element to be called
_ISO_DATE = re.compile(r"\d{4}(?:-\d\d){0,2}(?:T[\d:+-]+)?")


def _replacements(value: Any) -> tuple[tuple[re.Pattern[str], str], ...]:
    if not isinstance(value, dict):
        raise ValueError(f'expected a table such as {{ "old" = "new" }}, not {value!r}')
    return tuple(_replacement(selectors.pattern(old), values.text(new)) for old, new in value.items())


def _replacement(old: re.Pattern[str], new: str) -> tuple[re.Pattern[str], str]:
    try:
        old.sub(new, "")
    except (re.error, IndexError) as error:
        raise ValueError(f"{new!r} cannot replace {old.pattern!r}: {error}") from None
    return old, new


def _default(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_default, value))
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"expected a finite number, not {value}")
    return value.isoformat() if isinstance(value, date) else value


@dataclass(frozen=True)
class Field(Selector):
    strip: tuple[str, ...] = option((), values.many(values.text, lambda one: [one]))
    replace: tuple[tuple[re.Pattern[str], str], ...] = option((), _replacements)
    type: str = option("text", values.choice(*TYPES))
    many: bool = option(False, values.flag)
    join: str | None = option(None, values.text)
    default: Any = option(None, _default)
    required: bool = option(False, values.flag)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.many and self.join is not None:
            raise ValueError("give many or join, not both")
        if self.default is not None and self.required:
            raise ValueError("a required field cannot have a default")
        if self.default is not None and not self._suits(self.default):
            kind = f"a list of {self.type}" if self.many else self.type
            raise BadValue(("default",), f"{self.default!r} is not of the field's type, {kind}")

    def _suits(self, default: Any) -> bool:
        members = default if isinstance(default, list) else [default]
        return self.many == isinstance(default, list) and all(
            type(each) in TYPES[self.type] and (not self.type.startswith("date") or _ISO_DATE.fullmatch(each))
            for each in members
        )


def schema(value: Any) -> dict[str, Field]:
    fields = {}
    for name, written in values.table(value).items():
        if not _NAME.fullmatch(name):
            raise BadValue((name,), "a field's name is letters, digits, _ and -, and starts with a letter")
        fields[name] = under(name, partial(selectors.selector, Field), written)
    return fields
