"""A job in memory whose host turns it away, on a clock that the test moves, and one real crawl."""

import itertools
import random
import signal
import time
from dataclasses import replace

import pytest

from focused import urls
from focused.config.options import ScrapyOptions
from focused.frontier.health import Fault
from focused.job.bans import Ruling
from focused.job.job import Job
from focused.job.result import Result
from focused.records import Link, Page, Refusal, Reply
from focused.scope.limits import Scope
from focused.spidermiddlewares.priority import rank_links
from focused.spidermiddlewares.relevance import judge_page
from tests.support.memory_job import SITE, MemoryJob
from tests.support.pages import on, page, prose
from tests.support.web import in_turn

INCIDENTS = itertools.count(10**9, 7919)


def article(name, links=()):
    return Page(
        "",
        title=f"招生录取公告{name}",
        text=prose(name),
        links=tuple(Link(urls.resolve(to, SITE)) for to in links),
    )


def notice(text):
    return Page("", title="提示", text=text)


def moved(to, status=302):
    return Reply(status, ((b"Location", to.encode()),))


def articles(count=16):
    pages = {f"/info/{n}": article(n) for n in range(count)}
    return pages | {"/": article("home", pages)}


MAINTENANCE = notice("网站正在维护升级，请稍后再访问。")
REFUSALS = {
    "403": lambda path: Reply(403),
    "404": lambda path: Reply(404),
    "soft 404": lambda path: notice("您访问的页面不存在"),
    "notice": lambda path: MAINTENANCE,
    "long notice": lambda path: notice(prose("maintenance", on_topic=False)),
    "firewall": lambda path: notice(f"对 {SITE}{path} 的访问已被拦截。事件编号：{next(INCIDENTS):x}"),
    "challenge": lambda path: Page(""),
    "302": lambda path: MAINTENANCE if path.startswith("/wait") else moved(f"/wait?from={path}"),
    "301": lambda path: MAINTENANCE if path == "/wait" else moved("/wait", 301),
}
each_refusal = pytest.mark.parametrize("refusal", REFUSALS.values(), ids=REFUSALS)


class Crawl:
    def __init__(self, pages):
        self.pages, self.now, self.asked, self.items = pages, 0.0, [], []
        self.memory = MemoryJob("/", strategy="breadth-first")
        self.job, self.store = self.memory.job, self.memory.store
        self.job.frontier.clock = lambda: self.now

    def restart(self, recrawl=None):
        old, scrapy = self.job, ScrapyOptions(download_delay=0)
        plan = replace(old.plan, recrawl=recrawl)
        self.job = Job(old.folder, self.store, plan, old.model.topic, old.options, scrapy, Scope())
        self.job.frontier.clock, self.asked, self.items = lambda: self.now, [], []
        self.job.start()
        return self

    def run(self, refusal=None, when=lambda crawl: True, requests=None):
        """Each request takes a second. While `when` holds, `refusal` answers instead of the pages."""
        job, began = self.job, self.now
        while job.pending() and len(self.asked) != requests:
            assert self.now - began < 5000 and len(self.asked) < 2000, "the crawl does not end"
            self.now += 1
            if lease := job.lease():
                path = lease.url.removeprefix(SITE)
                answer = refusal(path) if refusal and when(self) else self.pages.get(path, Reply(404))
                self.asked.append(path)
                self._give(lease, answer(path) if callable(answer) else answer)
        if not job.pending():
            job.finish("finished")
        return self

    def _give(self, lease, answer):
        if isinstance(answer, Refusal):
            self.job.refuse(lease, answer)
            return
        if isinstance(answer, Reply) and answer.status >= 429:
            self.job.fail(lease, Fault.of_status(answer.status, None), answer)
            return
        is_page = isinstance(answer, Page)
        result = (
            Result(lease, Reply(200), replace(answer, url=lease.url)) if is_page else Result(lease, answer)
        )
        judge_page(self.job, result)
        rank_links(self.job, result)
        self.items += [stored.page.url.removeprefix(SITE) for stored in self.job.record(result)]

    @property
    def kept(self):
        return {each.page.url.removeprefix(SITE): each.page.text for each in self.store.pages.ranked()}


def texts(pages):
    return {path: each.text for path, each in pages.items() if isinstance(each, Page)}


def host_of(crawl):
    return crawl.job.frontier.hosts["www.uni.test"]


def between(first, last):
    return lambda crawl: first <= len(crawl.asked) < last


