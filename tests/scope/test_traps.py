import pytest

from focused.config.sites import Site
from focused.frontier import recrawl
from focused.records import Page
from focused.scope import traps


def test_a_repeating_path_is_a_trap_but_repeated_numbers_are_not():
    assert traps.repeating_path("http://a.test/x/y/x/y/x/y/x/i.htm").rule == "trap"
    assert traps.repeating_path("http://a.test/0/0/0/0/0/i.htm") is None


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        ("您访问的页面不存在", True),
        ("404 Not Found", True),
        ("招生办公室在主楼404室", False),
        ("如提示页面不存在，请更换浏览器。" + "报名须知" * 60, False),
    ],
)
def test_only_a_short_page_that_says_so_is_not_found(text, missing):
    assert bool(traps.not_found(Page("http://a.test/", text=text))) == missing


def test_a_page_is_revisited_sooner_when_it_changes_unless_its_site_has_a_schedule():
    first = recrawl.next_pace(None, False, leads_on=True)
    assert recrawl.next_pace(first, True, True) < first < recrawl.next_pace(first, False, True)
    assert recrawl.interval(2, 100, Site()) == 200
    assert recrawl.interval(2, 100, Site(revisit=7)) == 7
