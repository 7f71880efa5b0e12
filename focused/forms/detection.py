"""Recognises search forms, and encodes each search as a URL."""

from __future__ import annotations

import re
from base64 import b64encode
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple, Self

from focused import urls
from focused.config.access import Search
from focused.forms.html import TYPED, Control, Form, escape

POST_MARK = "__wb_method=POST"  # pywb's notation for a POST; the body follows it

_SEARCH = re.compile(r"search|sousuo|搜\s*索|搜\s*尋|[检檢]\s*索|全文|站内搜", re.IGNORECASE)
# These words also appear on forms that look up one person's exam results or parcel, so they count only if
# the form has a keyword field.
_LOOK_UP = re.compile(r"query|find|查\s*[询詢找]|\b(?:s|so|ss\w{0,3})\.\w+|/so?/?$", re.IGNORECASE)
_KEYWORDS = re.compile(r"key_?words?|[关關][键鍵][字词詞]", re.IGNORECASE)
_KEYWORD_NAMES = ("q", "s", "k", "wd", "kw", "qt", "key", "word", "words", "query", "keyword", "keywords")
_OTHER_PURPOSE = re.compile(
    r"log[_ -]?[io]n|sign[_ -]?(?:in|up)|regist|subscri|newsletter|comment|feedback|guestbook|vote|poll\b"
    r"|survey|reply|delete|remove|\bsave|captcha|e-?mail|phone|登\s*[录陆錄入]|注\s*册|[订訂]\s*[阅閱]"
    r"|[评評][论論]|留\s*言|投\s*票|问卷|反馈|回复|发表|报名|删除|保存|验证码|邮箱|手机|身份证|考生号|准考证|学号",
    re.IGNORECASE,
)
_TOKEN_NAME = re.compile(
    r"token|[cx]srf|nonce|formhash|form_build_id|^__(?:viewstate|event|request)|^(?:_|ts?|timestamp|sign)$",
    re.IGNORECASE,
)
_TOKEN_VALUE = re.compile(r"(?=.*\d)[\w+/=-]{20,}", re.ASCII)
# Visual SiteBuilder, which many universities use, has a script copy the word into this field in Base64.
_BASE64_FIELD = "lucenenewssearchkey"
_NUMBER = re.compile(r"\d+")


class Submission(NamedTuple):
    """A request that sends a form."""

    method: str
    action: str
    data: str  # URL-encoded

    @classmethod
    def from_address(cls, url: str) -> Self:
        if found := re.search(rf"[?&]{POST_MARK}(?:&|$)", url):
            return cls("POST", url[: found.start()], url[found.end() :])
        action, _, query = url.partition("?")
        return cls("GET", action, query)

    @property
    def address(self) -> str:
        if self.method == "GET":
            return f"{self.action}?{self.data}"
        return f"{self.action}{'&' if '?' in self.action else '?'}{POST_MARK}&{self.data}"

    @property
    def route(self) -> str:
        """A key that is the same for all submissions of one form, whatever their values."""
        return _digest(self.method, self.action, *sorted(pair.split("=")[0] for pair in self.data.split("&")))