@each_refusal
@pytest.mark.parametrize("lasting", [10, 13])
def test_a_ban_costs_no_link_whenever_it_ends(refusal, lasting):
    crawl = Crawl(articles()).run(refusal, between(8, 8 + lasting))
    assert crawl.kept == texts(crawl.pages) and sorted(crawl.items) == sorted(crawl.pages)


@pytest.mark.parametrize("name", ["403", "404", "firewall"])
def test_a_ban_that_ends_just_before_its_probe_costs_no_link(name):
    crawl = Crawl(articles()).run(REFUSALS[name], between(8, 11 if name == "403" else 13))
    assert crawl.kept == texts(crawl.pages) and not crawl.job.bans.met


@each_refusal
def test_a_ban_that_does_not_end_is_probed_rarely_and_leaves_the_links_queued(refusal):
    crawl = Crawl(articles()).run(refusal, between(8, 10**6))
    assert crawl.job.frontier.hosts["www.uni.test"].aside and len(crawl.asked) < 40
    assert crawl.job.bans.current == {"www.uni.test"}
    assert crawl.restart().run().kept == texts(crawl.pages) and not crawl.job.bans.current


@pytest.mark.parametrize("name", ["notice", "long notice", "firewall", "challenge", "302", "301"])
def test_a_ban_of_three_links_costs_none(name):
    crawl = Crawl(articles()).run(REFUSALS[name], between(8, {"302": 14, "301": 12}.get(name, 11)))
    assert crawl.kept == texts(crawl.pages)


@each_refusal
@pytest.mark.parametrize("killed_at", range(9, 15))
def test_a_kill_at_any_moment_of_a_ban_costs_no_link(refusal, killed_at):
    crawl = Crawl(articles(14)).run(refusal, between(8, 99), requests=killed_at)
    assert crawl.restart().run(refusal, between(0, 12)).kept == texts(crawl.pages)


@pytest.mark.parametrize("name", ["403", "404", "firewall"])
def test_a_ban_that_ends_between_a_kill_and_the_restart_costs_no_link(name):
    crawl = Crawl(articles()).run(REFUSALS[name], between(8, 99), requests=10)
    assert crawl.restart().run().kept == texts(crawl.pages)


@pytest.mark.parametrize("answer", [Refusal("robots", ""), Reply(404)], ids=["forbidden", "dead"])
@pytest.mark.parametrize("path", [f"/info/{n}" for n in range(7, 12)])
def test_one_link_that_never_works_costs_no_other_link_of_a_ban_that_a_kill_cut(path, answer):
    crawl = Crawl(articles() | {path: answer}).run(REFUSALS["404"], between(8, 99), requests=13)
    assert crawl.restart().run().kept == texts(crawl.pages)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("name", ["403", "notice"])
def test_kills_amid_a_rate_limit_cost_no_link(name, seed):
    """A run's first request is refused too, as one that follows robots.txt would be."""
    chance, served = random.Random(seed), [-10]

    def is_too_soon(crawl):
        if len(crawl.kept) > 4 and (not crawl.asked or crawl.now - served[-1] < 1.5):
            return True
        served.append(crawl.now)
        return False

    crawl = Crawl(articles(40))
    for _ in range(6):
        crawl.run(REFUSALS[name], is_too_soon, requests=chance.randint(2, 6)).restart()
    assert crawl.run(REFUSALS[name], is_too_soon).kept == texts(crawl.pages)


def test_refusals_count_across_a_restart_and_the_first_retest_after_it_may_fail():
    crawl = Crawl(articles()).run(REFUSALS["403"], lambda crawl: len(crawl.asked) in (3, 5), requests=7)
    crawl.restart().run(REFUSALS["403"], lambda crawl: len(crawl.asked) in (1, 3))
    assert crawl.asked[3] == "/info/4" and crawl.kept == texts(crawl.pages)


def test_a_page_that_was_closed_and_has_opened_is_left_alone_by_a_later_ban():
    crawl = Crawl(articles(30) | {"/info/1": Reply(403)}).run()
    crawl.pages = articles(30)
    assert crawl.restart("all").run().items == ["/info/1"]
    assert not crawl.restart("all").run(REFUSALS["403"], between(8, 20)).items


@each_refusal
@pytest.mark.parametrize("window", [(0, 10**6), (4, 6), (9, 20)], ids=str)
def test_a_recrawl_that_meets_maintenance_changes_no_page(refusal, window):
    crawl = Crawl(articles(10)).run()
    kept = list(crawl.store.pages.ranked())
    crawl.restart("all").run(refusal, between(*window))
    assert not crawl.items and list(crawl.store.pages.ranked()) == kept
    crawl.restart("all").run()
    assert not crawl.items and list(crawl.store.pages.ranked()) == kept


