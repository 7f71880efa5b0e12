"""A short cut for plain menus, which hold most of a page's elements and none of its words."""

from __future__ import annotations

from selectolax.lexbor import LexborNode

_MEAN_ANCHOR = 30  # bytes; longer anchors may be a list of articles in a badly named box
_MAX_ANCHOR = 120
_STRAY_CHARACTERS = 3
_REMEMBERED = 256  # menus, and links in each
_SCRIPTED = frozenset({"onclick", "data-href", "data-url"})
_OF_INTEREST = "a, [onclick], [data-href], [data-url], iframe, area, option"

Menu = tuple[tuple[str, str, str], ...]

# By the hash of their markup. A site repeats its menus, and serialising one costs a fifth of reading it.
_known: dict[int, Menu] = {}


def plain_menu(node: LexborNode) -> Menu:
    """Each link's address, anchor and label, if the element holds short links and nothing else."""
    name = hash(node.html)
    menu = _known.get(name)
    if menu is None:
        menu = _read(node)
        if len(_known) >= _REMEMBERED:
            _known.clear()
        if len(menu) <= _REMEMBERED:
            _known[name] = menu
    return menu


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
