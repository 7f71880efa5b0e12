"""A page's Markdown as a tree of elements, so that the browser never parses crawled text as markup."""

from __future__ import annotations

from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

LONGEST = 200_000  # characters; a longer page would hold up both the console and the browser

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")

Node = str | dict[str, Any]


def tree_of(markdown: str | None) -> list[Node] | None:
    if not markdown or len(markdown) > LONGEST:
        return None
    try:
        return _children(SyntaxTreeNode(_PARSER.parse(markdown)))
    except RecursionError:  # The parser does not limit how deeply emphasis nests.
        return None


def _children(parent: SyntaxTreeNode) -> list[Node]:
    return [node for child in parent.children for node in _nodes(child)]


def _nodes(node: SyntaxTreeNode) -> list[Node]:
    match node.type:
        case "text" | "text_special":
            return [node.content] if node.content else []
        case "softbreak" | "hardbreak":
            return ["\n"]
        case "inline":
            return _children(node)
        case "code_inline":
            return [{"tag": "code", "children": [node.content]}]
        case "fence" | "code_block":
            return [{"tag": "pre", "children": [node.content]}]
    attributes = {"url": node.attrs.get("href") or node.attrs.get("src"), "start": node.attrs.get("start")}
    return [{"tag": node.tag, "children": _children(node)} | {k: v for k, v in attributes.items() if v}]
