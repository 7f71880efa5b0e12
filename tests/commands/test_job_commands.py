"""export, explain, learn and rescore."""

import csv
import json
import xml.etree.ElementTree as ElementTree

import pytest

from focused.topic import load_spec
from tests.support.crawl import CrawlJob
from tests.support.pages import off, on, page, prose
from tests.support.process import scrapy, setting_flags
from tests.support.web import Web

HOSTILE = "=HYPERLINK(1) 招生录取 \x1b[2J"


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    web = Web()
    articles = {f"/on{n}": on(n) for n in range(4)} | {f"/off{n}": off(n) for n in range(4)}
    site = web.serve(articles | {"/hostile": page(HOSTILE, prose("h"))})
    site.pages["/"] = off("/", [("/list", "招生信息"), "http://other.test/out"])
    site.pages["/list"] = off(
        "list", [*((path, "招生") for path in [*articles, "/hostile"]), ("/later", "培训")]
    )
    job = CrawlJob(tmp_path_factory.mktemp("crawled"), web)
    yield job.crawl(site.url(), arguments=["strategy=best-first"], FOCUSED_MAX_PAGES=11), site
    web.close()


def test_export_writes_each_format_with_the_best_page_first(crawled):
    job, _ = crawled
    for name in ("all.json", "all.csv", "all.xml"):
        assert job.command("export", "-O", job.root / name).code == 0
    items = json.loads((job.root / "all.json").read_text(encoding="utf-8"))
    relevances = [item["relevance"] for item in items]
    assert len(items) == len(job.items) >= 5 and relevances == sorted(relevances, reverse=True)
    assert len(ElementTree.parse(job.root / "all.xml").getroot()) == len(items)
    assert (job.root / "all.csv").read_bytes().startswith(b"\xef\xbb\xbfurl,")
    with (job.root / "all.csv").open(encoding="utf-8-sig", newline="") as file:
        titles = [row["title"] for row in csv.DictReader(file)]
    assert len(titles) == len(items) and any(title.startswith("'=HYPERLINK") for title in titles)


def test_explain_gives_the_verdict_the_rule_or_the_place_in_the_queue(crawled):
    job, site = crawled
    kept = job.command("explain", site.url("/hostile")).output
    assert "Kept." in kept and "招生 +" in kept and "\x1b" not in kept
    assert f"seed → {site.url()}" in kept and f"“招生信息” → {site.url('/list')}" in kept
    assert "Dropped: [off-topic] relevance 0.00 is below" in job.command("explain", site.url("/off1")).output
    assert "Refused: [domain] other.test is outside" in job.command("explain", "other.test/out").output
    queued = job.command("explain", site.url("/later")).output
    assert "Queued, at place 1" in queued and "Priority:" in queued
    unknown = job.command("explain", site.url("/never"))
    assert unknown.code == 1 and "no page that the job has read links to this address" in unknown.last_line


def test_explain_tries_a_topic_on_a_file_or_an_address(crawled):
    job, site = crawled
    (job.root / "saved.html").write_bytes(off("saved").encode("gbk"))
    assert "would be dropped" in scrapy("explain", "--topic", job.topic, job.root / "saved.html").output
    hosts = setting_flags({"FOCUSED_HOSTS": job.web.hosts, "DOWNLOAD_DELAY": 0})
    assert "would be kept" in scrapy("explain", "--words", "招生", site.url("/on1"), *hosts).output


def test_learn_writes_a_topic_file_from_samples_or_from_a_job(crawled):
    job, _ = crawled
    for name, make in (("yes", on), ("no", off)):
        (job.root / name).mkdir()
        for number in range(6):
            (job.root / name / f"{number}.html").write_text(make(number), encoding="utf-8")
    for source in ([job.root / "yes", "--against", job.root / "no"], [job.path]):
        assert scrapy("learn", *source, "-O", job.root / "learned.toml").code == 0
        words = "".join(list(load_spec(job.root / "learned.toml").words)[:6])
        assert "招生" in words and "图书馆" not in words


def test_rescore_applies_a_new_topic_without_fetching_and_can_be_undone(web, job):
    site = web.serve({"/": off("/", ["/a"]), "/a": on("a")})
    job.crawl(site.url())
    assert "1 newly kept, 1 newly dropped" in job.command("rescore", "--words", "校园生活").output
    assert [item["url"] for item in job.export()] == [site.url()]
    job.command("rescore")
    assert job.export() == job.items and len(site.hits) == 2


@pytest.mark.parametrize(
    "words",
    [["export", "nowhere"], ["explain", "nowhere", "a.test"], ["rescore", "nowhere"], ["learn", "nowhere"]],
)
def test_a_missing_job_is_one_line(words):
    run = scrapy(*words)
    assert run.code == 1 and run.output.startswith("error: nowhere") and run.output.count("\n") == 1


@pytest.mark.parametrize(
    "text", ['[words]\n"招生" = 3\n[sites."uni.test"]\ndelay = 5\n', "http://uni.test/\n"]
)
def test_learn_overwrites_nothing_but_guide_words(crawled, tmp_path, text):
    (tmp_path / "mine").write_text(text, encoding="utf-8")
    assert crawled[0].command("learn", "-O", tmp_path / "mine").code == 1
    assert (tmp_path / "mine").read_text(encoding="utf-8") == text


def test_learn_does_not_read_the_files_of_a_job_as_samples(crawled):
    job, _ = crawled
    for places in ([job.path.parent], [job.path, job.path]):
        run = scrapy("learn", *places)
        assert run.code == 1 and "give one job's folder by itself" in run.output


def test_learn_and_rescore_say_what_the_next_crawl_needs(web, job, tmp_path):
    topic, better = tmp_path / "mine.toml", tmp_path / "better.toml"
    topic.write_text('[words]\n"招生" = 3\n[settings]\nDEPTH_LIMIT = 3\n', encoding="utf-8")
    pages = {f"/{number}": on(number) for number in range(4)}
    job.crawl(web.serve({"/": off("/", list(pages))} | pages).url(), arguments=[f"topic={topic}"])
    assert f"It lacks the [settings] of {topic}" in job.command("learn", "-O", better).output
    run = job.command("rescore", "--topic", better, "-s", "FOCUSED_THRESHOLD=0.3")
    assert "Give the next crawl the same topic" in run.last_line
    assert f"The topic is that of the last crawl, {topic}." in job.command("rescore").output


def test_export_takes_an_ending_in_capitals_and_says_which_suits_excel(crawled, tmp_path):
    job, _ = crawled
    assert job.command("export", "-O", tmp_path / "ALL.CSV").code == 0
    assert (tmp_path / "ALL.CSV").read_bytes().startswith(b"\xef\xbb\xbfurl,")
    assert "for Excel, .csv" in job.command("export", "-O", tmp_path / "all.xlsx").last_line
