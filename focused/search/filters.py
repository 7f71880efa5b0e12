"""Sites, types and dates, as a user writes them and as the index holds them."""

from __future__ import annotations

import unicodedata
from contextlib import suppress
from datetime import date

from focused import urls, values
from focused.errors import InputError

# The first mark that a content type contains decides.
_MARKS = {
    "image": ("image/",),
    "audio": ("audio/",),
    "video": ("video/",),
    "html": ("html",),
    "pdf": ("pdf",),
    "doc": ("msword", "wordprocessingml", "rtf"),
    "xls": ("ms-excel", "spreadsheetml", "csv"),
    "ppt": ("ms-powerpoint", "presentationml"),
    "ofd": ("ofd",),
    "zip": ("zip",),
    "text": ("text/",),
}
_ALIASES = {
    "htm": "html", "docx": "doc", "word": "doc", "rtf": "doc", "wps": "doc", "xlsx": "xls", "excel": "xls",
    "csv": "xls", "pptx": "ppt", "txt": "text", "网页": "html", "图片": "image", "附件": "attachment",
}  # fmt: skip
_NOT_ATTACHMENTS = ("html", "image", "audio", "video")
ATTACHMENT = "attachment"
TYPES = (*_MARKS, ATTACHMENT)


def types_of(content_type: str) -> list[str]:
    found = [name for name, marks in _MARKS.items() if any(mark in content_type for mark in marks)][:1]
    return found if found and found[0] in _NOT_ATTACHMENTS else [*found, ATTACHMENT]


def sites_of(url: str) -> list[str]:
    """The host, and each domain above it."""
    labels = urls.host(url).rstrip(".").split(".")
    return [".".join(labels[at:]) for at in range(len(labels))]


def day_of(published: str | None) -> int | None:
    with suppress(ValueError):
        return date.fromisoformat((published or "")[:10]).toordinal()
    return None


def read_type(written: str) -> str:
    name = _plain(written).removeprefix(".")
    name = _ALIASES.get(name, name)
    if name not in TYPES:
        raise InputError(f"unknown type {written!r}; choose from {', '.join(TYPES)}")
    return name


def read_site(written: str) -> str:
    """The host of whatever was given: a domain, or a whole address."""
    name = _plain(written).lstrip("*.")
    url = urls.resolve(name if "://" in name else f"http://{name}/") if name.isprintable() else None
    if not url:
        raise InputError(f"{written!r} is not a site; write a host or a domain, such as example.edu.cn")
    return urls.host(url).rstrip(".")


def read_day(written: str | date) -> int:
    """The first day of a year, a month or a day, or the day of an age, as an ordinal."""
    with suppress(ValueError):
        return date.fromisoformat(values.day(written)).toordinal()
    raise InputError(f"{written!r} is not a date; write 2025, 2025-06 or 2025-06-30")


def _plain(written: str) -> str:
    return unicodedata.normalize("NFKC", written).strip().lower()
