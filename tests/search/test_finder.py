from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from focused import urls
from focused.errors import InputError
from focused.search import Results, finder, search
from tests.search.jobs import SITE, Filled, marked

WORD_FILE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


@pytest.fixture(scope="module")
def campus(tmp_path_factory):
    job = Filled(tmp_path_factory.mktemp("campus"))
    job.add("office", "联系我们", "研究生招生办公室在主楼。", published="2024-12-31")
    job.add("apart", "简讯", "办公室为研究生准备了招生材料。", published="2025-01-01")
    job.add("traditional", "臺灣學生", "歡迎報考ＭＢＡ，２０２５年錄取名單。")
    job.add("english", "Libraries", "The children study C++ in a café.", published="2025-06-30")
    job.add("http://yzb.uni.test/plan.pdf", "计划", "招生计划", content_type="application/pdf")
    job.add("http://notuni.test/form.docx", "表格", "招生表格", content_type=WORD_FILE)
    return job


PLAN, FORM = "http://yzb.uni.test/plan.pdf", "http://notuni.test/form.docx"


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("招生", {"office", "apart", PLAN, FORM}),
        ("楼", {"office"}),
        ("生办", {"office"}),
        ("研究生招生办公室", {"office", "apart"}),
        ("研究生的办公室", {"office", "apart"}),
        ('"研究生招生办公室"', {"office"}),
        ("“招生 办公室”", {"office"}),
        ('"办公室 招生"', set()),
        ("台湾 报考 mba 2025年录取", {"traditional"}),
        ('"2025年录取"', {"traditional"}),
        ("聯繫 辦公室", {"office"}),
        ("library child studies", {"english"}),
        ('"children study"', {"english"}),
        ("CAFE c++", {"english"}),
        ("c", set()),
        ("the", {"english"}),
        ("招生 -材料", {"office", PLAN, FORM}),
        ('研究生 -"招生办公室"', {"apart"}),
        ("-招生", {"traditional", "english"}),
        ("招生 site:uni.test", {"office", "apart", PLAN}),
        ("招生 site:yzb.uni.test site:notuni.test", {PLAN, FORM}),
        ("招生 -site:uni.test", {FORM}),
        ("type:pdf", {PLAN}),
        ("type:docx", {FORM}),
        ("type:attachment", {PLAN, FORM}),
        ("招生 type:html", {"office", "apart"}),
        ("after:2025", {"apart", "english"}),
        ("before:2025", {"office"}),
        ("after:2025-01-01 before:2025-06-30", {"apart"}),
        ("after:2026 before:2020", set()),
        ("", set()),
        ("？！", set()),
    ],
)
def test_finds_exactly_the_pages_that_answer(campus, query, expected):
    assert campus.found(query) == expected


def test_filters_may_be_arguments(campus):
    assert campus.found("招生", site="uni.test", type="html", after="2024", before="2025") == {"office"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"after": "2025-13"}, "is not a date"),
        ({"before": "soon"}, "is not a date"),
        ({"type": "scroll"}, "unknown type 'scroll'; choose from image"),
        ({"site": "a b"}, "is not a site"),
        ({"offset": -1}, "cannot be negative"),
    ],
)
def test_a_bad_argument_is_named(campus, options, cause):
    with pytest.raises(InputError, match=cause):
        campus.search("招生", **options)


def test_a_hit_describes_its_page(campus):
    (hit,) = campus.search("library café").hits
    assert (hit.job, hit.key, hit.url) == (str(campus.path), urls.key(SITE + "english"), SITE + "english")
    assert (hit.relevance, hit.published, hit.content_type, hit.filename) == (
        0.5,
        "2025-06-30",
        "text/html",
        None,
    )
    assert marked(hit.title, hit.title_highlights) == ["Libraries"]
    assert marked(hit.snippet, hit.highlights) == ["café"]


TEXTS = ["招生招办", "办生生招", "生办招生办", "招招", "办"]


@pytest.fixture(scope="module")
def jumble(tmp_path_factory):
    job = Filled(tmp_path_factory.mktemp("jumble"))
    for number, text in enumerate(TEXTS):
        job.add(str(number), text=text)
    return job


@settings(max_examples=60)
@given(phrase=st.text("招生办", min_size=1, max_size=4))
def test_a_chinese_phrase_matches_as_a_substring_does(jumble, phrase):
    assert jumble.found(f'"{phrase}"') == {str(number) for number, text in enumerate(TEXTS) if phrase in text}


def test_the_title_outweighs_the_anchor_and_that_the_text(filled):
    filled.add("text", "通知", "奖学金评定")
    filled.add("anchor", "通知", "名额评定", mention={"anchor": "奖学金"})
    filled.add("title", "奖学金通知", "名额评定")
    assert filled.ranked("奖学金") == ["title", "anchor", "text"]


