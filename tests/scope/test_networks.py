from ipaddress import IPv4Address, ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused.scope.networks import Networks

PRIVATE = (
    "127.0.0.1 10.1.2.3 192.168.0.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 :: ::1 fe80::1%1 fd00::1 "
    "fec0::1 ff0e::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1::"
)


@pytest.mark.parametrize("address", PRIVATE.split())
def test_private_addresses_are_refused_by_default(address):
    assert Networks().refusal("a.test", address).rule == "address"


@pytest.mark.parametrize("address", ["166.111.4.100", "2001:da8::1", "::ffff:166.111.4.100"])
def test_public_addresses_pass_by_default(address):
    assert Networks().refusal("a.test", address) is None


@given(st.ip_addresses(v=4))
def test_wrapping_an_address_in_ipv6_changes_no_decision(address: IPv4Address):
    for networks in (Networks(), Networks([ip_network("0.0.0.0/1")])):
        spellings = (str(address), f"::ffff:{address}", f"64:ff9b::{address}")
        assert len({networks.refusal("a.test", spelling) is None for spelling in spellings}) == 1


def test_a_private_seed_opens_its_address_to_all_and_its_network_to_its_siblings():
    networks = Networks()
    networks.add_seed("www.uni.test", ["10.0.0.1", "169.254.1.1"])
    networks.add_seed("www.open.test", ["166.111.4.100"])
    assert networks.refusal("other.test", "10.0.0.1") is None
    assert networks.refusal("lib.uni.test", "10.9.9.9") is None
    assert networks.refusal("other.test", "10.9.9.9")
    assert networks.refusal("lib.open.test", "10.9.9.9")
    assert networks.refusal("lib.uni.test", "127.0.0.1")
    assert networks.refusal("lib.uni.test", "169.254.1.2")


def test_stated_blocks_and_countries_replace_the_default():
    networks = Networks([ip_network("10.1.0.0/16"), "CN"])
    networks.add_seed("a.test", ["10.2.0.1"])
    for address in ("10.1.2.3", "166.111.4.100", "2001:da8::1"):
        assert networks.refusal("a.test", address) is None
    assert networks.refusal("a.test", "10.2.0.1")
    detail = networks.refusal("a.test", "18.9.22.69").detail
    assert detail == "18.9.22.69 (US) is outside FOCUSED_NETWORKS = 10.1.0.0/16, CN"
