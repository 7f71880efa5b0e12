"""The main job, end to end."""

import json
import signal
from collections import Counter

from tests.support.crawl import ONE_BY_ONE
from tests.support.documents import pdf
from tests.support.pages import off, on, page, prose
from tests.support.process import scrapy, setting_flags
from tests.support.web import Reply, redirect


def test_the_topic_is_kept_and_every_other_address_has_its_reason(web, job):
    links = [
        ("/a", "招生通知"),
        "/b",
        "/copy",
        "/missing",
        "/soft",
        "/private",
        "/moved",
        "http://other.test/out",
        "/en",
        "/f",
    ]
    site = web.serve(
        {
            "/robots.txt": "User-agent: *\nDisallow: /private",
            "/": off("/", links),
            "/a": on("a"),
            "/b": off("b"),
            "/copy": Reply(on("a"), delay=0.5),
            "/soft": page("招生网", "您访问的页面不存在"),
            "/moved": redirect("/c"),
            "/c": on("c"),
            "/en": page("Admissions", "Applications are now open to all qualified students. " * 8, ["/zh"]),
            "/zh": on("zh"),
            "/f": Reply(
                pdf(prose("f")),
                headers={"Content-Disposition": "attachment; filename=简章.pdf".encode("gbk")},
            ),
        }
    )
    job.crawl(site.url(), FOCUSED_LANGUAGES="zh")
    assert job.fates() == {
        **dict.fromkeys(["/a", "/c", "/zh", "/f"], ("done", "kept")),
        **dict.fromkeys(["/", "/b"], ("done", "off-topic")),
        "/copy": ("done", "duplicate"),
        "/missing": ("done", "status"),
        "/soft": ("done", "not-found"),
        "/moved": ("done", "redirect"),
        "/en": ("done", "language"),
        "/private": ("refused", "robots"),
        "/out": ("refused", "domain"),
    }
    item = job.kept["/a"]
    assert (item["title"], item["depth"], item["referrer"], item["anchor"]) == (
        "招生录取公告a",
        1,
        site.url(),
        "招生通知",
    )
    assert prose("a") in item["text"] and item["language"] == "zh"
    assert (job.kept["/c"]["depth"], job.kept["/c"]["referrer"]) == (1, site.url())
    assert (job.kept["/f"]["filename"], job.kept["/f"]["content_type"]) == ("简章.pdf", "application/pdf")
    assert max(Counter(site.paths).values()) == 1
    assert sorted(job.export(), key=str) == sorted(job.items, key=str)
    assert "Fetched 11, kept 4" in job.run.output and "1 forbidden by robots.txt" in job.run.output


def test_the_tunnel_ends_where_told_and_opens_when_it_is_lengthened(web, job):
    entry = '<meta http-equiv="refresh" content="0; url=/2">'
    site = web.serve(
        {"/": off("/", ["/1"]), "/1": off(1, ["/e"]), "/e": entry, "/2": off(2, ["/3"]), "/3": on(3)}
    )
    job.crawl(site.url(), FOCUSED_TUNNEL=1)
    assert site.paths == ["/", "/1", "/e", "/2"] and job.fates()["/3"] == ("held", "tunnel")
    assert "Nothing was kept" in job.run.output and "Raise FOCUSED_TUNNEL" in job.run.output, job.run.output[
        -900:
    ]
    assert list(job.crawl(FOCUSED_TUNNEL=2).kept) == ["/3"]


def test_a_list_off_the_topic_is_read_to_its_end_while_its_articles_are_on_it(web, job):
    pages = {f"/list{n}": off(f"l{n}", [(f"/list{n + 1}", "招生 下一页"), f"/{n}"]) for n in range(12)}
    site = web.serve(pages | {f"/{n}": on(n) for n in range(12)} | {"/": off("/", ["/list0"])})
    job.crawl(site.url(), arguments=["strategy=best-first"], FOCUSED_TUNNEL=1, **ONE_BY_ONE)
    assert len(job.items) == 12


