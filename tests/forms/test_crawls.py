import os
import signal
from base64 import b64decode
from collections import Counter
from email import message_from_bytes
from urllib.parse import parse_qsl

from tests.support.access import recipes
from tests.support.crawl import ONE_BY_ONE
from tests.support.pages import TOPIC, on, page
from tests.support.web import Reply

WORDS = {"招生": "a", "录取": "b", "报考": "c"}
OTHER_FORMS = """
<form action="/login" method="post"><input name="user"><input type="password" name="pw"></form>
<form action="/comment" method="post"><input name="q"><textarea name="text"></textarea></form>
<form action="/join"><input name="q"><input type="submit" value="订阅"></form>
<form action="/vote" method="post"><input type="radio" name="choice" checked><button>投票</button></form>
<form action="http://www.engine.test/s" id="search"><input name="wd"></form>
"""


def gbk(markup):
    return Reply(markup.encode("gbk"), headers={"Content-Type": "text/html; charset=gb2312"})


def fields(hit, encoding="utf-8"):
    data = hit.body.decode() if hit.method == "POST" else hit.path.partition("?")[2]
    return dict(parse_qsl(data, keep_blank_values=True, encoding=encoding))


def results(prefix, word, more=()):
    return page("检索结果", links=[(f"/{prefix}/{WORDS[word]}", f"{word}公告"), *more])


class TokenSite:
    """Every page has the form with a new token, which is good once, for its visitor, until the next."""

    def __init__(self):
        self.tokens, self.searched = {}, []

    def __call__(self, hit):
        visitor = hit.headers.get("cookie") or f"v={os.urandom(4).hex()}"
        if hit.path.startswith("/s.jsp"):
            sent = fields(hit, "gbk")
            if hit.method != "POST" or sent.pop("csrf", None) != self.tokens.pop(visitor, "none"):
                return Reply("stale", 403)
            self.searched.append(sent)
            return gbk(results("post", sent["kw"], [(f"/more/{WORDS[sent['kw']]}", "下一页")]))
        if hit.path == "/robots.txt":
            return None
        token = self.tokens[visitor] = os.urandom(4).hex()
        form = f"""<table><form id="search" action="/s.jsp?tree={len(hit.path)}" method="post"><tr><td>
            <input type="hidden" name="csrf" value="{token}">
            <input type="hidden" name="from" value="{hit.path}">
            <input name="kw" value="请输入"><input type="submit" name="go" value="搜索">
            </td></tr></form></table>"""
        reply = gbk(on(hit.path, ["/one", "/other"], extra=form))
        reply.headers["Set-Cookie"] = f"{visitor}; Path=/"
        return reply


def library(hit):
    if hit.path == "/":
        form = """<form name="query" action="/q" method="post" enctype="multipart/form-data">
            <input name="author"><input name="title">
            <select name="scope"><option>图书<option>全部</select></form>"""
        forged = "/order?__wb_method=POST&author=&title=x&scope=y"
        return on("library", [forged], extra=form)
    if hit.path == "/q":
        parts = message_from_bytes(f"Content-Type: {hit.headers['content-type']}\r\n\r\n".encode() + hit.body)
        sent = {
            part.get_param("name", header="content-disposition"): part.get_payload(decode=True).decode()
            for part in parts.get_payload()
        }
        return results("book", sent["title"]) if (sent["scope"], sent["author"]) == ("全部", "") else None
    return on(hit.path) if hit.path.startswith("/book/") else None


def news(hit):
    if hit.path.startswith("/find?"):
        return gbk(results("news", fields(hit, "gbk")["q"]))
    return gbk(on(f"news{hit.path}")) if hit.path != "/robots.txt" else None


