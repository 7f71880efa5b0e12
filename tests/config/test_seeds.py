import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused import urls
from focused.config.seeds import Seed, parse_seeds
from focused.errors import InputError


@pytest.mark.parametrize(
    ("line", "seed"),
    [
        ("http://a.test/x#top  # note", Seed("http://a.test/x")),
        ("  HTTP://A.TEST  ", Seed("http://a.test/")),
        ("a.test", Seed("https://a.test/", "http://a.test/")),
        ("a.test:8080/x", Seed("https://a.test:8080/x", "http://a.test:8080/x")),
        ("ｈｔｔｐ：／／ａ。ｔｅｓｔ/", Seed("http://a.test/")),
        ('"http://a.test/",', Seed("http://a.test/")),
        ("\u200bhttp://a.test/\u3000＃ 备注", Seed("http://a.test/")),
        ("http://例子.test/招生", Seed("http://xn--fsqu00a.test/%E6%8B%9B%E7%94%9F")),
        ("http://a.test/。", Seed("http://a.test/")),
        ("http://a.test/a（b）", Seed("http://a.test/a%EF%BC%88b%EF%BC%89")),
        ("http://a.test/a.jsp;x=1", Seed("http://a.test/a.jsp;x=1")),
        ("ftp://a.test/pub/", Seed("ftp://a.test/pub/")),
    ],
)
def test_a_seed_reads_as_people_type_it(line, seed):
    assert parse_seeds(line, "seeds.txt").seeds == (seed,)


@pytest.mark.parametrize(
    "line",
    [
        "高校列表",
        "mailto:x@a.test",
        "http://",
        "http://a.test/ http://b.test/",
        "某大学 http://a.test/",
        "file:///etc/x",
    ],
)
def test_a_bad_line_is_reported_with_its_number_and_the_rest_are_read(line):
    read = parse_seeds(f"# list\nhttp://one.test/\n{line}\nhttp://two.test/\nhttp://one.test", "seeds.txt")
    assert [seed.url for seed in read.seeds] == ["http://one.test/", "http://two.test/"]
    assert [str(problem).partition(":")[0] for problem in read.problems] == ["seeds.txt, line 3"]


def test_a_password_in_a_seed_is_refused_and_not_repeated():
    with pytest.raises(InputError, match="may not hold a name or password") as raised:
        parse_seeds("ftp://me:hunter2@a.test/", "seeds.txt")
    assert "hunter2" not in str(raised.value)


@given(st.lists(st.text() | st.text("htp:/.#@ ab招［1"), max_size=5))
def test_any_text_gives_requestable_seeds_or_a_clear_error(lines):
    read = parse_seeds("\n".join(["http://a.test/", *lines]), "seeds.txt")
    assert all(urls.resolve(seed.url) == seed.url for seed in read.seeds)
    assert all(problem.line > 1 for problem in read.problems)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("http://a.test/,某大学", "write a note after"),
        ("http://a.test/index.htm（某大学）", "write a note after"),
        ("某大学,http://a.test/", "begin the line with the address"),
        ("1. http://a.test/", "begin the line with the address"),
        ("http://a.test/、http://b.test/", "one address a line"),
        ("http//a.test/", "expected ://"),
    ],
)
def test_a_row_of_a_table_or_a_slip_is_not_taken_for_an_address(line, advice):
    (problem,) = parse_seeds(f"http://one.test/\n{line}", "seeds.txt").problems
    assert advice in problem.cause
