import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from focused.scripts import data, paging
from focused.scripts.engine import Engine, Task
from tests.support.scripted import NOW, ORIGIN


def run(code):
    return Engine().read(Task(f"{ORIGIN}/a/b.html?c=1", f"<body><p>kept</p><script>{code}</script>", NOW))


def test_scripts_have_no_way_to_files_or_processes():
    names = json.dumps(["std", "os", "require", "process", "scriptArgs", "importScripts", "WebSocket"])
    assert (
        "<i>0</i>"
        in run(f"document.write('<i>' + {names}.filter((n) => n in window).length + '</i>')").markup
    )


def test_a_script_past_a_limit_is_left_out_with_what_it_wrote():
    outcome = run("document.body.innerHTML = ''; for (;;) {}")
    assert "<p>kept</p>" in outcome.markup
    assert len(outcome.skipped) == 1


def test_two_runs_ask_for_the_same_addresses():
    code = "fetch('/x?' + Math.random() + new Date().getTime())"
    assert run(code).effects == run(code).effects != ()


@pytest.mark.parametrize(
    ("href", "expected"),
    [("../x", "/x"), ("./x/../y?z=/..", "/a/y?z=/.."), ("?d", "/a/b.html?d"), ("/", "/"), ("..", "/")],
)
def test_scripts_resolve_addresses_as_a_browser_does(href, expected):
    assert run(f"open(new URL('{href}', location))").effects[0].target == ORIGIN + expected


KEYS = st.sampled_from(["title", "url", "date", "content", "next", "total", "pages", "hasNext", "x", ""])
LEAVES = (
    st.text()
    | st.integers()
    | st.floats()
    | st.none()
    | st.sampled_from(["/a.html", "<a href=x>", '{"', "２"])
)
VALUES = st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner), max_leaves=12
)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(VALUES)
def test_any_data_is_read_without_an_error(value):
    parsed = data.parse(json.dumps(value))
    assert data.find_list(parsed).size >= 0
    assert data.find_article([parsed]) is None or "<article>" in data.find_article([parsed])


def test_a_title_in_data_stays_text():
    listed = data.find_list([{"title": '通知 & "公告" <', "url": '/a.html?"onclick="x'}])
    assert listed.markup.count("<") == 8
    assert listed.markup.count('"') == 2


def test_xml_entities_are_not_expanded(tmp_path):
    (tmp_path / "secret").write_text("secret")
    xml = f'<!DOCTYPE r [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]><r><t>a&e;</t></r>'
    assert data.parse(xml)["t"] == "a"


def test_only_the_page_number_is_counted_up():
    before, now = (f"{ORIGIN}/2024/api?q=%E6%8B&start={n}&end={n + 9}&id=7" for n in (1, 11))
    assert paging.following(now, before, 2, 10) == f"{ORIGIN}/2024/api?q=%E6%8B&start=21&end=30&id=7"
    assert paging.following(f"{ORIGIN}/api?id=1", "", 1, 10) is None


def test_a_field_named_as_an_address_may_be_relative():
    listed = data.find_list({"rows": [{"name": "招生简章", "link": "view?id=3", "day": "2024/5/6"}]})
    assert listed.rows == [data.row("view?id=3", "招生简章", "2024-05-06")]
