import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused import urls
from focused.config.seeds import Seed, parse_seeds, read_seeds
from focused.errors import InputError
from tests.support.documents import xlsx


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


@pytest.mark.parametrize(
    "text",
    [
        '学校,网址\n甲大学,http://a.test/\n,\n"乙大学,南校区",http://b.test/x?y=1\u3000',
        "高校名单;;\n\n序号;网址;邮箱\n1.5;http://a.test/;x@a.test\n2;;\n3;http://b.test/x?y=1;y@b.test",
        "http://a.test/\t甲大学\nhttp://b.test/x?y=1\t乙大学",
        "甲大学，http://a.test/\n乙大学，http://b.test/x?y=1",
        'url,note\nhttp://a.test/,"two\nlines"\nhttp://b.test/x?y=1,see http://c.test/',
        "学校,官网,招生网\n甲大学,http://a.test/,http://b.test/x?y=1",
        "网址\nhttp://a.test/\nhttp://b.test/x?y=1",
    ],
)
def test_a_table_reads_like_a_plain_list(text):
    assert parse_seeds(text, "seeds.csv") == parse_seeds("http://a.test/\nhttp://b.test/x?y=1", "seeds.txt")


def test_a_bad_cell_is_reported_with_its_line():
    read = parse_seeds('学校,网址\n"甲\n大学",a.test\n乙大学,暂无\n丙大学,c.test', "seeds.csv")
    assert [seed.url for seed in read.seeds] == ["https://a.test/", "https://c.test/"]
    assert [problem.line for problem in read.problems] == [4]


@pytest.mark.parametrize(
    "url", ["http://a.test/0,1,2.html", "http://a.test/?id=1,2", "http://a.test/a.jsp;x=1"]
)
def test_a_plain_list_is_not_cut_at_the_commas_in_its_addresses(url):
    assert [seed.url for seed in parse_seeds(f"# a, b\n{url}", "seeds.txt").seeds] == [url]


def test_a_workbook_reads_like_a_plain_list(tmp_path):
    (tmp_path / "seeds.xlsx").write_bytes(
        xlsx("高校名单\n\n学校\t网址\t分数\n甲\thttp://a.test/\t3.5\n乙\tb.test\t4")
    )
    assert read_seeds(tmp_path / "seeds.xlsx") == parse_seeds("http://a.test/\nb.test", "seeds.txt")
