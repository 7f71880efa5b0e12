"""The parts of a page that its site's rules say to read or to ignore."""

from __future__ import annotations

from selectolax.lexbor import LexborHTMLParser, LexborNode

from focused.extract.html.content import Content
from focused.extract.html.headline import Headline
from focused.extract.html.kinds import Kind
from focused.extract.html.links import Outlinks
from focused.extract.html.walk import walk
from focused.extract.html.words import Words, gather, joined
from focused.records import Link, Region


def remove_regions(tree: LexborHTMLParser, selector: str) -> None:
    """The body may share a class with one of its parts, and stays."""
    for node in _outermost([node for node in tree.css(selector) if node.tag not in ("html", "body")]):
        node.decompose()


def read_regions(
    tree: LexborHTMLParser, selector: str, outlinks: Outlinks, links: list[Link]
) -> tuple[Words, list[Link]] | None:
    """All the words of the regions, and `links` with only theirs as content. None if there is no region."""
    parts, inside = [], set()
    for node in _outermost(tree.css(selector)):
        outline = walk(node)
        kinds = [Kind.ENTRY if line.is_link else Kind.PROSE for line in outline.lines]
        content = Content(0, len(kinds), outline.boxes[0], False)
        inside |= {link.url for link in outlinks.from_body(outline, kinds, content)}
        parts.append(gather(outline, kinds, content, Headline("")))
    if not parts:
        return None
    return joined(parts), [
        link._replace(region=Region.CONTENT if link.url in inside else Region.NAVIGATION)
        if link.region is not Region.ADVERT
        else link
        for link in links
    ]


def _outermost(matches: list[LexborNode]) -> list[LexborNode]:
    """The matches that are inside no other, each once."""
    nodes = {node.mem_id: node for node in matches}
    outermost = []
    for node in nodes.values():
        ancestor = node.parent
        while ancestor is not None and ancestor.mem_id not in nodes:
            ancestor = ancestor.parent
        if ancestor is None:
            outermost.append(node)
    return outermost
