"""Addresses: resolved as a browser does, and reduced to the keys and shapes that a crawl goes by.

Every function but the two that resolve takes an address that one of those returned.
"""

# ruff: noqa: SIM905 (as literals, the lists of names would take a line a word)

from __future__ import annotations

import codecs
import re
from _blake2 import blake2b  # hashlib's own, without the 4 MB of OpenSSL that it loads
from functools import lru_cache
from urllib.parse import quote, quote_from_bytes, unquote_to_bytes

from ada_url import join_url, normalize_url

from focused import suffixes

MAX_LENGTH = 8192  # common servers refuse a longer request line
_CACHED = 8192  # a few dozen sites' menus, which repeat on every page
_RECENT = 1024  # where a miss costs little, and the reading process's memory counts for more
_SCHEMES = ("http://", "https://", "ftp://")

# The usual suffixes of files that hold no text. "ts" and "ps" are left out: they are also source and prose.
IMAGE_SUFFIXES = frozenset("jpg jpeg jpe jfif png gif bmp webp avif heic tif tiff svg ico xbm psd".split())
_SOUND_SUFFIXES = frozenset("mp3 wav wma aac m4a flac ogg oga opus amr mid midi au aif aiff ra".split())
_VIDEO_SUFFIXES = frozenset("mp4 m4v avi mov wmv flv f4v mkv webm mpg mpeg rm rmvb 3gp asf swf m3u8".split())
DOCUMENT_SUFFIXES = frozenset({"pdf", "doc", "docx", "xls", "xlsx", "ppt", "pptx", "rtf", "ofd", "wps"})
ATTACHMENT_SUFFIXES = DOCUMENT_SUFFIXES | {"et", "dps", "csv", "mht", "mhtml", "zip", "rar", "7z"}
MEDIA_SUFFIXES = IMAGE_SUFFIXES | _SOUND_SUFFIXES | _VIDEO_SUFFIXES

_PATH_SESSION = re.compile(
    r";(?:jsessionid|phpsessid|sessionid|sid)=[^/?;]*|/\((?:[A-Z]\(\w{20,}\))+\)(?=/)", re.IGNORECASE
)
# "sid" and "sessionid" also number sections and conference sessions, so only a long token counts.
_NOISE_PARAMETER = re.compile(
    r"(?:jsessionid|phpsessid|aspsessionid\w*|cfid|cftoken|oscsid|zenid|utm_\w+|spm|spm_id_from"
    r"|gclid|fbclid|msclkid|yclid|bd_vid|mc_cid|mc_eid|_ga|isappinstalled)(?:=|$)"
    r"|(?:sid|sessid|session_?id)=(?=\d*[a-z])[0-9a-z]{24,}$",
    re.IGNORECASE,
)
# Where an address starts from, and a rest in which a browser would change nothing.
_PLAIN = re.compile(r"(https?://[\w.:-]++/|/|(?:\.\./)*+)((?:[\w-][\w.-]*+/?+)++)", re.ASCII)
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_HIGH_BYTES = re.compile(rb"[\x80-\xff]+")
_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}")
_MEANINGFUL = b"%/?#&=+;"  # escaped, each of these means something else than when bare
_ROUTE_MARKS = "%/?#&=+;:@!$'()*,[]"
_IDENTIFIER = re.compile(
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=[a-f]{0,15}\d)[0-9a-f]{16,}"
    r"|(?:%[0-9a-f]{2})+|\d+",
    re.IGNORECASE,
)
_TOKEN = re.compile(r"(?<![0-9A-Za-z%])(?=(?:[A-Za-z]*\d+[A-Za-z]){3})[0-9A-Za-z]{20,}")


def resolve(href: str, base: str = "", encoding: str = "utf-8") -> str | None:
    """The address that a browser would request for `href` on the page at `base`, or None."""
    if len(href) > MAX_LENGTH:
        return None
    # Cut both down to the parts that matter, so that most of a page's links share a few results.
    rest = ""
    if plain := _PLAIN.fullmatch(href):
        href, rest = plain[1] or "./", plain[2]
    if href.startswith(("http://", "https://")):
        base = ""
    elif href.startswith("/") and base.startswith(_SCHEMES):
        base = _root(base)
    start = _resolve(href, base, encoding)
    return start + rest if start and len(start) + len(rest) <= MAX_LENGTH else None


def resolve_location(raw: bytes, base: str) -> str | None:
    """The target of a Location header. Bytes that are not UTF-8 go back to the server as they came."""
    try:
        href = raw.decode()
    except UnicodeDecodeError:
        href = _HIGH_BYTES.sub(lambda run: quote_from_bytes(run[0]).encode(), raw).decode()
    return resolve(href, base)


@lru_cache(_RECENT)
def key(url: str) -> int:
    """A signed 64-bit name for an address, equal for all its spellings. Jobs store it: never change it."""
    spelling = _spelling(url) if "?" in url or "%" in url or "#" in url else url
    return int.from_bytes(blake2b(spelling.encode(), digest_size=8).digest(), signed=True)


def _spelling(url: str) -> str:
    place, _, query = url.partition("#")[0].partition("?")
    if "%" in url:
        place, query = _ESCAPE.sub(_plain_escape, place), _ESCAPE.sub(_plain_escape, query)
    if query:
        # The sort is stable and by name, since the order of one name's values can matter.
        pairs = filter(None, query.replace("+", " ").split("&"))
        query = "&".join(sorted(pairs, key=lambda pair: pair.partition("=")[0]))
    return (f"{place}?{query}" if query else place) + (route(url) if "#" in url else "")


