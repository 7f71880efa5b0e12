"""What an attachment takes from its notice: its title, its date, and its verdict."""

from __future__ import annotations

from dataclasses import replace

from focused.extract import attached
from focused.job.model import marks
from focused.records import Page, Region, Verdict
from focused.store import Store
from focused.store.links import Entry
from focused.store.pages import KEPT, Stored
from focused.topic.relevance import Judgement, decided, decision, is_topical

MAX_REDIRECTS = 5
_REASON = "as its notice; its own relevance is "
_BARE_NOTICE = 100  # characters; with fewer, a notice's only file is its whole content


def source_notice(store: Store, entry: Entry) -> Stored | None:
    """The page that gave a link its best anchor, if it is a notice with the link in its content."""
    source = store.pages.get(entry.source) if entry.region == Region.CONTENT and entry.depth else None
    return source if source and attached.is_notice(source.page) else None


def rank(notice: Stored) -> tuple[bool, float, int]:
    """Of several notices that link to one file, the highest is its parent, whichever came first."""
    return notice.outcome == KEPT, notice.verdict.relevance, -notice.key


def with_parent(store: Store, entry: Entry, page: Page) -> tuple[Page, Stored | None]:
    """An attachment under its name and date, and its notice. Any other page comes back as it is."""
    if not attached.is_attachment(page):
        return page, None
    prints = page._prints
    page, names = replace(page, **page.own, parent=None, own={}), store.attachments.notices(entry.key)
    notices = list(filter(None, map(store.pages.get, names))) or [
        *filter(None, [source_notice(store, entry)])
    ]
    notice = max(notices, key=rank, default=None)
    if notice and (mark := marks(store).get(notice.key)) is not None:
        notice = replace(notice, verdict=Verdict(float(mark)))
    title = attached.title_of(names.get(notice.key, "")) if notice else ""
    title = title or attached.title_of(attached.name_of(entry.mention))
    if notice and not title and (_is_bare(notice.page) or not attached.title_of(page.title, True)):
        title = notice.page.title
    published = page.published or (notice.page.published if notice else None)
    own = {"title": page.title, "published": page.published}
    parent = notice.page.url if notice else None
    page = replace(page, title=title or page.title, published=published, parent=parent, own=own)
    object.__setattr__(page, "_prints", prints)  # A file is compared as it was read, whatever it is called.
    return page, notice


def _is_bare(notice: Page) -> bool:
    return len(notice.text) < _BARE_NOTICE and "\n" not in notice.attachments


def inherited(judgement: Judgement, notice: Stored | None) -> Judgement:
    """The better of a file's own verdict and its notice's. A rule's or a middleware's word stands."""
    own = judgement.verdict
    if (reason := decision(own)).startswith(_REASON):
        own = Verdict(float(reason.removeprefix(_REASON)), own.reasons[1:])
    if notice and is_topical(own) and own.relevance < notice.verdict.relevance:
        own = decided(notice.verdict.relevance, f"{_REASON}{own.relevance:.4g}", own)
    return judgement._replace(verdict=own)


def redirect_chain(store: Store, key: int) -> list[int]:
    """A link, and each address that it is known to redirect to."""
    chain = [key]
    while len(chain) <= MAX_REDIRECTS and (visit := store.visits.get(chain[-1])) and visit.is_redirect:
        chain.append(visit.target_keys[0])
    return chain