@each_refusal
def test_a_closed_section_is_no_ban_and_costs_few_probes(refusal):
    closed = [f"/staff/{n}" for n in range(50)]
    pages = articles(5) | dict.fromkeys(
        [*closed, "/wait", *(f"/wait?from={each}" for each in closed)], refusal
    )
    pages["/"] = article("home", [*articles(5), *closed])
    crawl = Crawl(pages).run()
    assert not crawl.job.bans.met and crawl.kept == texts(pages)
    assert len(crawl.asked) - len(set(crawl.asked)) <= 10


def test_a_ban_that_spares_a_cached_home_page_costs_no_link():
    pages = articles()
    crawl = Crawl(pages).run(lambda path: pages["/"] if path == "/" else Reply(403), between(8, 17))
    assert crawl.kept == texts(pages)


@pytest.mark.parametrize("name", ["403", "notice", "firewall"])
@pytest.mark.parametrize("seconds_apart", [1.5, 3])
def test_a_rate_limit_that_is_no_429_lengthens_the_delay_and_costs_no_link(name, seconds_apart):
    served = [-10]

    def is_too_soon(crawl):
        if crawl.now - served[-1] < seconds_apart:
            return True
        served.append(crawl.now)
        return False

    crawl = Crawl(articles(80)).run(REFUSALS[name], is_too_soon)
    assert crawl.kept == texts(crawl.pages) and sorted(crawl.items) == sorted(crawl.pages)
    assert len(crawl.asked) < 1.5 * len(crawl.pages)


@pytest.mark.parametrize("name", ["403", "notice"])
def test_closed_pages_among_open_ones_cost_few_probes_and_no_delay(name):
    pages = articles(90) | {f"/info/{n}": REFUSALS[name] for n in range(0, 90, 3)}
    crawl = Crawl(pages).run()
    assert crawl.kept == texts(pages) and not host_of(crawl).throttle
    assert len(crawl.asked) - len(set(crawl.asked)) <= 4


@pytest.mark.parametrize("name", ["403", "notice"])
def test_a_lone_refusal_like_that_of_a_past_ban_costs_no_link_even_after_a_restart(name):
    crawl = Crawl(articles(24)).run(REFUSALS[name], between(8, 14), requests=20)
    assert crawl.restart().run(REFUSALS[name], between(3, 4)).kept == texts(crawl.pages)


def test_closed_pages_after_a_ban_of_their_kind_do_not_lengthen_the_delay():
    pages = articles(60) | {f"/info/{n}": Reply(403) for n in range(24, 60, 3)}
    crawl = Crawl(pages).run(REFUSALS["403"], between(8, 14))
    assert crawl.kept == texts(pages) and not host_of(crawl).throttle
    assert len(crawl.asked) < 1.6 * len(pages)


def test_the_last_link_of_a_much_slowed_host_waits_a_minute_at_most_for_each_look():
    crawl = Crawl(articles(30) | {"/info/29": Reply(403)}).run(REFUSALS["403"], between(8, 14), requests=36)
    host_of(crawl).throttle, began, asked = 60.0, crawl.now, len(crawl.asked)
    assert crawl.run().asked.count("/info/29") == 4
    assert crawl.now - began < 62 * (len(crawl.asked) - asked)


def test_each_ban_doubles_the_delay_and_a_restart_keeps_it():
    crawl = Crawl(articles(30))
    host_of(crawl).delay = 1
    crawl.run(REFUSALS["403"], between(8, 14), requests=20)
    assert 1.9 < host_of(crawl).throttle < 2
    crawl.run(REFUSALS["403"], between(20, 26), requests=30)
    assert 3.7 < host_of(crawl).throttle < 4 and host_of(crawl.restart()).throttle > 3.7


def test_the_delay_that_a_429_added_outlasts_a_kill_and_a_stop_but_not_a_day(monkeypatch):
    crawl = Crawl(articles(30)).run(lambda path: Reply(429), between(3, 4), requests=4)
    added = host_of(crawl).throttle
    assert host_of(crawl.restart()).throttle == added > 0
    recovered = host_of(crawl.run()).throttle
    assert 0 < host_of(crawl.restart()).throttle == recovered < added
    tomorrow = time.time() + 86400
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert not host_of(crawl.restart()).throttle


