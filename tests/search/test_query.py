from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from focused.search.query import Query, parse
from tests.search.jobs import Filled, marked

_OPERATORS = [
    '"',
    "“",
    "”",
    "「",
    "-",
    "－",
    " ",
    "site:",
    "type:",
    "after:",
    "before:",
    "：",
    "\\",
    "\0",
    "\udc80",
]
_FOREIGN = ["AND", "OR", "*", "(", ")", "[", "^2", "~", "title:", "_", "/", "\x1b[2J", "%", "@", "xn--", "."]
_WORDS = ["招生", "招", "研究生", "students", "2025", "0000", "13", "pdf", "uni.test", "…", "c++"]
NONSENSE = st.lists(st.sampled_from(_OPERATORS + _FOREIGN + _WORDS) | st.text(max_size=3), max_size=12).map(
    "".join
)
RUNS = st.lists(
    st.text("招生录取办", min_size=1, max_size=4) | st.text("xyz12", min_size=1, max_size=4), max_size=3
)


def day(*parts):
    return date(*parts).toordinal()


def test_reads_words_phrases_exclusions_and_filters_together():
    query = parse(
        '招生 "Graduate Schools" -培训 -“在职 博士” site:Uni.Test -type:PDF after:2024-09 before:2025'
    )
    assert query == Query(
        words=[("招生",)],
        phrases=[("graduate", "school")],
        excluded=[("培训",), ("在职", "博士")],
        wording=("招生", "graduate", "school"),
        wanted={"site": ["uni.test"]},
        unwanted={"type": ["pdf"]},
        after=day(2024, 9, 1),
        before=day(2025, 1, 1),
    )


@pytest.mark.parametrize(
    "written", ['"招生 简章"', "“招生 简章”", "「招生 简章」", "『招生 简章』", "＂招生 简章＂"]
)
def test_every_kind_of_quote_makes_a_phrase(written):
    assert parse(written).phrases == [("招生", "简章")]


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ('"招生 简章', [("招生",), ("简章",)]),
        ("covid-19", [("covid", "19")]),
        ("招生 - 南开", [("招生",), ("南开",)]),
        ("招生 --南开", [("招生",), ("南开",)]),
        ("after:lunch", [("after", "lunch")]),
        ("type:unheard", [("type", "unheard")]),
        ("website:x", [("website", "x")]),
        ("site:", [("site",)]),
    ],
)
def test_what_only_looks_like_an_operator_is_words(written, words):
    assert parse(written) == Query(words=words, wording=sum(words, ()))


@pytest.mark.parametrize(
    "written", ["2025-06-03", "2025/6/3", "2025.6.3", "2025年6月3日", "20250603", "２０２５-６-３"]
)
def test_dates_may_be_written_in_several_ways(written):
    assert parse(f"after：{written}").after == day(2025, 6, 3)


@pytest.mark.parametrize(
    ("written", "site"),
    [
        ("https://Yzb.Uni.test:8443/a/b", "yzb.uni.test"),
        ("*.edu.cn", "edu.cn"),
        ("大学.test", "xn--pss25c.test"),
    ],
)
def test_a_site_may_be_an_address_or_a_chinese_name(written, site):
    assert parse(f"site:{written}").wanted == {"site": [site]}


@given(words=RUNS, phrases=RUNS, excluded=RUNS)
def test_a_written_query_reads_back_as_it_was_meant(words, phrases, excluded):
    query = parse(" ".join([*words, *(f"“{run}”" for run in phrases), *(f"-{run}" for run in excluded)]))
    assert [query.words, query.phrases, query.excluded] == [
        [(run,) for run in runs] for runs in (words, phrases, excluded)
    ]


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    filled = Filled(tmp_path_factory.mktemp("small"))
    filled.add("a", "研究生招生", "2025…招生 students, c++", published="2025-01-01")
    return filled


@settings(max_examples=300)
@given(text=NONSENSE)
def test_no_string_is_a_syntax_error(small, text):
    results = small.search(text)
    assert results.total == len(results.hits) <= 1
    assert all(word for hit in results.hits for word in marked(hit.snippet, hit.highlights))
