"""One line of a page as Markdown, with its links, emphasis and code."""

from __future__ import annotations

import re
from collections.abc import Container
from itertools import groupby

from focused.extract.clean import clean
from focused.extract.html.outline import CODE, Line, Mention, Outline
from focused.text import markdown

_WORDS = re.compile(r"([\W_]*+)(.*[^\W_])(.*)")


class Inline:
    def __init__(self, outline: Outline, start: int, end: int) -> None:
        """For the lines `start:end`. A piece of text has one mark, and a link wins over a style."""
        self._pieces = outline.pieces
        self._marks: list[str | Mention | None] = [None] * len(outline.pieces)
        spans: list[tuple[str | Mention, int, int]] = [*sorted(outline.styles)]
        spans += [(it, it.start, it.end) for it in outline.mentions if start <= it.line < end and it.url]
        for mark, first, last in spans:
            if first < last:
                self._marks[first:last] = [mark] * (last - first)

    def of(self, line: Line, styles: Container[str]) -> str:
        """Text is cleaned before it is escaped, or a hidden character could shield a sign."""
        marks = self._marks[line.first : line.last]
        if not any(marks):
            return markdown.escape(clean(line.text).strip())
        runs, position = [], line.first
        for mark, group in groupby(marks):
            start, position = position, position + len(list(group))
            if text := clean("".join(self._pieces[start:position])):
                runs.append((mark, text))
        written: list[str] = []
        plain = ""  # It waits to be escaped in one piece.
        for number, (mark, text) in enumerate(runs):
            inner = " ".join(text.split())
            if not inner or mark is None or (isinstance(mark, str) and mark not in styles):
                plain += text
                continue
            before, after = " " * text[0].isspace(), " " * text[-1].isspace()
            if isinstance(mark, Mention):
                marked = markdown.link(markdown.escape(inner), mark.url)
            elif mark == CODE:
                marked = markdown.code(inner)
            elif (words := _WORDS.fullmatch(inner)) and (plain or before or written[-1:] != [""]):
                # Signs between a letter and a punctuation mark are not read as emphasis: **注：**请
                if not before and (plain or written) and not plain[-1:].isspace():
                    before, inner = words[1], inner[len(words[1]) :]
                if not after and number + 1 < len(runs) and not runs[number + 1][1][0].isspace():
                    after, inner = words[3], inner[: len(inner) - len(words[3])]
                marked = f"{mark}{markdown.escape(inner)}{mark}"
            else:
                plain += text
                continue
            written += [markdown.escape(plain + before), marked, ""]
            plain = after
        return " ".join(f"{''.join(written)}{markdown.escape(plain)}".split())
