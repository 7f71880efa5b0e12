"""The records that pass between the stages of a crawl.

Those made once for each link are named tuples, which cost a fifth of a frozen dataclass to build.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Any, NamedTuple

from focused import urls

REDIRECTS = (301, 302, 303, 307, 308)
KINDS = ARTICLE, LIST, ATTACHMENT, MEDIA = "article", "list", "attachment", "media"
TEXT_LINE, LISTED_LINE = "t", "l"


class Via(StrEnum):
    """How an address was found."""

    SEED = "seed"
    LINK = "link"  # an anchor, an image map, an entry of a feed or sitemap, an address in a document
    FRAME = "frame"  # part of the page that shows it
    REDIRECT = "redirect"  # by status, by meta refresh, or by a script that runs at once
    SCRIPT = "script"  # read out of a handler, a drop-down or a style sheet
    SITEMAP = "sitemap"  # a sitemap or feed that robots.txt, an index or a page names
    MEDIA = "media"  # an image, sound or video, which is downloaded only for OCR


class Region(StrEnum):
    """Where on its page a link stands."""

    CONTENT = "content"
    NAVIGATION = "navigation"
    ADVERT = "advert"


class Step(IntEnum):
    """What a page does to the count of dropped pages in a row."""

    RESET = 0  # on the topic, or a list that has led to it
    NEUTRAL = 1  # a redirect, an entry page without text, a duplicate
    DROPPED = 2


class Link(NamedTuple):
    """One mention of an address on a page."""

    url: str  # absolute, as a browser would send it, without a fragment or session id
    anchor: str = ""
    label: str = ""  # its title attribute, or its image's alt text
    context: str = ""  # the words around it
    via: Via = Via.LINK
    region: Region = Region.CONTENT
    block: str = ""  # equal for links in the same list or menu, on every page of one template


@dataclass(frozen=True, slots=True)
class Body:
    """Bytes as fetched, with what the server claimed about them."""

    url: str
    data: bytes
    content_type: str = ""  # the whole header, with any charset
    disposition: bytes = b""  # the Content-Disposition header, whose encoding is anybody's guess


@dataclass(slots=True)
class Prints:
    """What a page is compared by."""

    digest: bytes  # equal while its words are unchanged
    template: int  # equal for pages of one host that differ only in numbers and dates
    identity: str  # the words that a copy repeats
    signature: bytes | None = None  # of those, once somebody has asked for it


@dataclass(frozen=True, slots=True)
class Page:
    """A body, decoded and parsed. Menus, footers and adverts lend their words to no field but `links`."""

    url: str
    content_type: str = "text/html"  # by content, whatever the header said
    title: str = ""  # the headline, without the site's name
    text: str = ""  # the main text
    full_title: str = ""  # the title element as written, which often names the site and section
    keywords: str = ""  # meta keywords and description
    headings: str = ""  # one a line, as are the next three
    emphasis: str = ""  # bold or large type
    alts: str = ""
    listed: str = ""  # anchor texts that belong to the content but not to `text`, such as a list of articles
    language: str | None = None  # None when the text is too short to tell
    published: str | None = None  # ISO date
    filename: str | None = None  # attachments only
    encoding: str | None = None
    links: tuple[Link, ...] = ()  # an address may come more than once, with different anchors
    nofollow: bool = False
    noindex: bool = (
        False  # This and the next are set by the crawl, which knows its own names and the headers.
    )
    noarchive: bool = False
    robots_tags: str = ""  # the meta tags that may speak to a robot, as `name: content`, one a line
    versions: str = ""  # the canonical and mobile addresses that it gives for itself, one a line
    fields: dict[str, Any] = field(default_factory=dict, hash=False)  # by its site's schema, as JSON values
    unmatched: str = ""  # the fields that found nothing and hold their default, one a line
    kind: str | None = None  # article, list, attachment or media; None if an earlier release read it
    markdown: str = ""  # the main content, as CommonMark with GitHub's tables
    order: str = ""  # a letter for each line of `text` and `listed`, unless those of `listed` come last
    attachments: str = ""  # of a notice, one a line: the address, a tab, and the name
    parent: str | None = None  # of an attachment: its notice's address
    own: dict[str, Any] = field(default_factory=dict, hash=False)  # its title and date, before it inherits
    scanned: bool = False  # its content is pictures
    ocr: str = ""  # once those have been read, a digest of them, so that a recrawl need not read them again
    # Worked out once, perhaps in another process. A changed copy of the page starts without them.
    _link_keys: tuple[int, ...] = field(default=(), init=False, repr=False, compare=False)
    _prints: Prints | None = field(default=None, init=False, repr=False, compare=False)
    _needs_no_scripts: bool = field(default=False, init=False, repr=False, compare=False)

    @property
    def link_keys(self) -> tuple[int, ...]:
        if not self._link_keys:
            object.__setattr__(self, "_link_keys", tuple([urls.key(link.url) for link in self.links]))
        return self._link_keys

    @property
    def whole_text(self) -> str:
        """`text` and `listed` together, in the page's order."""
        if not self.listed or (self.kind is None and self.text not in ("", self.title)):
            return self.text
        text, listed = iter(self.text.split("\n")), iter(self.listed.split("\n"))
        lines = [next(text if letter == TEXT_LINE else listed, "") for letter in self.order]
        return "\n".join([*lines, *text, *listed]).strip("\n")

    @property
    def field_text(self) -> str:
        """The fields as lines to add to a text that is compared. Empty without a schema."""
        return "".join(f"\n{name}\t{value!r}" for name, value in sorted(self.fields.items()))