@pytest.mark.parametrize("name", ["403", "404", "notice", "long notice", "firewall", "challenge"])
def test_a_ban_by_a_shared_firewall_costs_no_host_that_was_first_met_during_it(name):
    college = "http://college.uni.test"
    pages = articles() | {f"{college}/": article("college", [f"{college}/1"]), f"{college}/1": article("its")}
    pages["/"] = article("home", [*list(pages)[:8], f"{college}/", *list(pages)[8:16]])
    crawl = Crawl(pages).run(REFUSALS[name], between(8, 20))
    assert crawl.asked.count(f"{college}/") == 2 and crawl.kept == texts(pages)


@pytest.mark.parametrize("lasting", [5, 12, 10**6])
def test_a_notice_on_the_topic_leaves_the_corpus_once_the_ban_is_noticed(lasting):
    closed = Page(
        "", title="招生录取系统维护", text="招生录取查询系统正在维护，招生咨询和录取结果请稍后再查。"
    )
    crawl = Crawl(articles()).run(lambda path: closed, between(8, 8 + lasting))
    assert crawl.items[8] == "/info/7" and crawl.kept.items() <= texts(crawl.pages).items()
    assert crawl.restart().run().kept == texts(crawl.pages)


@pytest.mark.parametrize("window", [(0, 10**6), (3, 5), (3, 14)], ids=str)
def test_a_long_notice_under_the_title_that_every_page_has_replaces_one_page_at_most(window):
    pages = {path: replace(each, title="招生网") for path, each in articles(10).items()}
    crawl, closed = Crawl(pages).run(), Page("", title="招生网", text=prose("closed", on_topic=False))
    crawl.restart("all").run(lambda path: closed, between(*window))
    assert len(texts(pages).items() - crawl.kept.items()) <= (window != (3, 14))
    assert crawl.restart("all").run().kept == texts(pages)


def test_a_healthy_host_is_believed_when_pages_go_move_and_are_rewritten():
    crawl = Crawl(articles(26)).run()
    crawl.pages |= {f"/info/{n}": Reply(404) for n in range(20)} | {"/info/20": article("rewritten")}
    crawl.pages |= {"/info/21": moved("/new", 301), "/new": article("moved")}
    crawl.pages["/info/22"] = replace(article(22), text="招生录取公告已经撤回，报考事宜另行通知。")
    crawl.restart("all").run()
    assert crawl.kept == texts(crawl.pages) and sorted(crawl.items) == ["/info/20", "/info/22", "/new"]
    assert not crawl.job.bans.current


@pytest.mark.parametrize("name", ["404", "soft 404", "301"])
@pytest.mark.parametrize("seed", range(8))
def test_a_server_that_now_and_then_loses_its_pages_erases_only_those_that_have_gone(name, seed):
    crawl, chance = Crawl(articles(40)).run(), random.Random(seed)
    del crawl.pages["/info/0"]
    crawl.restart("all").run(REFUSALS[name], lambda crawl: chance.random() < 0.2)
    assert crawl.kept.items() >= texts(crawl.pages).items() and not host_of(crawl).throttle
    assert crawl.restart("all").run().kept == texts(crawl.pages)


@pytest.mark.parametrize("name", ["403", "notice", "firewall"])
@pytest.mark.parametrize("lasting", [2, 8])
def test_a_ban_that_meets_the_last_two_links_is_waited_out(name, lasting):
    pages = articles(10) | {"/private": Refusal("robots", "")}
    pages["/"] = article("home", list(pages))
    crawl = Crawl(pages).run(
        lambda path: pages[path] if path == "/private" else REFUSALS[name](path), between(9, 9 + lasting)
    )
    assert crawl.kept == texts(crawl.pages)


@pytest.mark.parametrize("lasting", [1, 5])
def test_a_recrawl_for_news_that_is_refused_at_its_only_page_waits_for_it(lasting):
    crawl = Crawl(articles(5)).run()
    crawl.pages = articles(6)
    assert "/info/5" in crawl.restart("new").run(REFUSALS["403"], between(0, lasting)).items


def test_the_same_command_tries_again_a_seed_that_was_refused():
    crawl = Crawl(articles(5)).run(REFUSALS["403"])
    assert crawl.asked == ["/"] and crawl.restart().run().kept == texts(crawl.pages)


@pytest.mark.parametrize("is_closed", [False, True])
def test_a_lists_next_page_is_asked_for_twice(is_closed):
    pages = articles(5) | {"/2": Reply(403) if is_closed else article("second")}
    pages["/"] = replace(pages["/"], links=(Link(f"{SITE}/2", "下一页"), *pages["/"].links))
    crawl = Crawl(pages).run(REFUSALS["403"], between(1, 2))
    assert crawl.asked.count("/2") == 2 and crawl.kept == texts(pages)