def test_a_shorter_path_found_late_lets_in_what_was_too_deep(web, job):
    site = web.serve(
        {
            "/": on("/", [("/1", "招生录取"), ("/late", "培训")]),
            "/1": on(1, [("/2", "招生录取")]),
            "/2": on(2, [("/3", "招生录取")]),
            "/3": on(3, ["/4"]),
            "/late": on("late", ["/3"]),
            "/4": on(4, ["/5"]),
        }
    )
    job.crawl(site.url(), arguments=["strategy=best-first"], DEPTH_LIMIT=3, **ONE_BY_ONE)
    assert site.paths == ["/", "/1", "/2", "/3", "/late", "/4"]
    assert job.fates()["/5"] == ("refused", "depth")


def test_a_shorter_path_counts_a_link_to_what_was_first_found_by_a_redirect(web, job):
    pages = {"/": on("/", ["/1"]), "/1": on(1, ["/r", "/p"]), "/r": redirect("/t"), "/t": on("t", ["/u"])}
    site = web.serve(pages | {"/p": on("p", ["/t"]), "/u": on("u")})
    job.crawl(site.url(), arguments=["strategy=breadth-first"], DEPTH_LIMIT=2, **ONE_BY_ONE)
    job.crawl(site.url(), site.url("/p"), DEPTH_LIMIT=1)
    assert {item["url"]: item["depth"] for item in job.export()}[site.url("/t")] == 1
    assert "/u" not in site.paths


def test_a_new_seed_is_fetched_though_it_was_refused_as_a_link(web, job):
    site = web.serve({"/": off("/", ["/other/"]), "/other/": off("o", ["/info/1"]), "/info/1": on(1)})
    assert job.crawl(site.url(), FOCUSED_ALLOW="/info/").fates()["/other/"] == ("refused", "pattern")
    assert list(job.crawl(site.url(), site.url("/other/"), FOCUSED_ALLOW="/info/").kept) == ["/info/1"]


def test_calendars_and_unknown_session_ids_do_not_eat_the_crawl(web, job):
    def answer(hit):
        path, _, number = hit.path.partition("?n=")
        if path == "/calendar":
            return page("招生日历", f"{number}月没有招生安排", [(f"/calendar?n={int(number) + 1}", "下月")])
        if path == "/about":
            return on("about", [f"/about?n={len(web.log)}{end}" for end in "ab"])
        return on("/", ["/calendar?n=1", "/about?n=1"]) if path == "/" else None

    site = web.serve(answer)
    job.crawl(site.url())
    counts = Counter(path.partition("?")[0] for path in site.paths)
    assert 12 < counts["/calendar"] <= 30 and counts["/about"] <= 12
    assert "in a trap" in job.run.output


def test_a_redirect_that_only_sets_a_cookie_is_followed_and_a_loop_is_not(web, job):
    def guarded(hit):
        return (
            on("in")
            if "cookie" in hit.headers
            else Reply(status=302, headers={"Location": "/in", "Set-Cookie": "a=1"})
        )

    site = web.serve(
        {
            "/": off("/", ["/in", "/loop"]),
            "/in": guarded,
            "/loop": redirect("/back"),
            "/back": redirect("/loop"),
        }
    )
    assert list(job.crawl(site.url()).kept) == ["/in"]
    assert site.paths.count("/loop") <= 2
    assert "publicsuffix.org" not in job.run.output


def test_kills_lose_nothing_and_repeat_only_what_was_in_flight(web, job):
    site = web.serve(
        {f"/{n}": on(n, [f"/{child}" for child in range(n * 3 + 1, min(n * 3 + 4, 150))]) for n in range(150)}
    )
    job.seeds.write_text(site.url("/0"))
    for count, stop in ((20, signal.SIGKILL), (60, signal.SIGTERM), (100, signal.SIGKILL)):
        job.crawl(until=lambda count=count: len(site.hits) >= count, stop=stop)
    assert sorted(item["url"] for item in job.crawl().export()) == sorted(
        site.url(f"/{n}") for n in range(150)
    )
    assert len(site.hits) <= 150 + 2 * 2


