"""Fills a schema: each field is found, cleaned, and then given its type."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from focused.extract.clean import clean
from focused.siterules.dates import CHINA, read_date, read_datetime
from focused.siterules.numbers import find_number
from focused.siterules.schema import Field
from focused.siterules.source import Found, Source, address_of, html_of, text_of, without_markup

_DENIALS = frozenset({"false", "no", "0", "否", "无", "無"})


def fill(schema: Mapping[str, Field], source: Source) -> tuple[dict[str, Any], list[str]]:
    """The value of every field, and the names of those that matched nothing."""
    filled, unmatched = {}, []
    for name, field in schema.items():
        found = _values(field, source)
        filled[name] = (list(found) or None) if field.many else next(found, None)
        if filled[name] is None:
            unmatched.append(name)
            filled[name] = list(field.default or ()) if field.many else field.default
    return filled, unmatched


def texts(field: Field, source: Source) -> list[str]:
    """What the field's selector matches, cleaned but not yet typed."""
    found = source.find(field, markup=field.type == "html")
    cleaned = [text for each in found if (text := _cleaned(field, _as_text(field, each)))]
    return [field.join.join(cleaned)] if cleaned and field.join is not None else cleaned


def _values(field: Field, source: Source) -> Iterator[Any]:
    typed = (_typed(field.type, text, source) for text in texts(field, source))
    return (value for value in typed if value is not None)


def _as_text(field: Field, found: Found) -> str:
    if field.type in ("html", "url"):
        return html_of(found) if field.type == "html" else address_of(found)
    if isinstance(found, float):  # XPath numbers are floats. Avoid 1e-07, which would be read as 1.
        return (
            f"{found:.15f}".rstrip("0").rstrip(".") if "e" in repr(found) else repr(found).removesuffix(".0")
        )
    text = text_of(found)
    if field.type == "boolean" and not text and not isinstance(found, str):
        return "true"  # an element without text, such as an icon, is true by being present
    return without_markup(text) if field.json and isinstance(found, str) else text


def _cleaned(field: Field, text: str) -> str:
    text = clean(text).strip()
    for ending in field.strip:
        text = text.removeprefix(ending).removesuffix(ending).strip()
    for old, new in field.replace:
        text = old.sub(new, text)
    return text.strip()


def _typed(kind: str, text: str, source: Source) -> Any:
    if kind in ("integer", "number"):
        number = find_number(text)
        return None if kind == "integer" and isinstance(number, float) else number
    if kind in ("date", "datetime"):
        return (read_date if kind == "date" else read_datetime)(text, datetime.now(CHINA))
    if kind == "boolean":
        return text.lower() not in _DENIALS
    return source.resolve(text) if kind == "url" else text
