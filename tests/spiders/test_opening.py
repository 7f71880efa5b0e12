"""Bad input gets one clear line, and no request."""

import threading

import pytest

from tests.support.crawl import CrawlJob
from tests.support.pages import TOPIC, on
from tests.support.web import Reply


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"topic": TOPIC + '"推免" = \n'}, "seeds.toml, line 5"),
        (
            {"topic": TOPIC + "[settings]\nFOCUSED_TUNEL = 1"},
            "line 6: setting FOCUSED_TUNEL: unknown name; did you mean FOCUSED_TUNNEL?",
        ),
        (
            {"topic": TOPIC + "[settings]\nthreshold = 0.2"},
            "line 6: unknown setting threshold; did you mean FOCUSED_THRESHOLD?",
        ),
        (
            {"topic": TOPIC + '[sites."uni.test"]\n\ndelay = -1'},
            "line 7: sites.uni.test.delay: expected seconds",
        ),
        ({"FOCUSED_THRESHOLD": 2}, "FOCUSED_THRESHOLD: expected a number from 0 to 1, not '2'"),
        ({"DEPTH_LIMIT": "deep"}, "DEPTH_LIMIT: expected a whole number"),
        ({"DELTAFETCH_ENABLED": "yes"}, "DELTAFETCH_ENABLED: expected true or false, not 'yes'"),
        ({"DOWNLOAD_DELAY_JITTER": "x"}, "DOWNLOAD_DELAY_JITTER: expected a number, not 'x'"),
        (
            {"topic": TOPIC + '[settings]\nAUTOTHROTTLE_TARGET_CONCURRENCY = "two"'},
            "line 6: setting AUTOTHROTTLE_TARGET_CONCURRENCY: expected a number",
        ),
        ({"FOCUSED_DOMAINS": "edu.cn"}, "every seed is outside the limits"),
        ({"FOCUSED_EXTRACTORS": "no.Such"}, "FOCUSED_EXTRACTORS: cannot load 'no.Such'"),
        (
            {"arguments": ["strategy=bets-first"]},
            "unknown strategy 'bets-first'; choose from learn, best-first",
        ),
        ({"arguments": ["word=招生"]}, "unknown argument -a word; did you mean words?"),
        ({"arguments": ["seeds=absent.txt"]}, "absent.txt"),
        ({"JOBDIR": "scrapy.cfg/job"}, "scrapy.cfg/job: the job's folder cannot be written"),
    ],
)
def test_bad_input_ends_with_its_cause_before_any_request(web, job, given, message):
    job.crawl(web.serve({"/": on("/")}).url(), ok=False, **given)
    assert job.run.code == 1 and message in job.run.last_line, job.run.output
    assert not web.log and not job.path.exists()


def test_a_deltafetch_folder_that_cannot_be_used_ends_the_crawl_before_any_request(web, job):
    job.crawl(web.serve({"/": on("/")}).url(), ok=False, DELTAFETCH_ENABLED=True, DELTAFETCH_DIR=job.topic)
    assert job.run.code == 1 and "DELTAFETCH_DIR cannot be used" in job.run.last_line and not web.log


def test_a_bad_line_is_reported_and_a_seed_without_a_scheme_falls_back_to_http(web, job):
    site = web.serve({"/": on("/")})
    job.crawl("not a seed", site.url().removeprefix("http://"))
    assert [item["url"] for item in job.items] == [site.url()]
    assert f"Skipped {job.seeds}, line 1" in job.run.output.rpartition("Finished:")[2]


def test_the_command_line_overrides_the_topic_file(web, job):
    site = web.serve({"/": on("/", ["/1"]), "/1": on(1, ["/2"]), "/2": on(2, ["/3"])})
    job.crawl(site.url(), topic=TOPIC + "[settings]\nDEPTH_LIMIT = 1")
    assert site.paths == ["/", "/1"]
    job.crawl(DEPTH_LIMIT=2)
    assert site.paths == ["/", "/1", "/2"]


def test_a_crawl_that_reaches_no_seed_fails_and_loses_none(web, job):
    site = web.serve({"/": on("/")})
    job.crawl(site.url(), FOCUSED_HOSTS=None, ok=False)
    assert job.run.code == 1
    assert job.run.last_line == "error: no seed could be reached: www.uni.test (unknown host name)"
    assert list(job.crawl().kept) == ["/"]


def test_a_second_process_on_the_same_job_is_refused(web, job):
    second = CrawlJob(job.root, web)
    finished = threading.Event()

    def answer(hit):
        second.crawl(ok=False)
        finished.set()
        return Reply(on("/"))

    job.crawl(web.serve({"/": answer}).url(), DOWNLOAD_TIMEOUT=100)
    assert finished.is_set() and second.run.code == 1 and "already running" in second.run.last_line


@pytest.mark.parametrize("table", ["sqlite_master", "links", "pages", "journal"])
def test_a_damaged_store_is_one_line_that_names_the_remedy(web, job, table):
    site = web.serve({"/": on("/", ["/a"]), "/a": on("a")})
    job.crawl(site.url(), FOCUSED_MAX_PAGES=1)
    with job.folder.open_store() as store:
        store.database.run("PRAGMA wal_checkpoint(TRUNCATE)")
        page = store.database.value("SELECT rootpage FROM sqlite_master WHERE name = ?", table) or 1
        size = store.database.value("PRAGMA page_size")
    with job.folder.store_path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    job.crawl(ok=False)
    assert job.run.code == 1 and f"scrapy restore {job.path}" in job.run.last_line, job.run.output


def test_a_misspelt_setting_on_the_command_line_is_named_in_the_summary(web, job):
    job.crawl(web.serve({"/": on("/")}).url(), DOWNLOAD_DELY=0, MY_OWN_SETTING=1)
    summary = job.run.output.rpartition("Finished")[2]
    assert "DOWNLOAD_DELY; did you mean DOWNLOAD_DELAY?" in summary and "MY_OWN" not in summary


def test_a_shared_deltafetch_file_that_will_not_open_is_left_as_it_is(web, job):
    file = job.root / "shared/topic.db"
    file.parent.mkdir()
    file.write_bytes(data := b"written by a kind of dbm that this machine lacks")
    job.crawl(web.serve({"/": on("/")}).url(), ok=False, DELTAFETCH_ENABLED=True, DELTAFETCH_DIR=file.parent)
    assert job.run.code == 1 and "DELTAFETCH_DIR cannot be used" in job.run.last_line
    assert file.read_bytes() == data
