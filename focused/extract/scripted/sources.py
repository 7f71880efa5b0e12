"""Decides which script files and data requests are the site's own, and worth fetching."""

from __future__ import annotations

import re
from functools import lru_cache

from focused import urls

_LIBRARY = re.compile(
    r"jquery|zepto|bootstrap|\b(?:vue|react|angular|lodash|underscore|require|sea|layer|axios|moment|wow|aos"
    r"|yii|klass|engine|mustache|handlebars|prototype|mootools|libs?|jslib|vendors?|plugins?|pdf|pdfjs)\b"
    r"|layui|lay(?:date|page)|element-?ui|amazeui|easyui|swiper|slide|slick|carousel|echarts|polyfill"
    r"|modernizr|html5|respond|mediaqueries|datepicker|editor|player|video|flash|swfobject|pdfobject|msclass"
    r"|fancybox|lightbox|scroll|animate|qrcode|base64|md5|crypto|chunk|bundle|[._-](?=\d*[a-f])[0-9a-f]{8,}\.js"
    r"|\.axd|/_?dwr/|/system/resource/js/|/_js/|/_upload/tpl/",  # of ASP.NET, DWR, 博达 and WebPlus
    re.IGNORECASE,
)
_COUNTER_OR_ADVERT = re.compile(
    r"count(?!r|y)|click|visit|page ?view|\bhits?\b|\bstat(?:s|istics?|list|page\w*)?\b"
    r"|tongji|analy|track|beacon|\bpv\b"
    r"|\bta-\d|\b(?:ads?|adv\w*|gg|hm|ga|gtag|log)\b|adspace|float|piaochuang|cnzz|share|weather|sitegray"
    r"|jiucuo|captcha|vote|digg|praise|log-?(?:in|out)|delete|remove|comment|accessib|wza|big5|tw_cn",
    re.IGNORECASE,
)
_PAGE_COUNT = re.compile(
    r"(?:page|row|record|total|item)_?count(?!er)|count_?page|[?&]count=|account", re.IGNORECASE
)
_UNFINISHED = re.compile(r"\b(?:undefined|NaN)\b|\[object |\{\{|\$\{")

PAGER_FILE = re.compile(r"pag(?:e|ing|inat)|fenye", re.IGNORECASE)
MENU_FILE = re.compile(r"menu|nav|top|head|left|foot|bottom|daohang", re.IGNORECASE)
LIST_FILE = re.compile(r"list|data|news|column|channel|detail|article|content|unit", re.IGNORECASE)


def is_own_script(url: str, host: str) -> bool:
    return may_be_own_script(url) and urls.registrable(urls.host(url)) == urls.registrable(host)


@lru_cache(512)
def may_be_own_script(url: str) -> bool:
    return is_own_path(_path(url))


def is_own_path(path: str) -> bool:
    """Whether a script's name suggests that it is not a library, counter or advert."""
    path = path.partition("?")[0]
    is_named = any(each.search(file_name(path)) for each in (PAGER_FILE, MENU_FILE, LIST_FILE))
    return (is_named or "min.js" not in path) and not (_LIBRARY.search(path) or _counts_or_advertises(path))


def is_data(url: str) -> bool:
    """Whether a request may be for content. Of its query, only an action's name is checked."""
    path, _, query = _path(url).partition("?")
    actions = re.findall(r"(?:^|&)(?:act(?:ion)?|a|op|do|method|cmd)=([^&]*)", query)
    return (
        is_finished(url) and not urls.is_media(url) and not _counts_or_advertises(" ".join([path, *actions]))
    )


def is_finished(href: str) -> bool:
    """Whether the URL is free of `undefined` and the like, left by values that the stand-in lacks."""
    return not _UNFINISHED.search(href)


def without_noise(url: str, now: int) -> str:
    """The URL without cache-busting timestamps and random numbers."""
    place, _, query = url.partition("?")
    noise = re.compile(rf"(?:[^=]*=)?(?:{now}|0\.[0-9]{{8,}})")
    kept = [pair for pair in query.split("&") if pair and not noise.fullmatch(pair)]
    return f"{place}?{'&'.join(kept)}" if kept else place


def file_name(url: str) -> str:
    return url.partition("?")[0].rpartition("/")[2]


def _counts_or_advertises(path: str) -> bool:
    # A site's section may be called /tongji/ or /gg/, so only the last path segment counts.
    return bool(_COUNTER_OR_ADVERT.search(_PAGE_COUNT.sub("", _last_name(path)).replace("_", " ")))


def _last_name(path: str) -> str:
    names = [name for name in path.split("/") if name and not name.isdigit()]
    return names[-1] if names else ""


def _path(url: str) -> str:
    return "/" + url.partition("://")[2].partition("/")[2]
