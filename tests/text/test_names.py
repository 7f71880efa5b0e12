import pytest

from focused.text.names import names_in_title, sections_and_rest


@pytest.mark.parametrize(
    ("full_title", "headline", "sections", "site"),
    [
        ("放假通知-教务处_某大学", "放假通知", "", "教务处\n某大学"),
        ("某招生网-通知公告", "放假通知", "通知公告", "某招生网"),
        ("Hours | Pre-Health Advising | Uni", "Hours", "Pre-Health Advising", "Uni"),
        ("招生网 » 放假通知 » 招生网", "放假通知", "", "招生网"),
        ("放假通知", "放假通知", "", ""),
        ("", "", "", ""),
    ],
)
def test_names_are_the_short_parts_beside_the_headline(full_title, headline, sections, site):
    assert names_in_title(full_title, headline)[:3] == (sections, site, "")


def test_a_long_part_is_no_name():
    slogan = "cheap flights hotels cars tours visas deals"
    assert names_in_title(f"Paris - Travel - {slogan}", "Paris") == ("Travel", "", slogan, ())


def test_only_a_few_keywords_name_a_section():
    assert sections_and_rest("某学院,党建动态") == ("党建动态", "某学院")
    assert sections_and_rest("招生,考试,就业,培训") == ("", "招生,考试,就业,培训")