def test_without_a_job_folder_the_same_command_resumes_until_the_job_is_finished(web, job):
    site = web.serve({f"/{n}": on(n, [f"/{n + 1}"] * (n < 5)) for n in range(6)})
    settings = {"JOBDIR": None, "FOCUSED_JOBS": job.root / "jobs"}
    job.crawl(site.url("/0"), CLOSESPIDER_PAGECOUNT=2, **settings)
    job.crawl(**settings)
    assert len(site.hits) == 6 and len(list((job.root / "jobs").iterdir())) == 1
    assert len(job.crawl(**settings).items) == 6 and len(list((job.root / "jobs").iterdir())) == 2


def test_without_a_job_folder_the_same_command_resumes_a_job_with_a_host_set_aside(web, job):
    lost = web.serve({"/lost": on(1)}, "lost.uni.test")
    site = web.serve({"/": on("/", [lost.url("/lost")])})
    settings = {"JOBDIR": None, "FOCUSED_JOBS": job.root / "jobs"}
    job.crawl(site.url(), FOCUSED_HOSTS={"www.uni.test": "127.0.0.1"}, **settings)
    assert list(job.crawl(**settings).kept) == ["/lost"]


def test_a_new_topic_re_scores_the_queue_and_says_so(web, job):
    links = [(f"/zs{n}", "招生通知") for n in range(5)] + [("/library", "图书馆")]
    site = web.serve({"/": off("/", links)} | {path: off(path) for path, _ in links})
    job.crawl(site.url(), FOCUSED_MAX_PAGES=1)
    job.crawl(topic='[words]\n"图书馆" = 3', FOCUSED_MAX_PAGES=2)
    assert site.paths == ["/", "/library"]
    assert "The topic changed, so the queue of 6 links was re-scored." in job.run.output


def test_the_topic_may_come_from_the_seeds_or_from_sample_addresses(web, job):
    football = "球队在昨晚的联赛中击败对手，前锋打进两球，教练称赞门将的表现。"
    site = web.serve({"/": on("/", ["/a", "/b"]), "/a": on("a"), "/b": page("足球联赛", football * 4)})
    job.topic.unlink()
    assert set(job.crawl(site.url()).kept) == {"/", "/a"}

    elsewhere = web.serve(
        {"/s": redirect("/t"), "/t": page("联赛战报", football * 3)}, "samples.test", "127.0.0.2"
    )
    job.crawl(topic=f'[samples]\nrelevant = ["{elsewhere.url("/s")}"]', JOBDIR=job.root / "second")
    assert set(job.kept) == {"/b", "/t"} and elsewhere.paths == ["/s", "/t"]
    job.crawl(
        topic=f'[samples]\nrelevant = ["{elsewhere.url("/none")}"]', JOBDIR=job.root / "third", ok=False
    )
    assert job.run.code == 1 and "/none: the sample cannot be fetched: HTTP 404" in job.run.last_line


def test_sample_addresses_lead_to_their_siblings_before_the_seeds_links(web, job):
    staff = {f"/staff/{n}.htm": on(n, [("/staff/", "返回")]) for n in range(8)}
    dull = {f"/news/{n}.htm": off(n) for n in range(40)}
    site = web.serve(staff | dull | {"/staff/": off("list", list(staff)), "/": off("/", list(dull))})
    samples = [site.url(f"/staff/{n}.htm") for n in range(3)]
    job.crawl(site.url(), topic=f"[samples]\nrelevant = {samples!r}", FOCUSED_MAX_PAGES=16, **ONE_BY_ONE)
    assert set(site.paths[:10]) == {*staff, "/", "/staff/"} and len(site.paths) == len(set(site.paths))
    assert set(job.kept) >= set(list(staff)[:3])


def test_a_sample_that_a_stated_limit_refuses_is_not_kept(web, job):
    site = web.serve({"/": on("/"), "/sample": on("s")})
    job.crawl(site.url(), topic=f"[samples]\nrelevant = ['{site.url('/sample')}']", FOCUSED_DENY="sample")
    assert set(job.kept) == {"/"}


