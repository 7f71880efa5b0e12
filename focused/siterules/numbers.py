"""Numbers as Chinese pages spell them: 1,234.5, 3.5万, 一百零三, 壹万贰仟, 两点五亿."""

from __future__ import annotations

import re
import unicodedata
from decimal import Decimal

DIGITS = str.maketrans("〇○零一壹二贰貳两兩三叁參四肆五伍六陆陸七柒八捌九玖", "00011222223334455666778899")

_SMALL_UNITS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000}
_UNITS = _SMALL_UNITS | {"万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_LONGEST = 40  # characters; a longer run of digits is a code, and no quantity

_UNIT, _NUMERAL = f"[{''.join(_UNITS)}]", f"[{''.join(map(chr, DIGITS))}]"
_FIGURES = r"(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]+)?"
# A hyphen after a letter or digit is not a minus, as in COVID-19 and 3-5.
_SIGN = r"(?P<sign>(?<![0-9A-Za-z-])[-−]|[负負]|零下)?"
_IN_FIGURES = re.compile(
    rf"{_SIGN}(?P<number>(?:(?<![\w.])\.[0-9]+|{_FIGURES})"
    rf"(?:\s?[多余]?{_UNIT}+(?:零?{_FIGURES}{_UNIT}+)*(?:零?{_FIGURES})?)?)"
)
_IN_WORDS = re.compile(
    rf"{_SIGN}(?P<number>(?:{_NUMERAL}|[十拾])(?:{_NUMERAL}|{_UNIT}|[点點](?={_NUMERAL})|[多余](?={_UNIT}))*)"
)
_IDIOMS = re.compile("一[共般律起直些]|[统唯]一|十分")  # idioms that contain a numeral
_PIECE = re.compile(rf"[0-9.]+|{_UNIT}")


def find_number(text: str) -> int | float | None:
    """The first number in figures, or else the first in Chinese numerals."""
    text = unicodedata.normalize("NFKC", text.replace("，", " "))
    text = text.replace("廿", "二十").replace("卅", "三十")
    found = _IN_FIGURES.search(text) or _IN_WORDS.search(_IDIOMS.sub(" ", text))
    if not found or len(found["number"]) > _LONGEST:
        return None
    written = re.sub("[点點]", ".", found["number"].translate(DIGITS)).replace(",", "")
    pieces = _PIECE.findall(written)
    if any(piece.count(".") > 1 for piece in pieces):
        return None
    value = _sum(pieces) * (-1 if found["sign"] else 1)
    return int(value) if value == int(value) else float(value)


def _sum(pieces: list[str]) -> Decimal:
    """A unit multiplies everything smaller that comes before it: 三千五百万 is (3000 + 500) × 10,000."""
    terms: list[tuple[Decimal, int]] = []  # each with its unit
    for piece in pieces:
        if unit := _UNITS.get(piece):
            smaller = []
            while terms and terms[-1][1] <= unit:
                smaller.append(terms.pop()[0])
            is_bare = not smaller or (piece in _SMALL_UNITS and not any(smaller))  # 十五, 一千零十
            terms.append((Decimal(1 if is_bare else sum(smaller)) * unit, unit))
        else:
            terms.append((Decimal(piece), 1))
    if len(pieces) > 1 and len(pieces[-1]) == 1 and pieces[-1].isdigit():  # 三万五 is 35,000
        terms[-1] = terms[-1][0] * _UNITS.get(pieces[-2], 10) / 10, 1
    return Decimal(sum(value for value, _ in terms))
