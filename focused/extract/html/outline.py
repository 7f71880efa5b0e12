"""A page as lines of text inside nested boxes, which is all that later steps need of its tree.

Sizes are in UTF-8 bytes. A Chinese character then weighs as three letters, which is about what
it says, so one threshold serves both.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum

from focused.records import Via

ITALIC, BOLD, CODE = "*", "**", "`"  # a later one wins over an earlier


class Role(Enum):
    """What an element's tag, class or id says it is."""

    MENU = "menu"  # also headers, footers, side bars and tool bars
    ADVERT = "advert"
    PAGER = "pager"
    HIDDEN = "hidden"
    TITLE = "title"
    ARTICLE = "article"


@dataclass(slots=True, eq=False)
class Box:
    """A block element. It holds the lines `start:end`."""

    tag: str
    parent: Box | None
    path: str  # a hash of the tags and classes from the body down
    role: Role | None
    start: int
    end: int = 0
    cell: Box | None = None  # the nearest table cell round it, or itself
    heading: Box | None = None  # likewise for h1 to h6
    column: int = 0  # of a cell; for a row, its number of cells; for an item of a numbered list, its number
    aside: Role | None = None  # the believed role that keeps it out of the main text, perhaps inherited
    span: tuple[int, int] = (1, 1)  # the rows and columns that a cell covers
    language: str = ""  # of preformatted code


@dataclass(slots=True, eq=False)
class Line:
    """The text between two breaks."""

    text: str
    box: Box
    size: int
    linked: int  # how much of `size` is anchor text
    is_link: bool  # it has next to no words but its anchors
    links: int
    first: int = 0  # its pieces of text
    last: int = 0


@dataclass(slots=True, eq=False)
class Mention:
    """An address as written, and where it stands."""

    href: str
    via: Via
    box: Box
    line: int  # the line that it is on; for an image alone, the next one
    label: str = ""
    anchor: str = ""
    context: str = ""
    start: int = 0  # its anchor among the walk's pieces of text
    end: int = 0
    url: str = ""  # absolute, once it has become a link


@dataclass(slots=True)
class Outline:
    boxes: list[Box] = field(default_factory=list)  # in document order, from the body on
    lines: list[Line] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    emphasis: list[tuple[int, str]] = field(default_factory=list)  # each with the number of its line
    pieces: list[str] = field(default_factory=list)  # all text, as the markup divides it
    styles: list[tuple[str, int, int]] = field(default_factory=list)  # each with its pieces
    pictures: list[Mention] = field(default_factory=list)
    table_parts: list[Box] = field(default_factory=list)  # rows and cells
