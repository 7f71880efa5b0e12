"""Which IP addresses may be connected to."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from focused import urls
from focused.records import Refusal

Address = IPv4Address | IPv6Address
Block = IPv4Network | IPv6Network

_CACHED = 20_000
# Prefixes whose last 32 bits are an IPv4 address: NAT64 (RFC 6052), translated (RFC 2765), compatible.
_CARRIERS = tuple(map(ip_network, ("64:ff9b::/96", "::ffff:0:0:0/96", "::/96")))
# Where one organisation numbers its own hosts. Link-local blocks are left out, as cloud metadata lives
# there. 198.18.0.0/15 is where VPN clients put the stand-in addresses that they hand out for every name.
_INTRANETS = tuple(
    map(
        ip_network,
        ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "198.18.0.0/15", "127.0.0.0/8", "fc00::/7"),
    )
)


@lru_cache(_CACHED)
def destination(address: str) -> Address:
    """Where packets for `address` end up: the IPv4 address that an IPv6 one wraps, or else itself."""
    parsed = ip_address(address)
    if isinstance(parsed, IPv4Address) or parsed.is_loopback or parsed.is_unspecified:
        return parsed
    if any(parsed in carrier for carrier in _CARRIERS):
        return IPv4Address(parsed.packed[-4:])
    return parsed.ipv4_mapped or parsed.sixtofour or (parsed.teredo[1] if parsed.teredo else parsed)


@lru_cache(_CACHED)
def is_public(address: str) -> bool:
    found = destination(address)
    if isinstance(found, IPv6Address) and (found.is_site_local or found.is_reserved):
        return False
    return found.is_global and not found.is_multicast


class Networks:
    """FOCUSED_NETWORKS if it is given; otherwise public addresses, and private ones where a seed is."""

    def __init__(self, allowed: Iterable[Block | str] = ()) -> None:
        self.stated = tuple(allowed)
        self._blocks = [entry for entry in self.stated if not isinstance(entry, str)]
        self._countries = {entry for entry in self.stated if isinstance(entry, str)}
        self._seed_addresses: set[Address] = set()
        self._seed_intranets: set[tuple[str, Block]] = set()
        self._stated_refusal = lru_cache(_CACHED)(self._judge_by_setting)

    def add_seed(self, host: str, addresses: Iterable[str]) -> None:
        for address in addresses:
            if not is_public(address):
                self._seed_addresses.add(destination(address))
                self._seed_intranets.update(_intranets(host, address))

    def refusal(self, host: str, address: str) -> Refusal | None:
        if self.stated:
            return self._stated_refusal(address)
        if is_public(address) or destination(address) in self._seed_addresses:
            return None
        # Whoever runs the seed's domain also names its siblings, so no stranger can point one inwards.
        if not self._seed_intranets.isdisjoint(_intranets(host, address)):
            return None
        return Refusal("address", f"{address} is private and no seed is there; FOCUSED_NETWORKS can allow it")

    def _judge_by_setting(self, address: str) -> Refusal | None:
        found = destination(address)
        if any(found in block for block in self._blocks):
            return None
        if is_public(address) and any(ip_address(address) in block for block in self._blocks):
            return None
        country = _country(found) if self._countries and is_public(address) else None
        if country in self._countries:
            return None
        place = f"{address} ({country})" if country else address
        return Refusal("address", f"{place} is outside FOCUSED_NETWORKS = {', '.join(map(str, self.stated))}")


def _intranets(host: str, address: str) -> list[tuple[str, Block]]:
    return [(urls.registrable(host), block) for block in _INTRANETS if destination(address) in block]


def _country(address: Address) -> str | None:
    from iptocc import country_code  # its tables are loaded only for a crawl that names a country

    return country_code(str(address))
