from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy.exceptions import CannotResolveHostError

from focused.network.faults import RobotsUnreachable, fault_of, retry_after


def test_unreachable_robots_is_named_by_its_cause():
    assert fault_of(RobotsUnreachable(CannotResolveHostError())) == "dns"
    assert fault_of(RobotsUnreachable(status=503)) == fault_of(KeyError()) == "error"


def test_retry_after_is_seconds_or_a_date():
    assert retry_after(" 120 ") == 120
    assert retry_after("Sun, 06 Nov 1994 08:49:37 GMT") == retry_after("Sun Nov  6 08:49:37 1994") == 0
    tomorrow = format_datetime(datetime.now(UTC) + timedelta(days=1), usegmt=True)
    assert retry_after(tomorrow) == pytest.approx(86400, abs=600)
    assert [retry_after(junk) for junk in (None, "", "soon", "-1", "nan", "inf")] == [None] * 6


@given(
    st.lists(st.sampled_from(["Sun,", "06", "Nov", "99999", "1994", "08:49", "+9999"]) | st.text(max_size=3))
)
def test_retry_after_never_raises_or_goes_back_in_time(words):
    assert (retry_after(" ".join(words)) or 0) >= 0