def route(href: str) -> str:
    """The fragment by which an application names a view, such as `#/notice/3`, or "". `resolve` drops it."""
    fragment = href.partition("#")[2].strip()
    is_route = fragment.startswith(("/", "!")) and fragment.strip("/!")
    return f"#{quote(fragment, safe=_ROUTE_MARKS, errors='replace')}" if is_route else ""


def host(url: str) -> str:
    """The host's name or address, without port or user. An IPv6 address loses its brackets."""
    authority = _authority(url)
    if authority.startswith("["):
        return authority[1:].partition("]")[0]
    return authority.partition(":")[0]


def origin(url: str) -> str:
    """Scheme, host and port, such as `https://example.edu.cn:8443`."""
    return f"{url.partition(':')[0]}://{_authority(url)}"


@lru_cache(_CACHED)
def shape(url: str) -> str:
    """What the addresses of one template share: `example.edu.cn/info/#/#.htm?id&page`."""
    place, _, query = url.partition("?")
    found = f"{host(place)}/{_IDENTIFIER.sub('#', _TOKEN.sub('#', _path(place)))}"
    if not query:
        return found
    names = {_IDENTIFIER.sub("#", pair.partition("=")[0]) for pair in query.split("&") if pair}
    return f"{found}?{'&'.join(sorted(names))}"


@lru_cache(_CACHED)
def registrable(host: str) -> str:
    """The domain that somebody registered: `pku.edu.cn` for `www.math.pku.edu.cn`."""
    name = host.lower().rstrip(".")
    labels = name.split(".")
    if ":" in name or labels[-1].isdigit():
        return name
    return ".".join(labels[-1 - (suffixes.length(labels) or 1) :])


def suffix(url: str) -> str:
    """The lower-case ending of the address's last segment, without its dot, or ""."""
    place = url.partition("?")[0]
    stem, _, ending = place.rpartition(".")
    return "" if "/" in ending or stem.count("/") < 3 else ending.lower()


def is_media(url: str) -> bool:
    """Whether the address names an image, a sound or a video."""
    return suffix(url) in MEDIA_SUFFIXES


def spellings(url: str) -> tuple[str, ...]:
    """The address as sent, and as a person reads it. Path and query may be in different encodings."""
    if "%" not in url:
        return (url,)
    parts = [unquote_to_bytes(part) for part in url.split("?", 1)]
    # A short word in GBK can be valid UTF-8 too, so the GBK reading is always tried.
    return url, "?".join(map(_readable, parts)), b"?".join(parts).decode("gb18030", "replace")


def _readable(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("gb18030", "replace")


@lru_cache(_RECENT)
def _resolve(href: str, base: str, encoding: str) -> str | None:
    if not href.isascii():
        href = _encode_query(_SURROGATE.sub("\ufffd", href), encoding)
    try:
        url = join_url(base, href) if base else normalize_url(href)
    except ValueError:
        return None
    if not url.startswith(_SCHEMES) or len(url) > MAX_LENGTH:
        return None
    url = url.partition("#")[0]
    return _without_noise(url) if "=" in url or "(" in url else url


@lru_cache(64)
def _root(base: str) -> str:
    return "/".join(base.partition("?")[0].partition("#")[0].split("/", 3)[:3]) + "/"


def _authority(url: str) -> str:
    return url.partition("://")[2].partition("/")[0].partition("?")[0].rpartition("@")[2]


def _path(place: str) -> str:
    return place.partition("://")[2].partition("/")[2]


def _encode_query(href: str, encoding: str) -> str:
    """A browser writes the path in UTF-8 but the query in the page's encoding; ada knows only UTF-8."""
    place, _, query = href.partition("#")[0].partition("?")
    codec = _query_codec(encoding)
    if query.isascii() or codec is None:
        return href
    return f"{place}?{_NON_ASCII.sub(lambda run: _escaped(run[0], codec), query)}"


@lru_cache(64)
def _query_codec(encoding: str) -> str | None:
    try:
        name = codecs.lookup(encoding).name
    except LookupError:
        return None
    return None if name.startswith("utf") else {"gb2312": "gbk", "big5": "cp950"}.get(name, name)


def _escaped(text: str, codec: str) -> str:
    pieces = []
    for character in text:
        try:
            pieces.append(quote_from_bytes(character.encode(codec), safe="@[\\]^`{|}"))
        except UnicodeEncodeError:
            pieces.append(f"%26%23{ord(character)}%3B")  # "&#8224;", as the URL Standard says
    return "".join(pieces)


def _without_noise(url: str) -> str:
    place, mark, query = url.partition("?")
    if ";" in place or "(" in place:
        place = _PATH_SESSION.sub("", place)
    if ";" in query:
        query = re.sub(r"(?i);jsessionid=[^&]*", "", query)
    kept = [pair for pair in query.split("&") if not _NOISE_PARAMETER.match(pair)]
    return f"{place}{mark}{'&'.join(kept)}" if kept else place


def _plain_escape(escape: re.Match[str]) -> str:
    byte = int(escape[0][1:], 16)
    return chr(byte) if byte < 0x80 and byte not in _MEANINGFUL else escape[0].upper()
