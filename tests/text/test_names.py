import pytest

from focused.text.names import names_and_rest


@pytest.mark.parametrize(
    ("full_title", "headline", "names"),
    [
        ("放假通知-教务处_某大学", "放假通知", ["教务处", "某大学"]),
        ("Hours | Pre-Health Advising | Uni", "Hours", ["Pre-Health Advising", "Uni"]),
        ("招生网 » 放假通知 » 招生网", "放假通知", ["招生网"]),
        ("放假通知", "放假通知", []),
        ("", "", []),
    ],
)
def test_names_are_the_short_parts_beside_the_headline(full_title, headline, names):
    assert names_and_rest(full_title, headline) == ("\n".join(names), "")


def test_a_long_part_is_no_name():
    slogan = "cheap flights hotels cars tours visas deals"
    assert names_and_rest(f"Paris - Travel - {slogan}", "Paris") == ("Travel", slogan)
