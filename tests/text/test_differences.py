from hypothesis import given
from hypothesis import strategies as st

from focused.text.differences import MOST_CLAUSES, differences

TEXTS = st.text("甲乙丙，。\n", max_size=40)


def test_only_the_clause_that_changed_is_marked_and_a_counter_is_not():
    before, after = "点击：9\n复试在三月，名额20人。请准时。", "点击：15\n复试在三月，名额25人。请准时。"
    assert differences(before, after) == [
        ("same", "点击：15\n复试在三月，"),
        ("removed", "名额20人。"),
        ("added", "名额25人。"),
        ("same", "请准时。"),
    ]


@given(TEXTS, TEXTS)
def test_both_versions_can_be_read_from_the_differences(before, after):
    parts = differences(before, after)
    assert "".join(text for kind, text in parts if kind != "removed") == after
    assert "".join(text for kind, text in parts if kind != "added").replace("\n", "") == before.replace(
        "\n", ""
    )


def test_a_stretch_past_the_limit_is_replaced_whole():
    rows = "".join(f"第{number}行\n" for number in range(MOST_CLAUSES))
    assert [kind for kind, _ in differences(f"甲\n{rows}甲", f"乙\n{rows}乙")] == ["removed", "added"]
    assert [kind for kind, _ in differences(f"{rows}甲", f"{rows}乙")] == ["same", "removed", "added"]