def test_media_are_judged_by_their_words_and_never_downloaded(web, job):
    figures = '<p><img src="/a.jpg" alt="招生咨询会录取现场" width=600></p>'
    figures += '<p><img src="/b.jpg" alt="食堂新菜" width=600></p>'
    site = web.serve({"/": off("/", extra=figures)})
    job.crawl(site.url(), FOCUSED_MEDIA="image")
    assert {path: item["content_type"] for path, item in job.kept.items() if path != "/"} == {
        "/a.jpg": "image/jpeg"
    }
    assert site.paths == ["/"] and job.kept["/a.jpg"]["referrer"] == site.url()


def test_a_user_adds_a_format_with_one_class_and_one_setting(web, job):
    (job.root / "notes.py").write_text(
        "from focused.extract import Extractor\n"
        "from focused.records import Page\n"
        "class Notes(Extractor):\n"
        "    heavy = True\n"
        "    def accepts(self, body): return body.data.startswith(b'NOTE')\n"
        "    def extract(self, body):\n"
        "        assert body.data[4:], 'an extractor with a fault'\n"
        "        return Page(body.url, 'text/x-note', text=body.data[4:].decode('utf-16'))\n"
    )
    site = web.serve(
        {"/": off("/", ["/n", "/bad"]), "/n": Reply(b"NOTE" + prose(1).encode("utf-16")), "/bad": "NOTE"}
    )
    job.crawl(site.url(), FOCUSED_EXTRACTORS="notes.Notes", import_from=job.root)
    assert (job.kept["/n"]["text"], job.kept["/n"]["content_type"]) == (prose(1), "text/x-note")
    assert job.fates()["/bad"] == ("done", "unreadable")


def test_a_fault_in_somebodys_middleware_costs_one_page_and_not_the_crawl(web, job):
    (job.root / "faulty.py").write_text(
        "class Faulty:\n"
        "    async def process_spider_output(self, response, result):\n"
        "        async for output in result:\n"
        "            assert not response.url.endswith('/raises')\n"
        "            if not response.url.endswith('/swallows'):\n"
        "                yield output\n"
    )
    site = web.serve(
        {"/": off("/", ["/raises", "/swallows", "/a"])}
        | {f"/{name}": on(name) for name in ("raises", "swallows", "a")}
    )
    job.crawl(site.url(), SPIDER_MIDDLEWARES={"faulty.Faulty": 600}, import_from=job.root, ok=None)
    assert job.run.code == 0 and list(job.kept) == ["/a"]
    assert (job.fates()["/raises"], job.fates()["/swallows"]) == (("failed", "error"), ("done", "middleware"))


def test_a_request_that_a_signal_handler_drops_is_refused(web, job):
    (job.root / "hook.py").write_text(
        "from scrapy import exceptions, signals\n"
        "class Hook:\n"
        "    @classmethod\n"
        "    def from_crawler(cls, crawler):\n"
        "        crawler.signals.connect(drop, signals.request_scheduled)\n"
        "        return cls()\n"
        "def drop(request):\n"
        "    if request.url.endswith('/a'): raise exceptions.IgnoreRequest\n"
    )
    site = web.serve({"/": off("/", ["/a"]), "/a": on("a")})
    settings = {"EXTENSIONS": {"hook.Hook": 1}, "DOWNLOAD_DELAY": 1.5, "ROBOTSTXT_OBEY": False}
    job.crawl(site.url(), import_from=job.root, CLOSESPIDER_TIMEOUT=30, **settings)
    assert job.folder.state()["reason"] == "finished"


def test_the_job_folder_records_its_inputs_without_secrets(web, job):
    site = web.serve({"/": on("/")})
    flags = setting_flags({"JOBDIR": job.path, "FOCUSED_HOSTS": web.hosts, "FTP_PASSWORD": "hunter2"})
    assert scrapy("crawl", "topic", "-a", f"seeds={site.url()}", "-a", "words=招生", *flags).code == 0
    config = json.loads((job.path / "config.json").read_text(encoding="utf-8"))
    assert config["arguments"]["words"] == "招生" and config["settings"]["DOWNLOAD_DELAY"] == 1
    assert (job.path / "seeds.txt").read_text() == site.url() + "\n" and job.folder.state()[
        "state"
    ] == "finished"
    assert not [path for path in job.path.rglob("*") if path.is_file() and b"hunter2" in path.read_bytes()]
