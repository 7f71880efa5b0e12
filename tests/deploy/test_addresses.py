"""Seeds and topics that are given inline or by address."""

import re
from functools import partial

import pytest
from scrapy.settings import Settings

from focused.config.plan import read_plan, read_spec
from focused.errors import InputError
from focused.network.inputs import fetch_input
from tests.support.pages import TOPIC, off, on
from tests.support.web import Reply, redirect

SEED = "http://www.uni.test/"


@pytest.fixture
def files(web):
    return web.serve(host="files.test")


@pytest.fixture
def plan(web, tmp_path):
    def read(settings=None, **arguments):
        given = Settings({"FOCUSED_HOSTS": web.hosts, "HTTPPROXY_ENABLED": False} | (settings or {}))
        return read_plan({"seeds": SEED} | arguments, str(tmp_path), partial(fetch_input, given))

    return read


def test_a_crawl_takes_its_seeds_and_its_topic_from_addresses(web, files, job):
    site = web.serve({"/": off("home", ["/a", "/b"]), "/a": on("a"), "/b": off("b")})
    files.pages |= {"/edu.txt": site.url(), "/edu.toml": TOPIC}
    arguments = [f"seeds=list:{files.url('/edu.txt')}", f"topic={files.url('/edu.toml')}"]
    job.crawl(arguments=arguments, FOCUSED_JOBS=job.root / "jobs")
    assert list(job.kept) == ["/a"] and files.paths == ["/edu.txt", "/edu.toml"]
    assert read_spec(job.folder.config()["topic_file"], None).words["招生"] == 3


def test_an_address_without_the_prefix_is_a_seed_and_is_not_fetched(files, plan):
    read = plan(seeds=f"{files.url('/edu.txt')},{SEED}", words="招生:3,录取")
    assert [seed.url for seed in read.seeds.seeds] == [files.url("/edu.txt"), SEED]
    assert read.spec.words == {"招生": 3, "录取": 1} and not files.paths


def test_a_list_may_be_in_gbk_and_moved_and_is_the_same_job_when_it_changes(files, plan):
    files.pages |= {"/edu.txt": redirect("/new"), "/new": Reply(f"{SEED} # 北京大学\n".encode("gbk"))}
    first = plan(seeds=f"list:{files.url('/edu.txt')}")
    files.pages["/new"] = f"{SEED}\nhttp://www.two.test/"
    second = plan(seeds=f"list:{files.url('/edu.txt')}")
    assert [len(each.seeds.seeds) for each in (first, second)] == [1, 2]
    assert first.inputs == second.inputs and first.name == "edu"


def test_a_list_is_fetched_through_the_crawls_proxy(web, plan):
    proxy = web.serve({"http://far.test/edu.txt": SEED}, "proxy.test")
    read = plan({"FOCUSED_PROXY": proxy.origin}, seeds="list:http://far.test/edu.txt")
    assert [seed.url for seed in read.seeds.seeds] == [SEED]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (None, "cannot be fetched: HTTP 404"),
        (Reply(status=0), "cannot be fetched: "),
        (
            redirect("http://other.test/edu.txt"),
            "cannot be fetched: it redirects to http://other.test/edu.txt",
        ),
        (redirect("/edu.txt"), "cannot be fetched: it redirects for ever"),
        (on(1), "this is a web page"),
        ("# none yet", "there are no seeds"),
    ],
    ids=["absent", "hangs-up", "other-host", "loop", "page", "empty"],
)
def test_a_list_that_cannot_be_used_names_its_address_and_the_cause(web, files, plan, reply, cause):
    web.serve(host="other.test")
    files.pages["/edu.txt"] = reply
    with pytest.raises(InputError, match=re.escape(f"{files.url('/edu.txt')}: {cause}")):
        plan(seeds=f"list:{files.url('/edu.txt')}")


def test_an_address_with_a_password_is_refused_and_not_repeated(files, plan):
    with pytest.raises(InputError, match="may not hold a password") as raised:
        plan(topic=files.url("/edu.toml").replace("://", "://me:hunter2@"))
    assert "hunter2" not in str(raised.value) and not files.paths


def test_a_fetched_topic_may_say_what_is_wanted(files, plan):
    files.pages["/edu.toml"] = TOPIC + (
        f'[samples]\nrelevant = ["{files.url("/yes")}"]\n[settings]\nFOCUSED_DOMAINS = ["edu.cn"]\n'
        '[sites."uni.test"]\nfields.headline = { css = "h1" }\n'
    )
    spec = plan(topic=files.url("/edu.toml")).spec
    assert (spec.relevant, spec.settings) == ((files.url("/yes"),), {"FOCUSED_DOMAINS": ["edu.cn"]})
    assert spec.sites == {"uni.test": {"fields": {"headline": {"css": "h1"}}}}


@pytest.mark.parametrize(
    ("table", "what"),
    [
        ('[samples]\nrelevant = ["README.md"]', "name samples other than addresses under"),
        ('[samples]\nirrelevant = "absent"', "name samples other than addresses under"),
        ('[samples]\nrelevant = ["http://other.test/"]', "name samples other than addresses under"),
        ('\n[categories]\ndirectory = "docs"', "have [categories]"),
        ('[settings]\nFOCUSED_EXTRACTORS = ["my.Class"]', "set FOCUSED_EXTRACTORS"),
        ('[settings]\nJOBDIR = "elsewhere"', "set JOBDIR"),
        ("[settings]\nROBOTSTXT_OBEY = false", "set ROBOTSTXT_OBEY"),
        ('[sites."uni.test"]\nlogin = { cookies = "cookies.txt" }', "set a site's login"),
        ('[sites."uni.test"]\nproxy = "proxy.test:3128"', "set a site's proxy"),
        ('[sites."uni.test"]\ndelay = 0', "set a site's delay"),
    ],
)
def test_a_fetched_topic_may_name_no_file_class_or_other_setting(files, plan, table, what):
    files.pages["/edu.toml"] = TOPIC + table
    with pytest.raises(InputError, match=re.escape(f"/edu.toml, line 6: a fetched topic may not {what}")):
        plan(topic=files.url("/edu.toml"))
