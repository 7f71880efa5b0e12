"""Articles whose content is pictures of text."""

from __future__ import annotations

from focused import urls
from focused.records import ARTICLE, Page, Region, Via

_FEW_WORDS = 30  # characters beside the headline: room for "see below", and a signature


def pictures_of(page: Page) -> list[str]:
    """The addresses of the images in a page's content."""
    shown = (link.url for link in page.links if link.via is Via.MEDIA and link.region is Region.CONTENT)
    return [
        url
        for url in dict.fromkeys(shown)
        if urls.suffix(url) in urls.IMAGE_SUFFIXES or not urls.is_media(url)
    ]


def is_only_pictures(page: Page) -> bool:
    if page.kind != ARTICLE or len(page.text) > len(page.title) + _FEW_WORDS:
        return False
    words = len(page.text.replace(page.title, "", 1)) + len(page.listed)
    return words <= _FEW_WORDS and bool(pictures_of(page))
