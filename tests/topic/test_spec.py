import json
import tomllib

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from focused.errors import InputError
from focused.topic import TopicSpec, dump_words, load_spec, parse_spec, parse_words
from focused.topic.spec import words_as_text

WORDS = st.dictionaries(
    st.from_regex(r"[招生录取學a-zA-Z]{1,4}( [a-z]{1,3})?", fullmatch=True),
    st.integers(1, 40).map(lambda halves: halves / 2),
    min_size=1,
)
FRAGMENTS = [
    *"[]{}=＝,，.\"'“”#\\ \n\r\0", "[words]\n", "[samples]\n", "[concepts]\n", "[synonyms]\n",
    "[categories]\n",
    "[sites.a.cn]", "招生", "a", "3", "-", '"""', "relevant", "directory", "wanted", "version", "true", "nan",
]  # fmt: skip


def test_reads_every_table(tmp_path):
    for folder in ("yes", "no", "kinds/招生", "kinds/后勤"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "topic.toml").write_text(
        """version = 1
        [words]
        "招生" = 3
        "培训广告" = -2
        [synonyms]
        "研究生" = ["硕士", "博士"]
        [concepts]
        "升学" = ["考研"]
        "考研" = { "复试" = 0.8 }
        [samples]
        relevant = ["yes", "https://www.uni.test/a"]
        irrelevant = "no"
        [categories]
        directory = "kinds"
        wanted = ["招生"]
        [settings]
        FOCUSED_DOMAINS = ["edu.cn"]
        [sites."uni.test"]
        fields.headline = { css = "h1" }
        """,
        encoding="utf-8",
    )
    spec = load_spec(tmp_path / "topic.toml")
    assert spec.words == {"招生": 3, "培训广告": -2}
    assert spec.synonyms == {"研究生": ("硕士", "博士")}
    assert spec.concepts == {"升学": {"考研": 0.5}, "考研": {"复试": 0.8}}
    assert spec.relevant == (tmp_path / "yes", "https://www.uni.test/a")
    assert (spec.irrelevant, spec.addresses) == ((tmp_path / "no",), ("https://www.uni.test/a",))
    assert spec.categories == {tmp_path / "kinds/招生": True, tmp_path / "kinds/后勤": False}
    assert spec.settings == {"FOCUSED_DOMAINS": ["edu.cn"]}
    assert spec.sites == {"uni.test": {"fields": {"headline": {"css": "h1"}}}}
    assert spec.line_of("sites", "uni.test", "fields", "headline", "css") == 19
    assert (spec.line_of("settings", "ABSENT"), spec.line_of("absent")) == (16, None)
    assert not spec.from_seeds


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_reads_a_file_in_any_usual_encoding(tmp_path, encoding):
    (tmp_path / "topic.toml").write_bytes('[words]\r\n招生 = 3\r\n"录取" = 2  # 权重\r\n'.encode(encoding))
    assert load_spec(tmp_path / "topic.toml").words == {"招生": 3, "录取": 2}


@pytest.mark.parametrize(
    "text",
    [
        "【words】\n“招生”＝３",
        "[words]\n\u3000招生：3，",
        "[words]\n‘招生’ = '3' ＃ 注",
        "words = {招生 = 3}",
    ],
)
def test_accepts_what_an_input_method_types(text):
    assert parse_spec(text).words == {"招生": 3}


def test_a_code_fence_around_the_file_is_ignored():
    assert parse_spec("```toml\n[words]\n招生 = 3\n```\n").line_of("words", "招生") == 3


def test_a_word_needs_no_quotes_whatever_it_holds():
    spec = parse_spec(
        "[words]\noffice hours = 2\nnode.js = 1\nC# = 1\n广告 = －２\n[synonyms]\n硕士 = [研究生、“博士”]"
    )
    assert spec.words == {"office hours": 2, "node.js": 1, "C#": 1, "广告": -2}
    assert spec.synonyms == {"硕士": ("研究生", "博士")}


def test_marks_inside_strings_are_left_alone():
    assert parse_spec('[settings]\nA = "“甲”，乙＝＃"\nB = "\\d+\\t"').settings == {
        "A": "“甲”，乙＝＃",
        "B": "\\d+\t",
    }


def test_a_windows_path_keeps_its_backslashes(tmp_path):
    (tmp_path / "samples/no").mkdir(parents=True)
    assert parse_spec('[samples]\nrelevant = "samples\\no"', base=tmp_path).relevant == (
        tmp_path / "samples/no",
    )


def test_a_domain_needs_no_quotes():
    spec = parse_spec("\n[sites.example.edu.cn]\ndelay = 2")
    assert spec.sites == {"example.edu.cn": {"delay": 2}}
    assert spec.line_of("sites", "example.edu.cn", "delay") == 3


def test_seeds_are_the_topic_when_asked_for_or_when_nothing_else_is():
    assert TopicSpec().from_seeds and parse_spec("[settings]\nDEPTH_LIMIT = 2").from_seeds
    assert parse_spec("[words]\n招生 = 1\n[samples]\nseeds = true").from_seeds
    assert not TopicSpec().with_words({"招生": 1}).from_seeds


