"""What a page says about itself, outside its visible text."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser, LexborNode

from focused.extract.clean import squeeze
from focused.extract.css import css_addresses
from focused.extract.html import scripts
from focused.records import Via

_MAX_TITLE = 500
_MAX_META = 1000
_SHORT_SCRIPT, _MAX_LABEL = 400, 20
_PROMPT_SECONDS = 10  # a later refresh is a session's timeout or a slide show, not a move

_REFRESH = re.compile(r"\s*(\d{0,9})[\d.]*+\s*+[;,]?\s*+(?:url\s*=\s*)?[\"']?([^\"']*)", re.IGNORECASE)
_NOFOLLOW = re.compile(r"(?:^|[\s,;])(?:nofollow|none)\b", re.IGNORECASE)
_DIRECTIVES = re.compile(r"\b(?:no(?:index|follow|archive|cache)|none)\b", re.IGNORECASE)
_LINKED_DATE = re.compile(r"\"(?:datePublished|pubDate)\"\s*:\s*\"([^\"]{8,40})")


@dataclass(slots=True)
class Head:
    title: str = ""
    base: str = ""
    meta: dict[str, str] = field(default_factory=dict)  # by lower-case name, property or itemprop
    nofollow: bool = False
    robots_tags: list[str] = field(default_factory=list)
    links: list[tuple[str, str, Via]] = field(default_factory=list)  # address, anchor, and how found
    versions: list[str] = field(default_factory=list)  # its canonical and mobile addresses
    possible_moves: list[str] = field(default_factory=list)  # redirects, if the page has nothing else
    written: list[tuple[str, str]] = field(default_factory=list)  # a label, and the script that fills it in

    @property
    def keywords(self) -> str:
        return " ".join(filter(None, (self.meta.get("keywords"), self.meta.get("description"))))


def read_head(tree: LexborHTMLParser) -> Head:
    """These elements count wherever they stand: a stray tag ends the head early on many pages."""
    head = Head()
    for node in tree.css("title, base, meta, link, script, style, time"):
        _READERS[node.tag or ""](head, node)
    if tree.body and (onload := tree.body.attributes.get("onload")):
        head.possible_moves += [href for href, _ in scripts.moves(onload)]
    return head


def _title(head: Head, node: LexborNode) -> None:
    if not head.title and node.parent and node.parent.tag not in ("svg", "symbol", "g"):
        head.title = squeeze(node.text()[: 4 * _MAX_TITLE])[:_MAX_TITLE]


def _base(head: Head, node: LexborNode) -> None:
    head.base = head.base or node.attributes.get("href") or ""


def _meta(head: Head, node: LexborNode) -> None:
    attributes = node.attributes
    if not (content := attributes.get("content")):
        return
    name = attributes.get("name") or attributes.get("property") or attributes.get("itemprop")
    name = (name or attributes.get("http-equiv") or "").strip().lower()
    if name and _DIRECTIVES.search(content, 0, _MAX_META):
        robot = "robots" if name == "x-robots-tag" else name
        head.robots_tags.append(squeeze(f"{robot[:_MAX_META]}: {content[:_MAX_META]}"))
    if name == "refresh":
        _refresh(head, content, only_without_scripts=bool(node.parent and node.parent.tag == "noscript"))
    elif name == "mobile-agent":  # Baidu's form: format=html5; url=…
        head.versions.append(content.partition("url=")[2])
    elif name in ("robots", "focused"):
        head.nofollow |= bool(_NOFOLLOW.search(content))
    else:
        head.meta.setdefault(name, squeeze(content[:_MAX_META]))


def read_refresh(content: str) -> tuple[str, bool]:
    """The address that a refresh tag or header names, or "", and whether it goes there promptly."""
    found = _REFRESH.match(content)
    return (found[2].strip(), int(found[1] or 0) <= _PROMPT_SECONDS) if found else ("", False)


def _refresh(head: Head, content: str, only_without_scripts: bool) -> None:
    href, is_prompt = read_refresh(content)
    if href and is_prompt and not only_without_scripts:
        head.links.append((href, "", Via.REDIRECT))
    elif href:
        head.possible_moves.append(href)


def _link(head: Head, node: LexborNode) -> None:
    attributes = node.attributes
    relation, href = (attributes.get("rel") or "").lower(), attributes.get("href")
    if not href or relation == "stylesheet":
        return
    kind = (attributes.get("type") or "").lower()
    if relation == "sitemap" or (relation == "alternate" and ("rss" in kind or "atom" in kind)):
        head.links.append((href, squeeze(attributes.get("title") or ""), Via.SITEMAP))
    elif relation in ("canonical", "amphtml") or (relation == "alternate" and "media" in attributes):
        head.versions.append(href)
    elif relation in ("next", "prev"):
        head.links.append((href, "", Via.LINK))


def _script(head: Head, node: LexborNode) -> None:
    if node.first_child is None:
        return
    code = node.text()
    if "ld+json" in (node.attributes.get("type") or ""):
        if date := _LINKED_DATE.search(code):
            head.meta.setdefault("datepublished", date[1])
        return
    if len(code) < _SHORT_SCRIPT and "document.write" in code and (label := node.prev) and label.is_text_node:
        head.written.append((squeeze(label.text_content or "")[-_MAX_LABEL:], code))
    for href, at_once in scripts.moves(code):
        if at_once:
            head.links.append((href, "", Via.REDIRECT))
        else:
            head.possible_moves.append(href)
    head.links += [(href, anchor, Via.SCRIPT) for href, anchor in scripts.in_script(code)]


def _style(head: Head, node: LexborNode) -> None:
    if "url(" in (css := node.text()):
        head.links += [(href, "", Via.SCRIPT) for href in css_addresses(css)]


def _time(head: Head, node: LexborNode) -> None:
    attributes = node.attributes
    marked = "pubdate" in attributes or attributes.get("itemprop") == "datePublished"
    head.meta.setdefault("datepublished" if marked else "time", attributes.get("datetime") or "")


_READERS = {
    "title": _title,
    "base": _base,
    "meta": _meta,
    "link": _link,
    "script": _script,
    "style": _style,
    "time": _time,
}
