from datetime import datetime

import pytest

from focused import values
from focused.config.sites import Sites


def test_a_subdomain_inherits_what_it_does_not_state():
    sites = Sites({"uni.test": {"delay": 2, "connections": 1}, "Lib.Uni.Test": {"delay": "1m"}})
    policies = [sites.policy(host) for host in ("www.uni.test", "a.lib.uni.test", "notuni.test")]
    assert [(each.delay, each.connections) for each in policies] == [(2, 1), (60, 1), (None, None)]


@pytest.mark.parametrize(("hour", "minutes"), [(23, 0), (3, 0), (6, 360), (12, 0), (13, 540)])
def test_hours_may_span_midnight(hour, minutes):
    site = Sites({"a.test": {"hours": "22:00-06:00, 12-13"}}).policy("a.test")
    assert site.opens_in(datetime(2026, 1, 1, hour)) == minutes * 60


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ({"a.test": {"dealy": 1}}, "a.test.dealy: unknown name; did you mean delay?"),
        ({"a.test": {"hours": "25-26"}}, "a.test.hours: expected hours"),
        ({"a.test": {"max_bytes": "lots"}}, "a.test.max_bytes: expected bytes"),
        ({"http://a.test/": {}}, "expected a domain"),
    ],
)
def test_a_bad_key_or_value_is_named(written, message):
    with pytest.raises(values.BadValue) as raised:
        Sites(written)
    assert message in str(raised.value)


def test_a_list_of_patterns_is_not_split_inside_a_pattern():
    assert [each.pattern for each in values.patterns(r"/\d{1,3}/,[a,b],x\,y")] == [
        r"/\d{1,3}/",
        "[a,b]",
        r"x\,y",
    ]
