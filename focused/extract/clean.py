"""Characters that no later stage should have to think about."""

from __future__ import annotations

import re
import unicodedata

# PDF fonts map many ordinary characters to radicals that look the same. Unicode folds the Kangxi
# block but not the supplement, whose members that also stand as characters are paired here.
_SUPPLEMENT = (
    "⺁厂⺇几⺌小⺎兀⺏尣⺐尢⺒巳⺓幺⺛旡⺜日⺝月⺟母⺠民⺧牛⺩王⺫目⺬示⺮竹⺯糹⺰纟⺶羊⺼肉⺽臼⻁虎⻂衤⻃西⻄西"
    "⻅见⻆角⻈讠⻉贝⻊足⻋车⻐钅⻑長⻒镸⻓长⻔门⻗雨⻘青⻙韦⻚页⻛风⻜飞⻝食⻠饣⻡首⻢马⻣骨⻤鬼⻥鱼⻦鸟⻧卤"
    "⻨麦⻩黄⻪黾⻫斉⻬齐⻭歯⻮齿⻯竜⻰龙⻱龜⻲亀⻳龟"
)
_REPLACEMENTS = {
    **{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0x2E80, 0x2FD6)},
    **dict(zip(_SUPPLEMENT[::2], _SUPPLEMENT[1::2], strict=True)),
    "⼾": "户",  # Unicode gives the old form 戶
    **dict.fromkeys("\v\f\x85\u2028\u2029", "\n"),
}
_UNWANTED = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u2028\u2029\u2060\u2e80-\u2fd5\ud800-\udfff\ufeff\ufffe\uffff]"
)


def clean(text: str) -> str:
    """Without control characters or lone surrogates, and with radicals as ordinary characters."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _UNWANTED.sub(_replacement, text)


def is_clean(text: str) -> bool:
    return not _UNWANTED.search(text)


def squeeze(text: str) -> str:
    """On one line, with single spaces."""
    return " ".join(text.split())


def _replacement(found: re.Match[str]) -> str:
    return _REPLACEMENTS.get(found[0], "")
