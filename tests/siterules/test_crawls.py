"""The recipes of docs/rules.md, run as they are written."""

import csv
import json
from urllib.parse import quote
from xml.etree import ElementTree

from tests.support import bare
from tests.support.documents import docx
from tests.support.pages import off, on, page, prose
from tests.support.process import scrapy
from tests.support.recipes import recipe
from tests.support.web import Reply, redirect

ARTICLES = recipe("rules.md", "Extract headline, date and body")


def article(number, day="2024年03月05日", byline="attribute"):
    return (
        f"<html><title>通知{number}</title><form><h3>第{number}号通知</h3>"
        f'<div class="{byline}">发布时间：{day} 17:48 点击率：<script>count(7)</script>次</div>'
        f'<div id="vsb_content_2"><p>{prose(number, False)}</p><p>特此<b>通知</b>。</p></div></form></html>'
    )


def tagged(pages, path):
    """Answers a conditional request as a server does."""

    def answer(hit):
        etag = f'"{hash(pages[path])}"'
        return (
            Reply(status=304)
            if hit.headers.get("if-none-match") == etag
            else Reply(pages[path], headers={"ETag": etag})
        )

    return answer


def test_a_schema_is_the_topic_and_its_fields_reach_every_export(web, job):
    other = web.serve({"/": on("other")}, host="www.other.test")
    site = web.serve(
        {
            "/": off("home", ["/1", "/undated", "/words"]),
            "/1": Reply(article(1).encode("gbk"), headers={"Content-Type": "text/html; charset=gbk"}),
            "/undated": article(2, day="不详"),
            "/words": on("words"),
        }
    )
    job.crawl(site.url(), other.url(), topic=ARTICLES)

    fields = {"headline": "第1号通知", "date": "2024-03-05", "body": f"{prose(1, False)}\n特此通知。"}
    assert {path: item["fields"] for path, item in job.kept.items()} == {"/1": fields}
    assert "lacks the required field date" in job.command("explain", site.url("/undated")).output
    assert job.command("export", "-O", job.root / "out.xml").code == 0
    assert {
        each.tag: each.text for each in ElementTree.parse(job.root / "out.xml").find("item/fields")
    } == fields
    job.command("export", "-O", job.root / "out.csv", "-s", "FEED_EXPORT_FIELDS=fields,fields.date")
    with (job.root / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (json.loads(row["fields"]), row["fields.date"]) == (fields, "2024-03-05")


def test_a_recrawl_sees_changed_fields_names_broken_ones_and_applies_mended_rules(web, job):
    pages = {f"/info/{number}": article(number) for number in range(8)}
    site = web.serve({"/": off("home", list(pages))} | {path: tagged(pages, path) for path in pages})
    rules = ARTICLES.replace('"date", required = true', '"date"') + 'fields.author = ".author"\n'
    job.crawl(site.url(), topic=rules)
    assert "Field author of uni.test has never matched" in job.run.output
    assert "Field date" not in job.run.output

    pages |= {f"/info/{number}": article(number, byline="meta") for number in range(3)}
    job.crawl(arguments=["recrawl=all"])
    assert {path: item["fields"]["date"] for path, item in job.kept.items()} == {
        f"/info/{n}": None for n in range(3)
    }
    assert "Field date of uni.test has stopped matching; it missed the last 3 pages" in job.run.output
    assert "Field date of uni.test: has stopped matching" in job.command("report").output

    job.crawl(arguments=["recrawl=all"], topic=ARTICLES.replace(".attribute", ".attribute, .meta"))
    assert [item["fields"]["date"] for item in job.items] == ["2024-03-05"] * 8
    assert "Field " not in job.run.output


def test_addresses_are_followed_skipped_and_kept_even_after_a_rescore(web, job):
    notice = f"/{quote('通知')}/1"
    links = [
        "/zs/1",
        "/zs/off",
        "/zs/go",
        notice,
        "/news/1",
        "/zs/print/1",
        "/zs/1?sort=up",
        "/about/contact",
    ]
    site = web.serve(
        {path: on(path) for path in (*links, "/moved")}
        | {
            "/": off("home", [*links, "/about/contact2", "/moved"]),
            "/zs/off": off("off"),
            "/zs/go": redirect("/moved"),
        }
        | {"/about/contact": off("contact"), "/about/contact2": off("contact")}
    )
    job.crawl(site.url(), topic=recipe("rules.md", "Follow, skip and keep"))

    always = {"/about/contact", "/about/contact2"}
    assert set(job.kept) == {"/zs/1", notice, "/moved"} | always
    assert all(item["fields"] == {} for item in job.items)
    refused = {path for path, fate in job.fates().items() if fate == ("refused", "rule")}
    assert refused == {"/news/1", "/zs/print/1", "/zs/1?sort=up"}
    assert refused.isdisjoint(site.paths)
    assert "2 pages are kept" in job.command("rescore", "--words", "天文:3").output
    assert {path for path, fate in job.fates().items() if fate[1] == "kept"} == always


def test_only_the_regions_to_read_are_judged(web, job):
    clutter = (
        '<div class="share">分享到微信</div><ul class="related"><li><a href="/ignored">招生</a></li></ul>'
    )

    def framed(text, around):
        return page("通知", around, ["/beside"], extra=f'<div id="article"><p>{text}</p>{clutter}</div>')

    site = web.serve(
        {
            "/": off("home", ["/in", "/around"]),
            "/in": framed(prose(1), prose(2, False) * 3),
            "/around": framed("食堂今日休息。", prose(3)),
            "/beside": on("beside"),
        }
    )
    job.crawl(site.url(), topic=recipe("rules.md", "Read or ignore a region"))

    assert {path: item["text"] for path, item in job.kept.items()} == {
        "/in": prose(1),
        "/beside": f"招生录取公告beside\n{prose('beside')}",
    }
    assert "/ignored" not in job.fates()


def test_a_list_is_followed_to_its_end_with_no_tunnel(web, job):
    """The entries differ only in their numbers, as those of a calendar trap do."""
    count = 40
    pages = {"/": off("home", ["/notices.htm", "/news.htm"]), "/a.pdf": "附件的内容"}
    for number in range(count):
        later = [(f"/notices/{number + 1}.htm", "下一页")] * (number + 1 < count)
        path = f"/notices/{number}.htm" if number else "/notices.htm"
        pages[path] = page("通知列表", links=[(f"/info/{number}.htm", f"第{number}号通知"), *later])
        pages[f"/info/{number}.htm"] = page(f"第{number}号通知", f"今日菜价{number}元。", ["/a.pdf", "/tags"])
    site = web.serve(pages)
    job.crawl(site.url(), topic=recipe("rules.md", "Crawl lists and their details"), FOCUSED_TUNNEL=0)

    assert set(job.kept) == {f"/info/{number}.htm" for number in range(count)} | {"/a.pdf"}
    assert sorted(site.paths) == sorted(pages)
    assert job.fates()["/notices/7.htm"] == ("done", "rule")


def test_json_lists_are_counted_through_until_they_are_empty_or_repeat(web, job):
    def api(clamps):
        def answer(hit):
            number = int(hit.path.rpartition("=")[2])
            if "article" in hit.path:
                content = f"<p>{prose((clamps, number))}</p><p>完</p>"
                data = {"title": f"标题{number}", "发布时间": 1709632080000, "content": content}
                return json.dumps({"data": data}, ensure_ascii=False)
            listed = min(number, 3) if clamps else number
            entries = [{"id": 10 * listed + n, "title": f"标题{10 * listed + n}"} for n in range(2)]
            return f"show({json.dumps({'data': {'page': number, 'list': entries * (listed <= 3)}})});"

        return lambda hit: answer(hit) if "=" in hit.path else None

    ending, repeating = web.serve(api(False)), web.serve(api(True), host="news.uni.test")
    seeds = [site.url("/api/news?page=1") for site in (ending, repeating)]
    job.crawl(*seeds, topic=recipe("rules.md", "Take links from JSON replies"), FOCUSED_TUNNEL=0)

    items = {item["url"]: item for item in job.items}
    numbers = (10, 11, 20, 21, 30, 31)
    assert set(items) == {site.url(f"/api/article?id={n}") for site in (ending, repeating) for n in numbers}
    item = items[ending.url("/api/article?id=21")]
    assert (item["anchor"], item["content_type"], item["filename"]) == ("标题21", "application/json", None)
    assert item["fields"] == {
        "headline": "标题21",
        "published": "2024-03-05T17:48:00+08:00",
        "body": f"{prose((False, 21))}\n完",
    }
    assert sum("news" in path for path in ending.paths) == 4
    assert sum("news" in path for path in repeating.paths) < 20


JOB_PAGE = """<html><h1> 实验员 </h1><p class="from">单位：化学 学院</p>
<p class="start">二〇二四年三月到岗</p>
<table><tr><th>年薪</th><td>约12.5万元</td></tr></table><p class="places">若干</p>
<ul class="tags"><li>全职</li><li>有编制</li></ul><div class="duties"><p>管理仪器</p><p>指导学生</p></div>
<a class="download" href="../files/form.doc">报名表</a><img class="urgent" src="/hot.png">
<script>var jobCode = "HX07";</script><script id="state">window.state = {"job": {"city": "太原"}};</script>"""


def test_fields_are_cleaned_and_typed_and_explain_shows_them(web, job):
    site = web.serve({"/jobs/7": JOB_PAGE})
    job.crawl(site.url("/jobs/7"), topic=recipe("rules.md", "Clean and type a field"))

    assert job.items[0]["fields"] == {
        "post": "实验员",
        "employer": "化学学院",
        "salary": 125000,
        "start": "2024-03",
        "code": "HX07",
        "city": "太原",
        "tags": ["全职", "有编制"],
        "duties": "管理仪器；指导学生",
        "form": site.url("/files/form.doc"),
        "urgent": True,
        "places": 1,
    }
    stored = job.command("explain", site.url("/jobs/7")).output
    assert "  salary: 125000\n" in stored
    assert "  places: 1 (no match)" in stored
    hosts = f"FOCUSED_HOSTS={json.dumps(web.hosts)}"
    tried = scrapy("explain", "--topic", job.topic, site.url("/jobs/7"), "-s", hosts).output
    assert "It would be kept.\nBy rule: is a detail page" in tried
    assert '  places: 1 ("若干" is no integer)' in tried


def test_explain_tries_the_rules_on_a_saved_page(job):
    job.topic.write_text(ARTICLES + "skip = 'print'\nread = 'form'\n", encoding="utf-8")
    (job.root / "saved.html").write_text(article(1, byline="meta"), encoding="utf-8")
    run = scrapy("explain", "--topic", job.topic, job.root / "saved.html", "--url", "www.uni.test/print/1")

    assert {
        "It would be dropped.",
        "By rule: lacks the required field date",
        "  skip: this address matches print",
        "  read: 1 region",
        '  headline: "第1号通知"',
        "  date: null (required, but nothing matches .attribute)",
    } <= set(run.output.splitlines())


def test_fields_are_read_from_attachments_and_tell_equal_texts_apart(web, job):
    def priced(price):
        return page("菜价", prose("menu", False), head=f"<script>price = '单价{price}元'</script>")

    pages = {"/1": priced(3), "/2": priced(4), "/copy": priced(4), "/a.docx": Reply(docx("单价十二元"))}
    site = web.serve(pages | {"/": off("home", list(pages))})
    price = "fields.price = { regex = '单价(.+?)元', type = 'integer', required = true }"
    job.crawl(
        site.url(),
        topic=f"[sites.'*']\n{price}",
    )

    assert sorted(item["fields"]["price"] for item in job.items) == [3, 4, 12]


def test_the_rules_hold_for_any_spider(web, tmp_path):
    pages = {"/": off("home", ["/l1"]), "/l1": off(1, ["/l2", "/x"]), "/l2": off(2, ["/d1"]), "/d1": on(1)}
    site = web.serve(pages, host="127.0.0.1")
    crawl = bare.crawl(
        tmp_path,
        [site.url()],
        SPIDER_MIDDLEWARES={"focused.spidermiddlewares.relevance.RelevanceMiddleware": 500},
        FOCUSED_WORDS="招生:3",
        FOCUSED_TUNNEL=0,
        FOCUSED_SITES={"*": {"list": r"/l\d", "detail": r"/d\d"}},
    )

    assert (list(crawl.pages), site.paths) == ([site.url("/d1")], list(pages))


def test_a_wrong_rule_is_refused_with_its_file_line_and_key(web, job):
    site = web.serve({"/": on("home")})
    job.crawl(site.url(), topic=ARTICLES.replace('"date"', '"dat"'), ok=False)

    assert job.run.code != 0
    assert f"{job.topic}, line 3: sites.uni.test.fields.date.type: 'dat' is not known" in job.run.last_line
    assert not web.log
