import pytest

from focused.config.access import Search
from focused.forms.detection import SearchForm, Submission, found_box, named_box
from focused.forms.html import read_forms
from focused.login import detection
from focused.records import Body


def form_of(markup, url="http://www.uni.test/a/page.htm", encoding="utf-8", selector=""):
    return read_forms(Body(url, markup.encode(encoding), f"text/html; charset={encoding}"), selector)[0]


def search_of(markup, **page):
    form = form_of(markup, **page)
    return SearchForm.of(form, named_box(form, Search(form="form")), None)


def test_a_form_sends_what_a_browser_would():
    form = form_of(
        """<base href="/b/"><form id="f" action="s"><input type="submit" name="other">
        <input name="q">
        <input type="checkbox" name="on" checked><input type="checkbox" name="off">
        <input name="no" disabled>
        <input type="radio" name="r" value="1"><input type="radio" name="r" value="2" checked>
        <select name="s"><option value="">all<option selected>news</select>
        <input type="image" name="go"><input type="reset" name="clear"></form>
        <input form="f" name="far" value="1">"""
    )
    assert form.action == "http://www.uni.test/b/s"
    assert (
        form.encode(form.data(form.controls[1], {"q": "a b"})) == "q=a+b&on=on&r=2&s=news&go.x=1&go.y=1&far=1"
    )


@pytest.mark.parametrize(
    ("encoding", "attribute", "sent"),
    [
        ("gbk", "", "%D5%D0%C9%FA"),
        ("big5", "", "%A9%DB%A5%CD"),
        ("gbk", 'accept-charset="unknown, UTF-8"', "%E6%8B%9B%E7%94%9F"),
        ("utf-16", "", "%E6%8B%9B%E7%94%9F"),
        ("utf-8", 'accept-charset="ISO-8859-1"', "%26%2325307%3B%26%2329983%3B"),
    ],
)
def test_a_word_is_sent_in_the_forms_encoding(encoding, attribute, sent):
    markup = f'<p>我們的學校是一所大學</p><form action="/s" {attribute}><input name="q"></form>'
    assert search_of(markup, encoding=encoding).address("招生") == f"http://www.uni.test/s?q={sent}"


@pytest.mark.parametrize("action", ["http://www.uni.test/s", "http://www.uni.test/s?a=1"])
def test_a_post_is_read_back_from_its_address(action):
    address = search_of(f'<form action="{action}" method="POST"><input name="q"></form>').address("a&b")
    assert Submission.from_address(address) == ("POST", action, "q=a%26b")


def test_a_form_that_is_sent_to_whichever_page_it_is_on_is_one_form():
    markup = '<form method="post"><input type="hidden" name="__VIEWSTATE" value="{}"><input name="q"></form>'
    one, other = (search_of(markup.format(name), url=f"http://www.uni.test/{name}.aspx") for name in "ab")
    assert set(one.identities) & set(other.identities) and one.tokens == ["__VIEWSTATE"]


def test_a_selector_may_choose_the_box():
    form = form_of(
        '<form><input name="a"></form><form><input name="q"><input id="c" name="c"></form>', selector="#c"
    )
    assert named_box(form, Search(form="#c")).name == "c"


@pytest.mark.parametrize(
    "control", ['<input type="password">', "<textarea></textarea>", '<input type="file">']
)
def test_a_form_that_logs_in_writes_or_uploads_is_no_search_even_when_named(control):
    assert named_box(form_of(f'<form><input name="q">{control}</form>'), Search(form="form")) is None


@pytest.mark.parametrize(
    ("inside", "is_search"),
    [
        ('action="/s"><input type="search" name="x">', True),
        ('action="/"><input name="s">', True),
        ('action="http://so.uni.test/x" method="post"><input name="x"><button>检 索</button>', True),
        (
            'action="/x" method="post"><input name="x" title="关键字"><button>查询</button>',
            True,
        ),
        ('action="/x" method="post"><input name="q"><button>提交</button>', False),
        ('action="/research/apply" method="post"><input name="x">', False),
        ('action="/search"><input name="x" placeholder="考生号">', False),
        ('action="/x"><input name="code"><button>查询</button>', False),
        ('action="/search/subscribe"><input name="q">', False),
        ('action="/search"><input name="q"><input type="hidden" name="do" value="delete">', False),
        ('action="/search"><input name="q"><input name="name">', False),
        ('action="/search"><input type="email" name="q">', False),
        ('action="javascript:search()"><input name="q">', False),
        ('action="http://www.engine.test/search"><input name="q">', False),
    ],
)
def test_only_a_form_that_plainly_searches_its_site_is_found(inside, is_search):
    assert bool(found_box(form_of(f"<form {inside}</form>"))) == is_search


@pytest.mark.parametrize(
    ("part", "counts"),
    [
        ('<input name="validateCode">', True),
        ('<div class="g-recaptcha"></div>', True),
        ('<p style="display: none"><input name="captchaResponse"><img src="/captcha.jpg"></p>', False),
        ('<input name="userCode">', False),
    ],
)
def test_only_a_captcha_that_is_shown_counts(part, counts):
    assert detection.has_captcha(form_of(f'<form><input type="password" name="p">{part}</form>')) == counts
