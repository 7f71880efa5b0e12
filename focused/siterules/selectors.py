"""Where on a page a value or a link is: by CSS, XPath, JSON path or regular expression.

Each expression is tried as it is read, so that a wrong one stops the crawl before its first request.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

from focused import values
from focused.values import BadValue, option

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")

_CACHED = 1024  # every host of a domain reads the same rules again
_QUOTED = r"""'[^']*'|"[^"]*"|`[^`]*`"""
_XPATH_CALL = re.compile(rf"{_QUOTED}|(\$[\w-]+|[\w-]+(?::[\w-]+)?(?=\s*\())")
_XPATH_WORDS = ("and", "or", "div", "mod", "text", "node", "comment", "processing-instruction")
_JSON_NAME = re.compile(rf"{_QUOTED}|(\w+)")


def pattern(value: Any) -> re.Pattern[str]:
    if isinstance(value, str) and "\b" in value:
        raise ValueError(f"in double quotes \\b is a backspace; put {value!r} in single quotes")
    if value == "":
        raise ValueError("expected a regular expression, not an empty text")
    return values.pattern(value)


def patterns(value: Any) -> tuple[re.Pattern[str], ...]:
    """One pattern or a list. Unlike a setting, a text is never split at its commas."""
    return values.many(pattern)([value] if isinstance(value, str) else value)


def _expression(value: Any) -> str:
    if not (written := values.text(value).strip()):
        raise ValueError("expected an expression, not an empty text")
    return written


@lru_cache(_CACHED)
def _css(written: str) -> str:
    import parsel
    from cssselect import SelectorError

    try:
        parsel.Selector(text="<p>").css(written)
    except (SelectorError, ValueError) as error:
        hint = "; write an XPath as xpath = …" if written.startswith(("/", "./")) else ""
        raise ValueError(f"{written!r} is not a CSS selector: {error}{hint}") from None
    return written


@lru_cache(_CACHED)
def _xpath(written: str) -> str:
    if problem := _xpath_problem(written):
        raise ValueError(f"{written!r} is not an XPath: {problem}")
    # libxml2 looks a function up only when a node reaches it, so each is called once here.
    for name in filter(None, _XPATH_CALL.findall(written)):
        if name.startswith("$") or (name not in _XPATH_WORDS and _is_unknown_function(name)):
            raise ValueError(f"{written!r} is not an XPath: version 1.0 has no {name}")
    return written


def _is_unknown_function(name: str) -> bool:
    return _xpath_problem(f"{name}()").startswith(("Unregistered function", "Undefined namespace"))


def _xpath_problem(written: str) -> str:
    import parsel

    try:
        parsel.Selector(text="<p>").xpath(written)
    except (ValueError, TypeError) as error:
        return str(error).removeprefix("XPath error: ").removesuffix(f" in {written}")
    return ""


@lru_cache(_CACHED)
def json_path(written: str) -> Any:
    """A compiled JMESPath. It may start with JSONPath's `$`, and have Chinese names without quotes."""
    import jmespath

    plain = written.removeprefix("$").removeprefix(".") if written.startswith("$") else written
    quoted = _JSON_NAME.sub(lambda name: name[0] if (name[1] or "").isascii() else f'"{name[1]}"', plain)
    try:
        path = jmespath.compile(quoted or "@")
    except jmespath.exceptions.JMESPathError as error:
        cause = str(error).partition("\n")[0].removesuffix(":").removesuffix(", for expression")
        raise ValueError(f"{written!r} is not a JSON path: {cause}") from None
    _check_calls(path.parsed, written)
    return path


def _check_calls(node: Any, written: str) -> None:
    from jmespath.functions import Functions

    if not isinstance(node, dict):
        return
    if node["type"] == "function_expression" and not hasattr(Functions, f"_func_{node['value']}"):
        raise ValueError(f"{written!r} is not a JSON path: there is no function {node['value']}")
    for child in node["children"]:
        _check_calls(child, written)


def _json(value: Any) -> str:
    json_path(written := _expression(value))
    return written


def _template(value: Any) -> str:
    written = _expression(value)
    if set("{}") & set(PLACEHOLDER.sub("", written)):
        raise ValueError(f"{written!r} has a brace without its pair")
    for name in filter(None, PLACEHOLDER.findall(written)):
        json_path(name)
    return written


@dataclass(frozen=True)
class Selector:
    """The steps apply in this order, each to what the one before found."""

    css: str | None = option(None, lambda value: _css(_expression(value)))
    xpath: str | None = option(None, lambda value: _xpath(_expression(value)))
    json: str | None = option(None, _json)
    regex: re.Pattern[str] | None = option(None, pattern)

    def __post_init__(self) -> None:
        if self.css and self.xpath:
            raise ValueError("give css or xpath, not both")
        if not (self.css or self.xpath or self.json or self.regex):
            raise ValueError('expected one of css, xpath, json and regex, as in { css = "h1" }')

    def __str__(self) -> str:
        return " then ".join(
            filter(None, (self.css, self.xpath, self.json, self.regex and self.regex.pattern))
        )

    @property
    def reads_json_reply(self) -> bool:
        return bool(self.json) and not (self.css or self.xpath)


@dataclass(frozen=True)
class LinkSelector(Selector):
    """In `url` and `anchor`, `{}` stands for what was found, and `{id}` for a member of a JSON object."""

    url: str = option("{}", _template)
    anchor: str = option("", _template)

    def __post_init__(self) -> None:
        super().__post_init__()
        for key, template in (("url", self.url), ("anchor", self.anchor)):
            if any(PLACEHOLDER.findall(template)) and (self.regex or not self.json):
                raise BadValue((key,), "a name in braces needs json and no regex; write {} for what is found")


F = TypeVar("F", bound=Selector)


def selector(cls: type[F], value: Any) -> F:
    """A table, or a CSS selector alone."""
    return values.build(cls, {"css": value} if isinstance(value, str) else value)


def link_selectors(value: Any) -> tuple[LinkSelector, ...]:
    return tuple(selector(LinkSelector, each) for each in (value if isinstance(value, list) else [value]))


def region(value: Any) -> str:
    """Joins and validates region selectors, using selectolax since it extracts the main text."""
    return ", ".join(values.many(lambda each: _region(_expression(each)), lambda one: [one])(value))


@lru_cache(_CACHED)
def _region(written: str) -> str:
    from selectolax.lexbor import LexborHTMLParser, SelectolaxError

    try:
        LexborHTMLParser("<p>").css(written)
    except SelectolaxError:
        raise ValueError(f"{written!r} is not a CSS selector of elements") from None
    return written
