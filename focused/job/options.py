"""The FOCUSED_* settings, checked and typed. Each default stands here."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from focused.errors import InputError
from focused.policy import values
from focused.policy.sites import Sites
from focused.policy.values import option

PREFIX = "FOCUSED_"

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


def _hosts(value: Any) -> str | dict[str, Any]:
    is_table = isinstance(value, Mapping) or str(value).lstrip().startswith("{")
    return values.table(value) if is_table else str(value)


@dataclass(frozen=True)
class Options:
    threshold: float = option(0.5, values.number(0, 1))
    tunnel: int = option(3, values.whole())
    duplicates: str = option("drop", values.choice("drop", "keep"))

    domains: tuple[str, ...] = option((), values.many(values.domain))
    networks: tuple[Network, ...] = option((), values.many(_network))
    languages: tuple[str, ...] = option((), values.many(_language))
    allow: tuple[re.Pattern[str], ...] = option((), values.patterns)
    deny: tuple[re.Pattern[str], ...] = option((), values.patterns)
    path_depth: int = option(20, values.whole())
    sites: Sites = option(Sites(), Sites)
    hosts: str | dict[str, Any] | None = option(None, _hosts)

    extractors: tuple[Any, ...] = option((), values.many(lambda path_or_class: path_or_class))

    @classmethod
    def from_settings(cls, settings: Mapping[Any, Any]) -> Options:
        written = {name: settings[name] for name in settings if str(name).startswith(PREFIX)}
        try:
            return values.build(cls, written, lambda field: PREFIX + field.upper())
        except values.BadValue as error:
            raise InputError(f"setting {error}") from None
