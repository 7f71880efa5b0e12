"""Readable names for mirrored files, which Linux, macOS and Windows all accept."""

from __future__ import annotations

import re
import unicodedata
from pathlib import PurePosixPath
from urllib.parse import unquote_to_bytes

from focused.archive import fields

# In bytes of UTF-8. File systems allow 255.
_LONGEST_NAME, _LONGEST_FOLDER, _LONGEST_HOST = 200, 80, 100
# In characters. With a variant's mark they leave 70 of Windows's 260 for the mirror's own path.
_LONGEST_PATH, _LONGEST_FOLDERS = 180, 110

_FORBIDDEN = re.compile(r'[<>:"/\\|?*]')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³]) *(?:\.|$)", re.IGNORECASE)
_ENDING = re.compile(r"(?<=.)\.[A-Za-z0-9]{1,8}$")
_OFFICE = "application/vnd.openxmlformats-officedocument."
# The first is added to a name that has none of them.
_ENDINGS = {
    "text/html": (".html", ".htm", ".shtml"),
    "application/xhtml+xml": (".html", ".htm", ".xhtml"),
    "text/plain": (".txt", ".csv", ".md"),
    "text/css": (".css",),
    "text/xml": (".xml", ".rss"),
    "application/xml": (".xml", ".rss"),
    "application/rss+xml": (".xml", ".rss"),
    "application/atom+xml": (".xml", ".atom"),
    "application/json": (".json",),
    "application/pdf": (".pdf",),
    "application/ofd": (".ofd",),
    "application/rtf": (".rtf", ".doc"),
    "application/zip": (".zip", ".docx", ".xlsx", ".pptx", ".ofd"),
    "application/msword": (".doc", ".wps"),
    "application/vnd.ms-excel": (".xls", ".et"),
    "application/vnd.ms-powerpoint": (".ppt", ".pps", ".dps"),
    f"{_OFFICE}wordprocessingml.document": (".docx", ".docm", ".wps"),
    f"{_OFFICE}spreadsheetml.sheet": (".xlsx", ".xlsm", ".et"),
    f"{_OFFICE}presentationml.presentation": (".pptx", ".ppsx", ".dps"),
}
_UNKNOWN_ENDING = ".bin"


def mirror_path(url: str, content_type: str, filename: str | None = None) -> PurePosixPath:
    """host/folders/name.ending. A file's name always has a dot and a folder's never, so they cannot clash.

    Two addresses may be given one path: the caller then asks for a `variant`.
    """
    authority, _, target = fields.without_credentials(url).partition("://")[2].partition("/")
    path, _, query = target.partition("?")
    *segments, last = path.split("/")
    folders = [_clean(authority.lower(), _LONGEST_HOST)]
    for segment in filter(None, segments):
        # Lower case, or News and news would be two folders here and one on another system.
        folder = _clean(_unescape(segment).replace(".", "_").lower(), _LONGEST_FOLDER)
        if len("/".join([*folders, folder])) > _LONGEST_FOLDERS:
            break
        folders.append(folder)
    own_name = _unescape(last) or "index"
    if filename and filename != own_name:
        stem, ending = _split(filename, content_type)
    else:
        stem, ending = _split(own_name, content_type)
        stem += f"@{_unescape(query)}" if query else ""
    room = _LONGEST_PATH - len("/".join(folders)) - len(ending) - 1
    return PurePosixPath(*folders, _clean(stem, _LONGEST_NAME, room) + ending)


def variant(path: PurePosixPath, key: int) -> PurePosixPath:
    """The path with a mark that comes from the address's key."""
    return path.with_stem(f"{path.stem}~{key & 0xFFFFFFFF:08x}")


def folded(path: PurePosixPath) -> str:
    """Equal for paths that some file system takes for the same."""
    return unicodedata.normalize("NFD", str(path).upper().casefold())


def _split(name: str, content_type: str) -> tuple[str, str]:
    """A stem, and an ending that opens the file with the right program."""
    found, fitting = _ENDING.search(name), _ENDINGS.get(content_type)
    if found and (fitting is None or found[0].lower() in fitting):
        return name[: found.start()], found[0]
    return name, fitting[0] if fitting else _UNKNOWN_ENDING


def _unescape(text: str) -> str:
    raw = unquote_to_bytes(text.encode(errors="replace"))
    for encoding in ("utf-8", "gb18030"):
        try:
            return raw.decode(encoding)
        except UnicodeDecodeError:
            continue
    return text


def _clean(name: str, most_bytes: int, most_characters: int | None = None) -> str:
    if not name.isprintable():
        name = "".join(char if char.isprintable() else " " if char.isspace() else "_" for char in name)
    name = _FORBIDDEN.sub("_", unicodedata.normalize("NFC", name)).lstrip(". -")
    if _DEVICE.match(name):
        name = f"_{name}"
    name = name[:most_characters].encode()[:most_bytes].decode(errors="ignore").rstrip(". ")
    return "_" if not name or _DEVICE.match(name) else name
