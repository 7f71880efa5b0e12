"""A page's forms, and the data that a browser would send for one.

form2request is not used, as it encodes only in UTF-8 and cannot send multipart forms. The tree is
lxml's, which keeps the fields of a form that opens between a table's rows inside that form.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import quote_plus

from parsel import Selector

from focused import urls
from focused.records import Body
from focused.text.decode import decode

Pair = tuple[str, str]

TYPED = ("text", "search", "email", "tel", "number", "url")

_SUBMITTING = ("submit", "image")
_KINDS = (*TYPED, *_SUBMITTING, "hidden", "password", "file", "checkbox", "radio", "button", "reset", "date")
_FORM_TAG = re.compile(rb"<\0?f\0?o\0?r\0?m", re.IGNORECASE)  # in UTF-16 too
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_DESCRIBING = ("id", "name", "class", "placeholder", "title", "aria-label", "alt", "role")
_WIDER_CODECS = {
    "gb2312": "gbk",
    "big5": "cp950",
    "utf-16": "utf-8",
    "utf-16-le": "utf-8",
    "utf-16-be": "utf-8",
}
_LONGEST_WORDING = 200


class Control(NamedTuple):
    kind: str  # an input's type, or else select or textarea
    name: str
    values: tuple[str, ...]  # its default values
    wording: str  # its names, placeholder and label
    visible: bool
    chosen: bool  # whether the user's selector matches this control itself

    @property
    def is_button(self) -> bool:
        return self.kind in (*_SUBMITTING, "button")


@dataclass(frozen=True)
class Form:
    page: str
    action: str  # empty if only a script can send it
    method: str
    multipart: bool
    encoding: str
    wording: str  # the form element's id, name and classes
    text: str
    controls: tuple[Control, ...]
    widgets: str  # the ids, classes and images of its visible elements, to detect captchas

    def of_kind(self, *kinds: str) -> list[Control]:
        """The visible controls of these kinds."""
        return [control for control in self.controls if control.kind in kinds and control.visible]

    def button_after(self, box: Control) -> Control | None:
        """The button that belongs to a field: the next one, since a form may span the whole page."""
        at = self.controls.index(box)
        nearest_first = (*self.controls[at:], *reversed(self.controls[:at]))
        return next((control for control in nearest_first if control.is_button), None)

    def data(self, box: Control, typed: Mapping[str, str]) -> list[Pair]:
        """What is sent when `typed` is filled in and the button of `box` is pressed."""
        pairs, left, button = [], dict(typed), self.button_after(box)
        for control in self.controls:
            if control.name in left:
                pairs.append((control.name, left.pop(control.name)))
            elif control.name in typed or not control.name or (control.is_button and control is not button):
                continue
            elif control.kind == "image":
                pairs += [(f"{control.name}.x", "1"), (f"{control.name}.y", "1")]
            else:
                pairs += [(control.name, value) for value in control.values]
        return pairs + list(left.items())

    def encode(self, pairs: Iterable[Pair]) -> str:
        return "&".join(
            f"{escape(name, self.encoding)}={escape(value, self.encoding)}" for name, value in pairs
        )


def escape(text: str, encoding: str) -> str:
    """As in a browser, a character that the encoding lacks is sent as a character reference."""
    return quote_plus(text.encode(_WIDER_CODECS.get(encoding, encoding), "xmlcharrefreplace"))


def read_forms(body: Body, selector: str = "") -> list[Form]:
    """The page's forms. With a CSS selector, only those at, around or inside its matches."""
    if not _FORM_TAG.search(body.data):
        return []
    markup, encoding = decode(body.data, body.content_type)
    document = Selector(text=markup, type="html")
    base = urls.resolve(document.xpath("//base/@href").get(""), body.url, encoding) or body.url
    matches = (
        [match.root for match in document.css(selector) if hasattr(match.root, "tag")] if selector else []
    )
    elements = _forms_at(matches) if selector else document.root.iter("form")
    return [_form(element, body.url, base, encoding, matches) for element in elements]


def _forms_at(matches: list[Any]) -> list[Any]:
    found = (match.xpath("ancestor-or-self::form[1]") or match.xpath(".//form") for match in matches)
    return list(dict.fromkeys(form for forms in found for form in forms))


def _form(element: Any, page: str, base: str, encoding: str, matches: list[Any]) -> Form:
    written = element.get("action", "").strip()
    action = page if not written or written.startswith("#") else urls.resolve(written, base, encoding) or ""
    method = "POST" if element.get("method", "").strip().lower() == "post" else "GET"
    shown = [each for each in element.iter("div", "img", "span", "iframe") if _is_visible(each, element)]
    return Form(
        page=page,
        action=action if action.startswith("http") else "",
        method=method,
        multipart=method == "POST" and "multipart" in element.get("enctype", "").lower(),
        encoding=_accepted(element.get("accept-charset", "")) or encoding,
        wording=_wording(element),
        text=_text(element),
        controls=tuple(_control(each, element, each in matches) for each in _enabled_controls(element)),
        widgets=" ".join(each.get(name, "") for each in shown for name in ("id", "class", "src")),
    )


def _enabled_controls(form: Any) -> list[Any]:
    own = "descendant::*[self::input or self::select or self::textarea or self::button][not(@form)]"
    path = f"{own} | //*[@form = $id]" if form.get("id") else own
    return [each for each in form.xpath(path, id=form.get("id", "")) if each.get("disabled") is None]


def _accepted(charsets: str) -> str | None:
    for label in charsets.lower().replace(",", " ").split():
        try:
            "a".encode(label)
        except (LookupError, ValueError):
            continue
        return label
    return None


def _control(element: Any, form: Any, chosen: bool) -> Control:
    stated = element.get("type", "").strip().lower()
    if element.tag == "input":
        kind = stated if stated in _KINDS else "text"
    else:
        kind = (stated or "submit") if element.tag == "button" else element.tag
    wording = _wording(element)
    if kind != "hidden":  # A field's value is often a hint, and an image button has only its file name.
        label = _text(element) if element.tag == "button" else ""
        wording += f" {element.get('value', '')} {element.get('src', '').rpartition('/')[2]} {label}"
    visible = kind != "hidden" and _is_visible(element, form)
    return Control(kind, element.get("name", ""), _values(element, kind), wording, visible, chosen)


def _values(element: Any, kind: str) -> tuple[str, ...]:
    if kind == "select":
        options = list(element.iter("option"))
        selected = [option for option in options if option.get("selected") is not None]
        sent = selected if element.get("multiple") is not None else selected[-1:] or options[:1]
        return tuple(option.get("value", _text(option)) for option in sent)
    if kind in ("checkbox", "radio"):
        return (element.get("value", "on"),) if element.get("checked") is not None else ()
    if kind in ("button", "reset", "file"):
        return ()
    return (element.text or "",) if kind == "textarea" else (element.get("value", ""),)


def _is_visible(element: Any, form: Any) -> bool:
    """Ignores whether the form itself is hidden, as many are until a tab or an icon is clicked."""
    for each in (element, *element.iterancestors()):
        if each is form:
            break
        is_classed = not {"hide", "hidden"}.isdisjoint(each.get("class", "").split())
        if is_classed or each.get("hidden") is not None or _INVISIBLE.search(each.get("style", "")):
            return False
    return True


def _wording(element: Any) -> str:
    return " ".join(filter(None, map(element.get, _DESCRIBING)))


def _text(element: Any) -> str:
    pieces = element.xpath("descendant::text()[not(parent::script or parent::style)]")
    return " ".join("".join(pieces).split())[:_LONGEST_WORDING]