def test_named_forms_are_sent_once_for_each_word_and_outlive_a_kill(job, web):
    main = TokenSite()
    sites = [web.serve(main), web.serve(library, "lib.uni.test"), web.serve(news, "news.uni.test")]

    def is_searching():
        return len(sites[0].paths) > 1  # The home page has been committed, and no search has been answered.

    sites[0].pages = lambda hit: Reply(status=0, delay=1) if is_searching() else main(hit)
    topic = recipes("forms.md")[0]
    job.crawl(sites[0].url(), topic=topic, until=is_searching, stop=signal.SIGKILL, **ONE_BY_ONE)
    sites[0].pages = main
    job.crawl(*(site.url() for site in sites), **ONE_BY_ONE)

    assert {f"/{prefix}/{name}" for prefix in ("post", "more", "book", "news") for name in "ab"} <= set(
        job.kept
    )
    assert sorted(main.searched, key=lambda sent: WORDS[sent["kw"]]) == [
        {"from": "/", "kw": word, "go": "搜索"} for word in ("招生", "录取")
    ]
    assert job.kept["/post/a"]["referrer"] == sites[0].url(
        "/s.jsp?tree=1&__wb_method=POST&from=%2F&kw=%D5%D0%C9%FA&go=%CB%D1%CB%F7"
    )
    posts = Counter(hit.path for hit in web.log if hit.method == "POST")
    assert posts == {"/s.jsp?tree=1": 2, "/q": 2}
    assert sum(path.startswith("/find?") for path in sites[2].paths) == 2


def test_found_forms_obey_robots_and_no_other_form_is_sent(job, web):
    def serve(host, form, robots=None):
        def answer(hit):
            sent = fields(hit)
            if word := sent.get("q") or b64decode(sent.get("lucenenewssearchkey", "")).decode():
                more = [(f"?q={word}&page=2", "下一页")] if "page" not in sent and "q" in sent else []
                return results(f"{host}{sent.get('page', '')}", word, more)
            return robots if hit.path == "/robots.txt" else on(host + hit.path, extra=form + OTHER_FORMS)

        return web.serve(answer, f"{host}.uni.test")

    plain = '<form action="/search?old=1"><input name="q"><input type="hidden" name="in" value="all"></form>'
    builder = """<form action="/ssjg.jsp?wbtreeid=1001" method="post"><input name="showkeycode">
        <input type="hidden" name="lucenenewssearchkey"><input type="image" src="images/search.png"></form>"""
    paged = '<form action="/list" method="post" id="f"><input name="q"></form>'
    sites = [
        serve("www", plain),
        serve("vsb", builder),
        serve("bbs", plain),
        serve("shut", builder, "User-agent: *\nDisallow: /ssjg"),
        serve("lost", paged),
    ]
    topic = TOPIC + recipes("forms.md")[1] + '[sites."lost.uni.test"]\nsearch = "#missing"\n'

    job.crawl(*(site.url() for site in sites), topic=topic)

    assert {f"/{prefix}/{name}" for prefix in ("www", "www2", "vsb") for name in "abc"} <= set(job.kept)
    assert sites[0].paths.count("/search?q=%E6%8B%9B%E7%94%9F&in=all") == 1
    assert Counter((hit.host, hit.path) for hit in web.log if hit.method == "POST") == {
        ("vsb.uni.test", "/ssjg.jsp?wbtreeid=1001"): 3
    }
    assert not [hit for hit in web.log if hit.path.startswith(("/login", "/comment", "/join", "/vote"))]
    assert not [path for path in job.fates() if "wd=" in path]
    assert [site.paths for site in sites[2:]] == [["/"]] * 3
    assert "No page of lost.uni.test had a search form" in job.run.output


def test_a_post_is_paged_by_a_next_pattern(job, web):
    def answer(hit):
        if hit.method == "POST":
            number = int(fields(hit)["page"])
            again = '<form method="post"><input name="q"><input type="hidden" name="sort" value="1"></form>'
            return page(
                "检索结果", links=[(f"/item/{number}", "招生公告")] if number <= 3 else [], extra=again
            )
        return on(hit.path, extra='<form action="/list" method="post"><input name="q"></form>')

    site = web.serve(answer)
    rules = r"""[sites."uni.test"]
        search = { form = "form", values = { page = 1 } }
        next = 'page=(?P<page>\d+)'
    """

    job.crawl(site.url(), topic=f'[words]\n"招生" = 3\n{rules}')

    assert set(job.kept) == {"/", "/item/1", "/item/2", "/item/3"}
    assert [fields(hit) for hit in site.hits if hit.method == "POST"] == [
        {"q": "招生", "page": str(number)} for number in range(1, 5)
    ]
