"""A page saved with its pictures as one MIME message (RFC 2557), which many sites serve as a Word file."""

from __future__ import annotations

import email
from dataclasses import replace

from focused import urls
from focused.errors import Unreadable
from focused.extract import limits
from focused.extract.documents.base import ReadMember, container_of
from focused.extract.documents.draft import Draft
from focused.records import Body, Page

CONTENT_TYPE = "multipart/related"

_NOWHERE = "file:///"  # Relative links in a file from somebody's disk lead to no site.


def read(data: bytes, url: str, read_member: ReadMember) -> Page:
    """The first page is the document. A workbook has one more for each sheet."""
    limits.check(data.count(b"\n--"), limits.MAX_MEMBERS, "members")
    draft, title = Draft(url), ""
    parts = [part for part in email.message_from_bytes(data).walk() if part.get_content_type() == "text/html"]
    if not parts:
        raise Unreadable("unsupported", "a web archive without a page")
    for part in parts:
        base = urls.resolve(str(part.get("Content-Location", ""))) or _NOWHERE
        markup = part.get_payload(decode=True)
        if isinstance(markup, bytes) and markup.strip() and not container_of(markup):
            page = read_member(Body(base, markup, f"text/html; charset={part.get_content_charset('')}"))
            title = title or page.title
            draft.include("", page, 0)
    return replace(draft.page(CONTENT_TYPE), title=title)
