"""The checkout's egg on a real scrapyd, whose machine has the wheel installed too."""

import json
import threading
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from focused.job.folder import JobFolder
from focused.web.library import Library
from focused.web.overview import detail, listing
from tests.support.crawl import FAST, ONE_BY_ONE
from tests.support.documents import pdf
from tests.support.pages import TOPIC, off, on, prose
from tests.support.scrapyd import Scrapyd, copy_checkout
from tests.support.waiting import wait_for
from tests.support.web import Reply, Web

AGENT = "Mozilla/5.0 (compatible; focused; as deployed)"
ARTICLES = [f"/{number}" for number in range(8)]


class Deployment:
    def __init__(self, node, checkout, web):
        self.node, self.checkout = node, checkout
        self.edu, self.long = web.serve(), web.serve(host="www.long.test")
        self.settings = FAST | {"FOCUSED_HOSTS": web.hosts}
        self.write("focused/settings.py", f"USER_AGENT = {AGENT!r}\n", "a")
        self.write("seeds/edu.txt", self.edu.url())
        self.write("seeds/edu.toml", '[samples]\nrelevant = ["样本"]\nirrelevant = ["../samples/no"]\n')
        for number in range(4):
            self.write(f"seeds/样本/{number}.html", on(f"sample{number}"))
            self.write(f"samples/no/{number}.html", off(f"sample{number}"))
        self.write("seeds/long.txt", self.long.url())
        self.write("seeds/long.toml", TOPIC)
        self.write("seeds/withdrawn.txt", self.long.url())
        node.deploy(checkout, "here", "--version", "1")

    def write(self, name, text, mode="w"):
        (self.checkout / name).parent.mkdir(parents=True, exist_ok=True)
        with (self.checkout / name).open(mode, encoding="utf-8") as file:
            file.write(text)

    def console(self):
        """The console's list of jobs, by name."""
        return {line["name"]: line for line in listing(Library([str(self.node.jobs)], "jobs").jobs())}


@pytest.fixture(scope="module")
def deployed(tmp_path_factory, installed):
    web = Web()
    with Scrapyd(tmp_path_factory.mktemp("node"), installed) as node:
        yield Deployment(node, copy_checkout(tmp_path_factory.mktemp("checkout")), web)
    web.close()


def paths(items):
    return [urlsplit(item["url"]).path for item in items]


def test_a_scheduled_crawl_uses_the_deployed_seeds_samples_and_settings(deployed):
    node, site = deployed.node, deployed.edu
    site.pages |= {
        "/": off("home", ["/rules", "/canteen", "/rules.pdf"]),
        "/rules": on("rules"),
        "/canteen": off("canteen"),
        "/rules.pdf": Reply(pdf(prose("pdf"), "招生录取公告"), headers={"Content-Type": "application/pdf"}),
    }
    job = node.schedule(deployed.settings, seeds="seeds/edu.txt", jobid="admissions")
    log = node.wait(job)
    items = dict(zip(paths(node.items(job)), node.items(job), strict=True))
    assert set(items) == {"/rules", "/rules.pdf"} and "Traceback" not in log, log
    assert items["/rules"]["title"] == "招生录取公告rules"
    assert prose("pdf")[:30] in items["/rules.pdf"]["text"]
    assert {hit.headers["user-agent"] for hit in site.hits} == {AGENT}
    line = deployed.console()["admissions"]
    assert (line["state"], line["fetched"], line["kept"]) == ("finished", 4, 2)
    config = JobFolder(node.jobs / "admissions").config()
    assert Path(config["arguments"]["seeds"]).read_text() == site.url()  # for the console, which has no egg


def test_a_cancelled_job_resumes_after_a_redeploy_and_repeats_nothing(deployed):
    node, site, cancelled = deployed.node, deployed.long, threading.Event()

    def answer(hit):
        if len(site.hits) > 3:
            cancelled.wait()
        return Reply(on(hit.path), delay=0.2 if len(site.hits) > 3 else 0)

    site.pages |= {"/": off("home", ARTICLES)} | dict.fromkeys(ARTICLES, answer)
    settings = deployed.settings | ONE_BY_ONE
    first = node.schedule(settings, seeds="seeds/long.txt")
    try:
        wait_for(lambda: len(site.hits) > 3)
        assert node.post("cancel", project="focused", job=first)["prevstate"] == "running"
        log = node.folder / f"logs/focused/topic/{first}.log"
        wait_for(lambda: "Closing spider (shutdown)" in log.read_text(encoding="utf-8"))
    finally:
        cancelled.set()
    assert "Traceback" not in node.wait(first)
    (folder,) = node.jobs.glob("long-*")
    assert deployed.console()[folder.name]["state"] == "stopped" and len(node.items(first)) == 3

    (deployed.checkout / "seeds/withdrawn.txt").unlink()
    node.deploy(deployed.checkout, "here", "--version", "2")
    second = node.schedule(settings, seeds="seeds/long.txt")
    assert "Traceback" not in node.wait(second)
    assert sorted(paths(node.items(first) + node.items(second))) == ARTICLES
    assert sorted(site.paths) == ["/", *ARTICLES]
    assert list(node.jobs.glob("long-*")) == [folder]
    assert deployed.console()[folder.name]["state"] == "finished"
    assert not list(node.jobs.rglob("withdrawn.txt"))


def test_a_failed_start_shows_in_the_log_and_in_the_console(deployed):
    node, cause = deployed.node, "seeds/absent.txt: no such file"
    job = node.schedule({"JOBDIR": "jobs/typo"}, seeds="seeds/absent.txt")
    log = node.wait(job)
    assert f"ERROR: The job failed: {cause}" in log.splitlines()[-1] and "Traceback" not in log
    wait_for(lambda: "Process died: exitstatus=1" in node.own_log)
    state = json.loads((node.jobs / "typo/state.json").read_text(encoding="utf-8"))
    assert (state["state"], state["reason"]) == ("failed", cause)
    assert deployed.console()["typo"]["state"] == "failed"
    with JobFolder(node.jobs / "typo").open_store() as store:
        assert detail("typo", JobFolder(node.jobs / "typo"), store)["reason"] == cause
