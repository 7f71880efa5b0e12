"""The FOCUSED_* settings, with their defaults and validation."""

from __future__ import annotations

import dataclasses
import ipaddress
import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, TypeVar

from focused import values
from focused.config import proxies, secrets
from focused.config.access import Search
from focused.config.sites import Sites, render_mode
from focused.errors import InputError
from focused.records import KINDS, LIST
from focused.values import option

PREFIX = "FOCUSED_"

T = TypeVar("T")
Network = ipaddress.IPv4Network | ipaddress.IPv6Network | str


def _network(value: Any) -> Network:
    spelled = values.text(value).strip()
    if re.fullmatch("[A-Za-z]{2}", spelled):
        return spelled.upper()
    try:
        return ipaddress.ip_network(spelled, strict=False)
    except ValueError:
        raise ValueError(
            f"expected a block such as 10.0.0.0/8 or a country such as CN, not {value!r}"
        ) from None


def _language(value: Any) -> str:
    match = re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)*", values.text(value).strip().lower())
    if not match:
        raise ValueError(f"expected a language code such as zh or en, not {value!r}")
    return match[1]


def store_address(value: Any) -> str:
    if not str(value).startswith(("postgresql://", "postgres://")):
        raise ValueError("expected an address such as postgresql://USER@HOST/DATABASE")
    return str(value)


def _ocr(value: Any) -> bool:
    if values.flag(value) and not (find_spec("rapidocr") and find_spec("onnxruntime")):
        raise ValueError("OCR needs the extra ocr: pip install '/path/to/focused[ocr]'")
    return values.flag(value)


def _hosts(value: Any) -> str | dict[str, Any]:
    is_table = isinstance(value, Mapping) or str(value).lstrip().startswith("{")
    return values.table(value) if is_table else str(value)


@dataclass(frozen=True)
class Options:
    topic: str | None = option(None, str)
    words: str | None = option(None, values.text)
    threshold: float = option(0.5, values.number(0, 1))
    scorer: Any = option(None, lambda path_or_function: path_or_function)
    tunnel: int = option(3, values.whole())
    duplicates: str = option("drop", values.choice("drop", "keep"))
    kinds: tuple[str, ...] = option((), values.many(values.choice(*KINDS)))
    since: str | None = option(None, values.day)

    domains: tuple[str, ...] = option((), values.many(values.domain))
    networks: tuple[Network, ...] = option((), values.many(_network))
    languages: tuple[str, ...] = option((), values.many(_language))
    allow: tuple[re.Pattern[str], ...] = option((), values.patterns)
    deny: tuple[re.Pattern[str], ...] = option((), values.patterns)
    path_depth: int = option(20, values.whole())
    sites: Sites = option(Sites(), Sites)
    hosts: str | dict[str, Any] | None = option(None, _hosts)

    regions: tuple[str, ...] = option((), values.many(values.text))
    region_addresses: str | None = option(None, str)

    proxy: str | None = option(None, proxies.address)
    scripts: bool = option(True, values.flag)
    render: str = option("never", render_mode)
    browser: str | None = option(None, str)
    mobile: bool = option(False, values.flag)
    find_forms: bool = option(False, values.flag)

    extractors: tuple[Any, ...] = option((), values.many(lambda path_or_class: path_or_class))
    media: tuple[str, ...] = option((), values.many(values.choice("image", "audio", "video")))
    ocr: bool = option(False, _ocr)

    archive: str = option("kept", values.choice("kept", "all", "none"))
    archive_size: int = option(1024**3, values.size)
    mirror: str = option("none", values.choice("none", "attachments", "kept", "all"))
    checkpoint_interval: float = option(3600.0, values.duration)

    max_pages: int = option(0, values.whole())
    max_bytes: int = option(0, values.size)
    bandwidth: int = option(0, values.size)
    stop_when_dry: bool = option(False, values.flag)
    fill_connections: bool = option(False, values.flag)
    patience: float = option(600.0, values.duration)
    revisit: float = option(86400.0, values.duration)

    notify: tuple[str, ...] = option((), secrets.addresses)

    jobs: str = option("jobs", str)
    store: str | None = option(None, store_address)

    def wants(self, kind: str | None) -> bool:
        """Whether pages of this kind become items. Pages stored by version 0.1 have no kind."""
        if kind is None or self.kinds:
            return kind is None or kind in self.kinds
        return kind != LIST or not self.threshold

    @property
    def searches(self) -> bool:
        """Whether any site's search form is to be sent."""
        stated = (self.sites.stated(domain).search for domain in self.sites)
        return self.find_forms or any(isinstance(search, Search) for search in stated)

    def render_mode(self, host: str) -> str:
        return self.sites.policy(host).render or self.render

    @classmethod
    def from_settings(cls, settings: Mapping[Any, Any]) -> Options:
        written = {name: settings[name] for name in settings if str(name).startswith(PREFIX)}
        return _build(cls, written, PREFIX)


@dataclass(frozen=True)
class ScrapyOptions:
    """The Scrapy settings that the job uses itself, or that users often get wrong."""

    concurrent_requests: int = option(16, values.whole())
    concurrent_requests_per_domain: int = option(2, values.whole(1))
    download_delay: float = option(0.0, values.number())
    download_timeout: float = option(30.0, values.number(0.001))
    download_maxsize: int = option(0, values.whole())
    autothrottle_enabled: bool = option(False, values.flag)
    robotstxt_obey: bool = option(True, values.flag)
    depth_limit: int = option(0, values.whole())
    urllength_limit: int = option(0, values.whole())
    redirect_enabled: bool = option(True, values.flag)
    redirect_max_times: int = option(20, values.whole())
    retry_enabled: bool = option(True, values.flag)
    retry_times: int = option(3, values.whole())
    retry_http_codes: tuple[int, ...] = option((), values.many(values.whole(100)))
    closespider_pagecount: int = option(0, values.whole())
    closespider_itemcount: int = option(0, values.whole())
    closespider_timeout: float = option(0.0, values.number())

    @classmethod
    def from_settings(cls, settings: Mapping[Any, Any]) -> ScrapyOptions:
        names = (field.name.upper() for field in dataclasses.fields(cls))
        options = _build(cls, {name: settings.get(name) for name in names}, "")
        return dataclasses.replace(
            options,
            retry_times=options.retry_times if options.retry_enabled else 0,
            redirect_max_times=options.redirect_max_times if options.redirect_enabled else 0,
        )


class BadSetting(InputError):
    def __init__(self, error: values.BadValue) -> None:
        super().__init__(f"setting {error}")
        self.keys = error.keys


def _build(cls: type[T], written: dict[str, Any], prefix: str) -> T:
    try:
        return values.build(cls, written, lambda field: prefix + field.upper())
    except values.BadValue as error:
        raise BadSetting(error) from None