@dataclass(frozen=True)
class SearchForm:
    """A search form as the job stores it. Token values are fetched afresh for each submission."""

    page: str
    method: str
    action: str
    multipart: bool
    encoding: str
    box: str
    pairs: list[list[str]]
    tokens: list[str]

    @classmethod
    def of(cls, form: Form, box: Control, search: Search | None) -> Self:
        stated = dict(search.values) if search else {}
        tokens = [each.name for each in form.controls if each.name not in stated and _is_token(each)]
        pairs = [list(pair) for pair in form.data(box, stated | {box.name: ""}) if pair[0] not in tokens]
        action = form.action if form.method == "POST" else form.action.partition("?")[0]
        return cls(form.page, form.method, action, form.multipart, form.encoding, box.name, pairs, tokens)

    @property
    def identities(self) -> list[str]:
        """Keys that identify the form across pages. Two forms are the same if they share one.

        Field values and numbers in the query are ignored, since they often vary by page.
        """
        place, _, query = self.action.partition("?")
        places = [place + _NUMBER.sub("", query)]
        if self.action in (self.page, self.page.partition("?")[0]):
            places.append(urls.origin(place))  # ASP.NET sends a form to whichever page it is on.
        return [_digest(self.method, each, self.box) for each in places]

    def address(self, word: str) -> str | None:
        typed = {self.box: word, _BASE64_FIELD: b64encode(word.encode()).decode()}
        pairs = ((name, typed.get(name, value)) for name, value in self.pairs)
        data = "&".join(
            f"{escape(name, self.encoding)}={escape(each, self.encoding)}" for name, each in pairs
        )
        return urls.resolve(Submission(self.method, self.action, data).address)

    def fresh_tokens(self, forms: list[Form]) -> str:
        """This form's current tokens, URL-encoded, from the forms of its freshly fetched page."""
        having = [form for form in forms if any(control.name == self.box for control in form.controls)]
        for form in sorted(having, key=lambda form: not form.action.startswith(self.action)):
            return form.encode((each.name, each.values[0]) for each in form.controls if self._is_own(each))
        return ""

    def _is_own(self, control: Control) -> bool:
        return control.kind == "hidden" and control.name in self.tokens


def named_box(form: Form, search: Search) -> Control | None:
    """The search field of a form that the user named. None if the form logs in, writes or uploads."""
    boxes = [each for each in form.controls if each.kind in TYPED and each.name]
    if not _is_harmless(form):
        return None
    if search.field:
        return next((each for each in form.controls if each.name == search.field), None)
    return max(boxes, key=lambda box: (box.chosen, box.visible, _takes_keywords(box)), default=None)


def found_box(form: Form) -> Control | None:
    """The search field, if the form is clearly a search of the site that it is on."""
    boxes = form.of_kind(*TYPED)
    if len(boxes) != 1 or not _is_harmless(form) or not _stays_on_site(form):
        return None
    box, button = boxes[0], form.button_after(boxes[0])
    # If a form is sent to its own page, that URL says nothing about the form's purpose.
    place = "" if form.action == form.page else "/" + form.action.split("/", 3)[-1]
    wording = f"{form.wording} {box.wording} {button.wording if button else ''} {place}"
    hidden = " ".join(f"{each.name} {each.values[0][:20]}" for each in form.controls if each.kind == "hidden")
    if box.kind not in ("text", "search") or not box.name or _OTHER_PURPOSE.search(f"{wording} {hidden}"):
        return None
    wording = re.sub("(?i)research", "", wording)
    if box.kind == "search" or _SEARCH.search(wording):
        return box
    is_hinted = _LOOK_UP.search(wording) or _SEARCH.search(f"{hidden} {form.text}") or form.method == "GET"
    return box if is_hinted and _takes_keywords(box) and not _OTHER_PURPOSE.search(form.text) else None


def _is_harmless(form: Form) -> bool:
    return bool(form.action) and all(
        each.kind not in ("password", "file", "textarea") for each in form.controls
    )


def _stays_on_site(form: Form) -> bool:
    return urls.registrable(urls.host(form.action)) == urls.registrable(urls.host(form.page))


def _takes_keywords(box: Control) -> bool:
    return box.kind == "search" or box.name.lower() in _KEYWORD_NAMES or bool(_KEYWORDS.search(box.wording))


def _is_token(control: Control) -> bool:
    if control.kind != "hidden" or not control.name:
        return False
    return bool(_TOKEN_NAME.search(control.name) or _TOKEN_VALUE.fullmatch(control.values[0]))


def _digest(*parts: str) -> str:
    return blake2b("\n".join(parts).encode(errors="replace"), digest_size=8).hexdigest()
