"""Judges images, sound and video by the words that point to them, without downloading them."""

from __future__ import annotations

import mimetypes
import time
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from focused import urls
from focused.config.options import Options
from focused.frontier.admission import hop
from focused.job.outcomes import unwanted
from focused.records import MEDIA, Link, Page, Region, Via
from focused.store import Store
from focused.store.links import Entry, State
from focused.store.pages import KEPT, Stored
from focused.text import markdown
from focused.topic import Topic


def record_media(store: Store, topic: Topic, options: Options, source: Entry, page: Page) -> list[Stored]:
    """Store and return the page's new media that are on the topic."""
    found = {
        urls.key(link.url): link
        for link in page.links
        if link.via == Via.MEDIA and link.region == Region.CONTENT
    }
    known, kept = store.links.known(found), []
    for key, link in found.items():
        described = _describe(link, page)
        if key in known or described.content_type.partition("/")[0] not in options.media:
            continue
        if unwanted(described, options):
            continue
        verdict = topic.judge(described)
        if verdict.relevance >= options.threshold and not topic.required.lacking(described):
            entry = Entry(
                key, link.url, urls.host(link.url), source.depth + 1, source=source.key, seed=source.seed
            )
            entry = entry._replace(
                state=State.DONE, rule=KEPT, visited=1, via=Via.MEDIA, hops=hop(source.hops, Via.MEDIA)
            )
            store.links.add([entry._replace(anchor=link.anchor, label=link.label, context=link.context)])
            anchor = link.anchor or link.label
            kept.append(
                Stored(key, described, verdict, KEPT, time.time(), None, 0, entry.depth, anchor, source.url)
            )
            store.pages.save(kept[-1])
    return kept


def _describe(link: Link, page: Page) -> Page:
    name = "".join(filter(str.isprintable, unquote(urlsplit(link.url).path.rpartition("/")[2])))
    guessed = mimetypes.guess_type(name)[0] or ""
    # Only an image is commonly served from an address that does not show its type.
    content_type = guessed if guessed.startswith(("image/", "audio/", "video/")) else "image/*"
    text = "\n".join(dict.fromkeys(filter(None, (link.anchor, link.label, link.context))))
    title = link.label or link.anchor
    described = Page(link.url, content_type, title, text, filename=name, kind=MEDIA, parent=page.url)
    return replace(
        described, language=page.language, published=page.published, markdown=markdown.paragraphs(text)
    )
