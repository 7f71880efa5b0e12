import pytest

from focused.config.sites import Sites
from focused.job.matches import count_matches
from focused.job.reconcile import review_rules
from focused.records import Page
from focused.reports.fields import failing_fields
from focused.store import Store


@pytest.mark.parametrize(
    ("history", "detail", "trouble"),
    [
        ("++++++---", [], "has stopped matching"),
        ("++++++--", [], None),
        ("++++++----+", [], None),
        ("+--+---+--+-----", [], None),
        ("++++++??????", [], None),
        ("++++++??????", ["/"], "has stopped matching"),
        ("??", [], "has never matched"),
    ],
)
def test_a_field_is_named_when_its_misses_are_no_accident(tmp_path, history, detail, trouble):
    """In `history`, + is a match, - a miss, and ? a miss on an address of another shape."""
    sites = Sites({"a.test": {"fields": {"day": "p"}, "detail": detail}})
    with Store.open(tmp_path / "job.db") as store:
        review_rules(store, sites)
        for number, sign in enumerate(history):
            url = f"http://www.a.test/{'list' if sign == '?' else 'info'}/{number}"
            count_matches(store, sites, Page(url, fields={"day": None}, unmatched="day" * (sign != "+")))
        found = [words.partition(";")[0] for _, words in failing_fields(store)]
    assert found == ([trouble] if trouble else [])