def test_words_in_the_order_typed_come_first(filled):
    filled.add("apart", text="简章见附件，招生已开始")
    filled.add("together", text="见附件，招生简章已开始")
    assert filled.ranked("招生 简章") == ["together", "apart"]


def test_a_whole_headline_beats_pages_that_repeat_it(filled):
    filled.add("list", "招生简章与历年招生简章", "招生简章" * 5, relevance=1, mention={"anchor": "招生简章"})
    filled.add("page", "招生简章", "见附件。", relevance=0)
    assert filled.ranked("招生简章") == ["page", "list"]


def test_relevance_orders_equal_matches(filled):
    for name, relevance in (("low", 0.3), ("high", 0.9), ("middle", 0.6)):
        filled.add(name, text="招生", relevance=relevance)
    assert filled.ranked("招生") == ["high", "middle", "low"]


def test_pagerank_orders_equal_matches_and_follows_new_links(filled):
    filled.add("a", text="招生")
    filled.add("b", text="招生")
    filled.add("hub", text="目录", links=["b"])
    assert filled.ranked("招生") == ["b", "a"]
    for name in ("one", "two"):
        filled.add(name, text="目录", links=["a"])
    assert filled.ranked("招生") == ["a", "b"]


def test_synonyms_match_but_rank_below_the_word_itself(filled):
    for number in range(4):
        filled.add(f"word{number}", text="研究生名单")
    filled.add("synonym", text="硕士名单")
    assert "synonym" not in filled.found("研究生")
    filled.set_synonyms({"研究生": ["硕士", "博士"]})
    assert filled.ranked("研究生名单")[4:] == ["synonym"]
    assert filled.search("博士").total == 5
    assert filled.search('"硕士"').total == 1
    hit = filled.search("研究生").hits[-1]
    assert marked(hit.snippet, hit.highlights) == ["硕士"]


def test_a_synonym_may_be_several_words(filled):
    filled.set_synonyms({"机器学习": ["machine learning"]})
    filled.add("chinese", text="机器学习课程")
    filled.add("english", text="Machine learning course")
    filled.add("neither", text="learning about a machine")
    assert filled.found("机器学习") == {"chinese", "english"}
    assert filled.found("machine learning") == {"chinese", "english", "neither"}


def test_an_attachment_is_found_by_the_words_that_pointed_to_it(filled):
    mention = {"anchor": "报名表", "label": "推免申请", "context": "夏令营营员请填写"}
    filled.add("f.docx", text="姓名 学号", content_type=WORD_FILE, filename="附件三.docx", mention=mention)
    for query in ("报名表", "推免", "夏令营", "附件三"):
        (hit,) = filled.search(query).hits
        assert (hit.title, marked(hit.snippet, hit.highlights)) == ("附件三.docx", [query])


def test_operators_and_escapes_in_a_page_are_only_text(filled):
    filled.add(
        "odd", '\x1b]0;x\x07 -招生 "AND" site:evil.test', "kind:watermark _ \x1b[2J\u202e招生\x9b\r\nend"
    )
    (hit,) = filled.search("招生 watermark evil").hits
    assert hit.title == ']0;x -招生 "AND" site:evil.test'
    assert hit.snippet.isprintable()
    assert marked(hit.snippet, hit.highlights) == ["watermark", "招生"]
    assert filled.found("site:evil.test") == set()


def test_pages_of_results_neither_overlap_nor_skip(filled):
    count = finder.RERANKED + 20
    with filled.together():
        for number in range(count):
            filled.add(str(number), text="招生" + "啊" * (number % 7), links=[str(number * 7 % count)])
    pages = [filled.ranked("招生", limit=110, offset=offset) for offset in range(0, count, 110)]
    joined = [name for page in pages for name in page]
    assert joined == filled.ranked("招生", limit=10**12)
    assert len(set(joined)) == count
    assert filled.search("招生", offset=count) == filled.search("招生", limit=0) == Results(count, [])


def test_several_jobs_are_merged_by_score(tmp_path):
    first, second = Filled(tmp_path / "first"), Filled(tmp_path / "second")
    first.add("weak", text="招生")
    second.add("strong", "招生", "招生")
    results = search([first.folder, second.folder, first.folder, Filled(tmp_path / "empty").folder], "招生")
    assert results.total == 2
    assert [(hit.job, hit.url) for hit in results.hits] == [
        (str(second.path), SITE + "strong"),
        (str(first.path), SITE + "weak"),
    ]


def test_threads_that_search_an_unindexed_job_all_see_all_of_it(filled):
    for number in range(20):
        filled.add(str(number), text="招生")
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(lambda _: filled.search("招生").total, range(12))) == [20] * 12