def test_other_words_replace_the_files_and_keep_its_settings():
    spec = parse_spec("[words]\n招生 = 3\n[settings]\nDEPTH_LIMIT = 2").with_words({"就业": 2})
    assert (spec.words, spec.settings) == ({"就业": 2}, {"DEPTH_LIMIT": 2})
    with pytest.raises(InputError, match="positive weight"):
        spec.with_words({"广告": -1})


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('[words]\n\n\n"录取" = \n', 4, "expected a number"),
        ('[wrods]\n"招生" = 3', 1, "did you mean words?"),
        ("招生 = 3", 1, "put a line [words] above it"),
        ("[words]\n招生\n", 2, "an equals sign"),
        ("[words]\n招生 = 很高", 2, "expected a number as the weight"),
        ("[words]\n招生 = true", 2, "expected a number as the weight"),
        ("[words]\n招生 = nan", 2, "expected a number as the weight"),
        ('[words]\n招生 = 3\n"招生" = 2', 3, "given twice"),
        ('[words]\n"！" = 3', 2, "expected a word"),
        ("\n[words]\n广告 = -1", 2, "no guide word has a positive weight"),
        ('[synonyms]\n硕士 = ["研究生",\n\n[words]\n招生 = 1', 2, "cannot read"),
        ("[concepts]\n升学 = { 考研 = 3 }", 2, "from 0 to 1"),
        ('[samples]\nrelevent = ["a"]', 2, "did you mean relevant?"),
        ('[samples]\nrelevant = [\n"absent"]', 2, "there is no file or folder"),
        ('[samples]\nrelevant = "www.uni.test/a"', 2, "must start with http"),
        ('[samples]\nrelevant = "."\nirrelevant = "."', 3, "listed as relevant too"),
        ('[categories]\ndirectory = "."\nwanted = ["job"]', 3, "did you mean jobs?"),
        ("[sites.uni.test.fields]", 1, "put the domain in quotes"),
        ("settings = 3", 1, "expected a table"),
        ('require = ["教授", "导师"]', 1, "for both"),
        ('require = "教授"', 1, "groups of words"),
        ('[words]\n招生 = 1\nrequire = [["教授"]]', 3, "top of the file"),
        ("version = 2\n[future]", 1, "upgrade"),
    ],
)
def test_an_error_names_its_file_line_and_cause(tmp_path, text, line, cause):
    (tmp_path / "jobs").mkdir()
    with pytest.raises(InputError) as raised:
        parse_spec(text, tmp_path / "topic.toml", tmp_path)
    assert str(raised.value).startswith(f"{tmp_path / 'topic.toml'}, line {line}: ")
    assert cause in raised.value.cause


def test_reads_words_from_a_command_line():
    assert parse_words("招生：３，录取、 office hours=0.5;广告:-2,") == {
        "招生": 3,
        "录取": 1,
        "office hours": 0.5,
        "广告": -2,
    }


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("招生 复试", {"招生": 1, "复试": 1}),
        ("招生\u3000复试\t2026级,录取", {"招生": 1, "复试": 1, "2026级": 1, "录取": 1}),
        ("招生:3 复试 ： 2 广告:-1", {"招生": 3, "复试": 2, "广告": -1}),
        ("招生 3 复试 2 MBA", {"招生": 3, "复试": 2, "MBA": 1}),
        ("neural network", {"neural network": 1}),
        ("neural network:3 deep learning", {"neural network": 3, "deep learning": 1}),
        ("MBA 招生 neural network", {"MBA": 1, "招生": 1, "neural network": 1}),
        ("AI 芯片,半导体", {"AI 芯片": 1, "半导体": 1}),
        ("“AI 芯片” 半导体", {"AI 芯片": 1, "半导体": 1}),
        ('"office hours" tutor', {"office hours": 1, "tutor": 1}),
        ("master's degree", {"master's degree": 1}),
    ],
)
def test_spaces_separate_words_where_people_mean_them_to(text, words):
    assert parse_words(text) == words == parse_words(words_as_text(words))


@pytest.mark.parametrize("text", ["", " , ", "招生:", "招生:高", ":3", "招生:3:2", "招生:inf"])
def test_refuses_words_that_cannot_be_read(text):
    with pytest.raises(InputError, match="招生:3,录取"):
        parse_words(text)


@seed(1)
@given(WORDS)
def test_words_survive_each_way_of_writing_them(words):
    assert parse_spec(dump_words(words)).words == words
    assert parse_words("，".join(f"{word}：{weight}" for word, weight in words.items())) == words
    assert (
        parse_spec("[words]\n" + "\n".join(f"{word}＝{weight}" for word, weight in words.items())).words
        == words
    )


@seed(1)
@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\x7f")) | st.integers(), max_size=4))
def test_strict_toml_keeps_its_meaning(values):
    text = f"[settings]\nA = {json.dumps(values, ensure_ascii=False, indent=1)}\nB = '''\n# “'''\n"
    assert parse_spec(text).settings == tomllib.loads(text)["settings"]


@seed(1)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join) | st.text())
def test_any_text_is_read_or_refused_clearly(text):
    for parse in (parse_spec, parse_words):
        try:
            parse(text)
        except InputError as error:
            assert error.cause
