import random
from dataclasses import replace

import pytest

from focused.records import Page
from focused.topic import Topic, TopicSpec, parse_spec, parse_words
from tests.support.records import about, off, on


def topic(words):
    return Topic(TopicSpec(words=parse_words(words)))


def relevance(topic, page):
    return topic.judge(page).relevance


def test_keeps_the_topic_and_gives_the_heaviest_words_first():
    admissions = topic("招生:3,录取:2,报考")
    verdict = admissions.judge(on(1))
    assert 0.8 < verdict.relevance < 1
    assert [word for word, _ in verdict.reasons] == ["招生", "录取", "报考"]
    assert (relevance(admissions, off(1)), relevance(admissions, Page(""))) == (0, 0)


def test_a_page_about_one_of_several_top_words_is_kept():
    several = topic("机器学习:3,neural network:3,和服:3")
    for phrase in ("机器学习的最新进展", "機器學習的最新進展", "Training Neural Networks"):
        assert relevance(several, about(phrase)) > 0.7
    assert relevance(several, about("我们的产品和服务")) == 0


def test_fifty_words_neither_dilute_one_nor_add_up_by_chance():
    fifty = topic(",".join(["招生:3", *(f"word{number}:3" for number in range(49))]))
    passing = " ".join(f"word{number}" for number in range(4))
    assert relevance(fifty, about("招生")) > 0.5
    assert 0 < relevance(fifty, replace(off(1), text=off(1).text * 3 + passing)) < 0.5


@pytest.mark.parametrize("seed", range(30))
def test_more_words_never_lose_a_page_that_is_squarely_about_a_top_word(seed):
    draw = random.Random(seed)
    word, weight = draw.choice(["推免", "量子计算", "volcano", "financial aid"]), draw.uniform(0.1, 10)
    plain = replace(off(seed), text=off(seed).text * draw.randint(0, 20))
    pages = [
        replace(plain, title=f"2020 {word} 通知"),
        replace(plain, full_title=f"{plain.title} - {word} - 某大学"),
        replace(plain, text=f"{word}。" * 3 + plain.text),
    ]
    words = {word: weight}
    for count in (0, 1, 3, 10, 200):
        words |= {f"other{n}": draw.choice([weight, draw.uniform(0, weight)]) for n in range(count)}
        longer = Topic(TopicSpec(words=words))
        assert min(relevance(longer, page) for page in pages) > 0.5


def test_a_section_named_for_the_topic_keeps_its_pages_but_a_slogan_does_not():
    exams = topic("考试:3,招聘:3,报名")
    named, slogan = (
        relevance(exams, replace(off(1), full_title=f"{off(1).title}_{site}"))
        for site in ("人事考试_某县人民政府", "某省注册会计师协会全国统一考试与行业新闻服务平台")
    )
    assert 0 < slogan < 0.5 < named


@pytest.mark.parametrize(
    ("full_title", "keywords"),
    [
        ("{}-本科招生网", ""),
        ("某省招生网-要闻", ""),
        ("{}_招生办公室_某大学", "招生办公室,通知"),
        ("{} | Admissions", ""),
        ("{}", "某县教育局,某县招生,招生考试,某县中考,某县高考"),
    ],
)
def test_what_a_site_says_of_itself_keeps_only_the_articles_that_bear_it_out(full_title, keywords):
    admissions = topic("招生:3,admissions:3,录取:2")
    plain = replace(off(1), kind="article", text=off(1).text * 2)
    borne_out = replace(plain, text=plain.text + "招生。" * 2)
    on_site = {"full_title": full_title.format(plain.title), "keywords": keywords}
    assert 0.4 < relevance(admissions, replace(plain, **on_site)) < 0.5
    assert relevance(admissions, borne_out) < 0.5 < relevance(admissions, replace(borne_out, **on_site))
    assert relevance(admissions, replace(plain, kind="list", **on_site)) > 0.5


def test_a_site_that_signs_a_notice_does_not_make_it_relevant():
    notice = replace(off(1), title="本科招生网停电通知", text="本科招生网明日停电。" + off(1).text)
    assert relevance(topic("招生"), notice) > 0.5
    signed = replace(notice, full_title="通知-本科招生网")
    assert relevance(topic("招生"), signed) < 0.5 < relevance(topic("本科招生网"), signed)


def test_relevance_rises_with_each_mention_on_both_sides_of_the_cut():
    admissions = topic("招生:3,录取:2,报考")
    scores = [relevance(admissions, replace(off(1), text=off(1).text * 2 + "招生。" * n)) for n in range(8)]
    assert scores == sorted(set(scores)) and scores[1] < 0.5 < scores[-1]


def test_a_word_counts_by_its_place():
    page, admissions = replace(off(1), text=off(1).text * 4), topic("招生")
    places = ["title", "keywords", "headings", "emphasis", "listed"]
    scores = [relevance(admissions, replace(page, **{place: "招生"})) for place in places]
    assert scores == sorted(set(scores), reverse=True) and scores[-1] > 0
    assert relevance(admissions, replace(page, alts="招生")) > 0
    assert relevance(admissions, replace(page, text="招生。" + page.text)) > relevance(
        admissions, replace(page, text=page.text + "招生。")
    )


def test_a_negative_word_counts_against_a_page():
    advert = about("招生培训广告")
    verdict = topic("招生:3,录取:2,培训广告:-3").judge(advert)
    assert verdict.relevance < 0.5 < relevance(topic("招生:3,录取:2"), advert)
    assert dict(verdict.reasons)["培训广告"] < 0


def test_a_synonym_counts_in_full_both_ways_and_inside_a_phrase():
    synonyms = "\n[synonyms]\n研究生 = [硕士, 博士]"
    phrase = Topic(parse_spec("[words]\n研究生招生 = 3" + synonyms))
    assert phrase.promise("博士招生") == phrase.promise("研究生招生") == 0.5
    assert phrase.guide_words == {"研究生招生": 3}
    assert Topic(parse_spec("[words]\n硕士 = 3" + synonyms)).judge(about("博士")).reasons[0][0] == "硕士"


def test_a_concept_is_reached_from_its_words_by_their_closeness():
    study = Topic(parse_spec("[concepts]\n考研 = { 复试 = 0.5 }\n升学 = [考研, 留学]\n留学 = [雅思]"))
    assert study.guide_words == {"升学": 1}
    assert [study.promise(word) for word in ("升学", "考研", "复试")] == pytest.approx([1 / 2, 1 / 3, 1 / 5])
    assert relevance(study, about("考研")) > 0.5


def test_concepts_may_name_each_other():
    assert Topic(parse_spec("[concepts]\n考研 = [复试]\n复试 = [考研]")).promise("复试") == pytest.approx(
        1 / 3
    )


def test_a_derived_english_word_counts_half():
    assert topic("chemistry").promise("Chemical bonds") == pytest.approx(1 / 3)


def test_promise_follows_the_weights_matched():
    promise = topic("招生:3,报考,培训:-3,食堂:0").promise
    anchors = ["招生报考指南", "招生简章", "/报考/index.htm", "食堂", "", "培训广告"]
    assert [promise(anchor) for anchor in anchors] == pytest.approx([4 / 7, 0.5, 0.25, 0, 0, -0.5])
