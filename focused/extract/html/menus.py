"""A short cut for plain menus, which hold most of a page's elements and none of its words."""

from __future__ import annotations

import marshal

from selectolax.lexbor import LexborNode

_MEAN_ANCHOR = 30  # bytes; longer anchors may be a list of articles in a badly named box
_MAX_ANCHOR = 120
_STRAY_CHARACTERS = 3
_REMEMBERED = 1024**2  # bytes: the menus of a few hundred sites
_ENTRY = 120  # bytes that a menu takes beside its links
_SCRIPTED = frozenset({"onclick", "data-href", "data-url"})
_OF_INTEREST = "a, [onclick], [data-href], [data-url], iframe, area, option"

Menu = tuple[tuple[str, str, str], ...]


class _Memory:
    """A site repeats its menus, and serialising one costs a fifth of reading it."""

    def __init__(self) -> None:
        self._known: dict[int, bytes] = {}  # by the hash of their markup; as bytes, they take a fifth
        self._size = 0

    def menu(self, node: LexborNode) -> Menu:
        """Each link's address, anchor and label, if the element holds short links and nothing else."""
        name = hash(node.html)
        menu: Menu = marshal.loads(known) if (known := self._known.get(name)) else _read(node)
        if not known:
            self._known[name] = marshal.dumps(menu)
            self._size += _ENTRY + len(self._known[name])
            if self._size > _REMEMBERED:
                self._known, self._size = {}, 0
        return menu


plain_menu = _Memory().menu


def _read(node: LexborNode) -> Menu:
    links = []
    for element in node.css(_OF_INTEREST):
        link = _plain_link(element)
        if link is None:
            return ()
        links.append(link)
    anchors = "".join([anchor for _, anchor, _ in links])
    if not links or len(anchors.encode()) > _MEAN_ANCHOR * len(links):
        return ()
    stray = len("".join(node.text(strip=True).split())) - (len(anchors) - anchors.count(" "))
    return tuple(links) if stray <= _STRAY_CHARACTERS else ()


def _plain_link(element: LexborNode) -> tuple[str, str, str] | None:
    attributes = element.attributes
    href = attributes.get("href") or ""
    anchor = " ".join(element.text().split())
    scripted = not _SCRIPTED.isdisjoint(attributes) or "'" in href or '"' in href
    if element.tag != "a" or scripted or len(anchor) > _MAX_ANCHOR:
        return None
    label = attributes.get("title") or ""
    if not anchor and not label and (image := element.css_first("img[alt]")):
        label = image.attributes["alt"] or ""
    return "" if href.startswith("#") else href, anchor, " ".join(label.split())[:_MAX_ANCHOR]
