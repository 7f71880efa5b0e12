"""A short cut for plain menus, which hold most of a page's elements and none of its words."""

from __future__ import annotations

from selectolax.lexbor import LexborNode

_MEAN_ANCHOR = 30  # bytes; longer anchors may be a list of articles in a badly named box
_STRAY_CHARACTERS = 3
_OF_INTEREST = "a, [onclick], [data-href], [data-url], iframe, area, option"


def plain_menu(node: LexborNode) -> list[tuple[str, str, str]] | None:
    """Each link's address, anchor and label, if the element holds short links and nothing else."""
    links = []
    for element in node.css(_OF_INTEREST):
        attributes = element.attributes
        href = attributes.get("href")
        if (
            element.tag != "a"
            or "onclick" in attributes
            or "data-href" in attributes
            or "data-url" in attributes
        ):
            return None
        anchor = " ".join(element.text().split())
        label = attributes.get("title") or ""
        if not anchor and not label and (image := element.css_first("img[alt]")):
            label = image.attributes["alt"] or ""
        if href and href[0] in "jJ" and ("'" in href or '"' in href):
            return None
        if len(anchor) > 4 * _MEAN_ANCHOR:
            return None
        links.append((href if href and href[0] != "#" else "", anchor, label))
    anchors = "".join([anchor for _, anchor, _ in links])
    if not links or len(anchors.encode()) > _MEAN_ANCHOR * len(links):
        return None
    stray = len("".join(node.text(strip=True).split())) - (len(anchors) - anchors.count(" "))
    return links if stray <= _STRAY_CHARACTERS else None