def test_links_that_robots_txt_forbids_do_not_shorten_a_back_off():
    forbidden = {f"/private/{n}": Refusal("robots", "") for n in range(9)}
    pages = articles() | forbidden
    pages["/"] = article("home", list(pages))
    crawl = Crawl(pages).run(lambda path: forbidden.get(path, Reply(503)), between(5, 99), requests=22)
    assert set(crawl.asked) & forbidden.keys()
    assert host_of(crawl).failures == len([path for path in crawl.asked[5:] if path not in forbidden])


def test_a_page_whose_pictures_were_read_can_show_that_a_section_is_only_closed():
    closed = [f"/staff/{n}" for n in range(6)]
    read = replace(article("home", closed), scanned=True, ocr="digest")
    pages = dict.fromkeys(closed, Reply(403)) | {"/": in_turn(read, replace(read, text="", ocr=""))}
    crawl = Crawl(pages).run()
    assert crawl.asked.count("/") > 1 and not crawl.job.bans.met


def test_an_edit_needs_no_second_look():
    crawl = Crawl(articles(5)).run()
    crawl.pages["/info/1"] = replace(article(1), text=prose(1) + "名额增加十个。")
    crawl.restart("all").run()
    assert crawl.items == ["/info/1"] and len(crawl.asked) == 6


@pytest.mark.parametrize("address", ["/new{}", "/view?id={}"])
def test_a_site_that_has_moved_every_page_is_followed(address):
    crawl = Crawl(articles(10)).run()
    new = {address.format(n): article(n) for n in range(10)} | {"/home": article("home")}
    crawl.pages = new | {f"/info/{n}": moved(address.format(n), 301) for n in range(10)}
    crawl.pages["/"] = moved("/home", 301)
    assert crawl.restart("all").run().kept == texts(new)


def test_one_text_in_place_of_a_section_replaces_none_of_its_pages():
    crawl = Crawl(articles(10)).run()
    before = crawl.kept
    crawl.pages |= {f"/info/{n}": MAINTENANCE for n in range(4)}
    assert crawl.restart("all").run().kept == before and not crawl.job.bans.met
    assert crawl.memory.fate("/info/1") == ("done", "placeholder")


def test_the_only_page_of_a_host_goes_when_two_visits_agree():
    crawl = Crawl({"/": article("home")}).run()
    crawl.pages = {}
    assert crawl.restart("all").run().kept
    assert not crawl.restart("all").run().kept


def test_a_recrawl_tries_again_the_last_link_of_a_run_if_it_was_refused():
    crawl = Crawl(articles(10)).run(REFUSALS["403"], between(10, 99))
    assert len(crawl.kept) == 10 and crawl.restart("new").run().kept == texts(crawl.pages)


@pytest.mark.parametrize("name", ["403", "404", "firewall", "challenge", "302"])
def test_the_first_recrawl_of_an_older_job_gets_back_what_a_ban_cost_it(name):
    crawl = Crawl(articles(10))
    crawl.job.bans.screen = lambda result: Ruling()
    assert len(crawl.run(REFUSALS[name], between(5, 99)).kept) == 5
    crawl.store.notes.drop("may have lost links")
    assert crawl.restart().run().restart("new").run().kept == texts(crawl.pages)
    assert crawl.restart("new").run().asked == ["/"]


def test_a_real_crawl_outlasts_a_ban_and_a_kill_and_tells_the_user(web, job):
    pages = {f"/{n}": on(n) for n in range(20)}
    pages["/"], log = on("/", list(pages)), job.path / "logs" / "job.log"
    site = web.serve(
        lambda hit: pages.get(hit.path) if len(site.hits) < 6 else page("拦截", f"编号{hit.start}")
    )
    job.crawl(site.url(), until=lambda: log.exists() and "has banned" in log.read_text(), stop=signal.SIGKILL)
    web.log.clear()
    pages |= {f"/{n}": on(n, ["/private"]) for n in range(20)}
    pages["/robots.txt"] = "User-agent: *\nDisallow: /private"
    site.pages = lambda hit: pages.get(hit.path) if len(site.hits) > 2 else page("拦截", f"编号{hit.start}")
    job.crawl(LOGSTATS_INTERVAL=0.1)
    assert "Turned away by: www.uni.test (the page '拦截' at every address)" in job.run.output
    assert "pages/s  turned away by www.uni.test" in job.run.output
    assert {item["title"][:2] for item in job.items} == {"招生"}
    assert job.fates() == dict.fromkeys(pages.keys() - {"/robots.txt"}, ("done", "kept")) | {
        "/private": ("refused", "robots")
    }
