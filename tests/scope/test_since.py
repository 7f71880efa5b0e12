import pytest

from focused.scope.since import still_too_old


@pytest.mark.parametrize(
    "detail",
    [
        "its list has reached 2021-03-04, before FOCUSED_SINCE=2022-01-01",  # as jobs have stored it
        "FOCUSED_SINCE is 2022-01-01, and the list ends on 2021-03-04.",
    ],
)
def test_a_refused_list_page_is_let_in_by_an_earlier_date_however_its_refusal_is_worded(detail):
    assert still_too_old(detail, "2021-03-05") and still_too_old(detail, "2023-01-01")
    assert not still_too_old(detail, "2021-03-04") and not still_too_old(detail, None)
