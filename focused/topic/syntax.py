"""Reads TOML as people type it, and knows the line of each key.

The text is repaired into strict TOML, line for line, and the standard parser does the rest.
"""

from __future__ import annotations

import json
import re
import tomllib
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from focused.errors import InputError

Keys = tuple[str, ...]

_WORD_TABLES = ("words", "synonyms", "concepts")
_PATH_TABLES = ("samples", "categories")
_MARKS = dict(zip("＝，、［］【】｛｝", "=,,[][]{}", strict=True))
_TOKEN = re.compile(
    r"""
      (?P<long>\"\"\"(?:\\.|[^\\])*?\"{3,5}|'''.*?'{3,5})
    | (?P<string>"(?:\\[^\n]|[^"\\\n])*"|'[^'\n]*')
    | (?P<curly>[“”＂][^“”＂"\n]*[“”＂"]|"[^“”"\n]*[“”]|[‘’＇][^‘’＇\n]*[‘’＇]|「[^」\n]*」)
    | (?P<comment>[\#＃][^\n]*)
    | (?P<space>[^\S\n]+|[\u200b\ufeff])
    | (?P<bare>[\w+＋－−．·-]+)
    | (?P<mark>.)
    """,
    re.VERBOSE | re.DOTALL,
)
# In a table of words a key is everything before the equals sign, as in `office hours` or `node.js`.
_WORD_KEY = re.compile(
    r"""[^\S\n]*([^\s\ufeff"'“”‘’＂＇「\[［【#＃=＝:：](?:[^\n=＝:：#＃"]|(?<=\w)#)*)[=＝:：]"""
)
_ESCAPE = re.compile(r'\\(?:[btnfr"\\]|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})|(\\)')
_KEY = re.compile(r"""((?:"(?:\\.|[^"\\])*"|'[^']*'|[\w. -])+)""")
_FENCE = re.compile(r"\A```\w*$|^```(?=\s*\Z)", re.MULTILINE)  # copied along with an example
_BARE_SITE = re.compile(r"\[ *sites\.([\w-]+(?:\.[\w-]+)+) *\]")
_LAST_LABEL = re.compile(r"[a-z]{2}|\d+|com|org|net|edu|gov|mil|int|info|biz|test|example|local|localhost")


def read(text: str, source: Path | None = None) -> tuple[dict[str, Any], dict[Keys, int]]:
    """The file's tables, and the line on which each table and key is first named."""
    text = _FENCE.sub("", re.sub(r"\r\n?", "\n", text))
    statements = [(line, _quote_site(each, source, line)) for line, each in _statements(text)]
    try:
        tables = tomllib.loads("\n".join(statement for _, statement in statements) + "\n")
    except tomllib.TOMLDecodeError as error:
        raise _explain(error, text, statements, source) from None
    except (RecursionError, ValueError):
        raise InputError("a value is too long or too deeply nested", source) from None
    return tables, _lines(statements)


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """Each header, assignment or blank line, repaired, with the number of its first line."""
    position, line, table = 0, 1, ""
    while position < len(text):
        statement, position = _statement(text, position, table)
        if header := re.match(r"""\[+ *["']?(\w+)""", statement):
            table = header[1]
        yield line, statement
        line += statement.count("\n") + 1


def _statement(text: str, position: int, table: str) -> tuple[str, int]:
    pieces, depth = [], 0
    if table in _WORD_TABLES and (key := _WORD_KEY.match(text, position)):
        pieces, position = [_quoted(key[1].strip()), "="], key.end()
    for token in _TOKEN.finditer(text, position):
        position = token.end()
        if token[0] == "\n" and depth <= 0:
            break
        piece = _repair(token.lastgroup, token[0], table)
        depth += (piece in ("[", "{")) - (piece in ("]", "}"))
        pieces.append(piece)
    return "".join(pieces).strip(" ").rstrip(",;； "), position


def _repair(kind: str | None, token: str, table: str) -> str:
    if kind in ("comment", "space"):
        return " "
    if kind == "curly":
        return _quoted(token[1:-1])
    if kind == "string" and token[0] == '"':
        return _keep_backslashes(token, table)
    if kind == "bare" and not token.isascii():
        narrow = unicodedata.normalize("NFKC", token).replace("−", "-")
        return narrow if narrow.isascii() else _quoted(token)
    if token in (":", "：") and table in _WORD_TABLES:
        return "="
    return _MARKS.get(token, token)


def _keep_backslashes(string: str, table: str) -> str:
    r"""In "samples\no" and "\d+" the backslash is meant as it stands."""
    if table in _PATH_TABLES:
        return re.sub(r'\\[\\"]|\\u[0-9a-fA-F]{4}|(\\)', _doubled, string)
    return _ESCAPE.sub(_doubled, string)


def _doubled(escape: re.Match[str]) -> str:
    return "\\\\" if escape[1] else escape[0]


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _quote_site(statement: str, source: Path | None, line: int) -> str:
    """Strict TOML would read [sites.example.edu.cn] as three nested tables."""
    if not (header := _BARE_SITE.fullmatch(statement)):
        return statement
    if not _LAST_LABEL.fullmatch(header[1].rpartition(".")[2].lower()):
        raise InputError('put the domain in quotes, as in [sites."example.edu.cn"]', source, line)
    return f'[sites."{header[1]}"]'


def _lines(statements: list[tuple[int, str]]) -> dict[Keys, int]:
    lines: dict[Keys, int] = {}
    table: Keys = ()
    for line, statement in statements:
        if not (key := _KEY.match(statement.lstrip("["))):
            continue
        if statement.startswith("["):
            keys = table = _path(key[1])
        else:
            keys = table + _path(key[1])
        for length in range(len(keys)):
            lines.setdefault(keys[: length + 1], line)
    return lines


def _path(dotted: str) -> Keys:
    keys, nested = [], tomllib.loads(f"{dotted} = 0")
    while nested:
        ((key, nested),) = nested.items()
        keys.append(key)
    return tuple(keys)


def _explain(
    error: tomllib.TOMLDecodeError, text: str, statements: list[tuple[int, str]], source: Path | None
) -> InputError:
    cause, _, place = str(error).partition(" (at ")
    stopped = int(found[1]) if (found := re.match(r"line (\d+)", place)) else statements[-1][0]
    # A bracket or quote left open is noticed lines later, so name the line where its statement began.
    line = max(start for start, _ in statements if start <= stopped)
    written = text.split("\n")[line - 1].strip()
    if "overwrite" in cause or "twice" in cause:
        cause = "this name is given twice"
    elif cause.startswith("Expected '='"):
        cause = 'expected a name, an equals sign and a value, as in "招生" = 3'
    elif cause == "Invalid value":
        cause = "expected a number, true or false, text in quotes, or a [list] after the equals sign"
    return InputError(f"cannot read {written[:80]!r}: {cause[0].lower()}{cause[1:]}", source, line)