@dataclass(frozen=True, slots=True)
class Verdict:
    """How well a page fits the topic, from 0 to 1, and the words that weighed most, heaviest first."""

    relevance: float
    reasons: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True, slots=True)
class Refusal:
    """Why an address was not fetched or a page not kept: the rule's name, and the facts it went by."""

    rule: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.rule}: {self.detail}" if self.detail else self.rule


class Queued(NamedTuple):
    """A link as the frontier holds it."""

    key: int  # urls.key(url)
    url: str
    host: str
    depth: int
    priority: float  # higher goes first; equal ones go in the order found
    evidence: bytes = b""  # the strategy's own notes on this link
    source: int | None = None  # the key of the page that gave it its best anchor


class Sighting(NamedTuple):
    """An address that a page links to and that has not been fetched yet."""

    key: int
    host: str
    depth: int
    links: tuple[Link, ...]  # every mention on this page
    known: Queued | None = None  # None when the address is new to the job


class Ranked(NamedTuple):
    """A strategy's answer to a sighting."""

    key: int
    priority: float
    evidence: bytes
    link: Link | None  # the mention to remember, or None if an earlier page had a better one


@dataclass(frozen=True, slots=True)
class Reply:
    """A server's answer, with the request that drew it. The body has had its content coding removed."""

    status: int
    headers: tuple[tuple[bytes, bytes], ...] = ()
    body: bytes = b""
    request_headers: tuple[tuple[bytes, bytes], ...] = ()
    protocol: str = "HTTP/1.1"
    address: str = ""
    started: float = 0.0  # seconds since the epoch
    seconds: float = 0.0
    cached: bool = False  # the HTTP cache gave it, and the server was not asked

    def header(self, name: str) -> bytes:
        wanted = name.lower().encode()
        return next((value for key, value in self.headers if key.lower() == wanted), b"")


@dataclass(frozen=True, slots=True)
class Event:
    """One thing that happened to an address: a fetch, a failed try or a refusal."""

    time: float
    key: int
    url: str
    outcome: str  # kept, unchanged, redirect, or the rule or fault that stopped it
    detail: str = ""
    hops: str = ""
    referrer: str | None = None
    seed: str | None = None
    reply: Reply | None = None
    page: Page | None = None
    relevance: float | None = None
    tries: int = 1

    @property
    def content_type(self) -> str:
        """By content where the body was read, or else as the server gave it."""
        if self.page:
            return self.page.content_type
        stated = self.reply.header("Content-Type") if self.reply else b""
        return stated.partition(b";")[0].strip().lower().decode("ascii", "ignore").replace("\0", "")
