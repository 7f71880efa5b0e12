"""`scrapy launch`, from a starter project to real nodes."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest

from focused.cli import main
from focused.deploy.nodes import Node, find_node
from focused.errors import InputError
from tests.support.crawl import FAST
from tests.support.pages import TOPIC, off, on
from tests.support.process import read_items, setting_flags
from tests.support.scrapyd import Scrapyd, free_port, outside, python

SEEDS = ("-a", "seeds=seeds/edu.txt")
TARGETS = {"default": {"url": "http://localhost:6800/", "project": "p", "username": "me", "password": "pw"}}


@pytest.fixture
def project(tmp_path):
    assert main(["init", str(tmp_path / "campus")]) == 0
    (tmp_path / "campus/seeds/edu.txt").write_text("http://www.uni.test/")
    (tmp_path / "campus/seeds/edu.toml").write_text(TOPIC, encoding="utf-8")
    return tmp_path / "campus"


def scrapy(project, *words, ok=True):
    return python("-m", "scrapy", *words, cwd=project, env=outside(), ok=ok)


def test_two_nodes_share_a_job_that_the_launching_machine_exports(
    project, tmp_path, web, postgres, installed
):
    pages = {"/": off("home", ["/a", "/b"])}
    sites = [
        web.serve(pages | {path: on(f"{host}{path}") for path in ("/a", "/b")}, host)
        for host in ("www.one.test", "www.two.test")
    ]
    (project / "seeds/edu.txt").write_text("\n".join(site.url() for site in sites))
    flags = setting_flags(FAST | {"FOCUSED_HOSTS": web.hosts, "FOCUSED_STORE": postgres.address})
    with Scrapyd(tmp_path / "a", installed, ("me", "secret")) as a, Scrapyd(tmp_path / "b", installed) as b:
        a.deploy(project, "a")
        b.deploy(project, "b")
        run = scrapy(project, "launch", "edu", "a", b.url, *SEEDS, *flags)
        jobs = dict(re.findall(r"(\S+) scheduled as (\w+)", run.output))
        for node in (a, b):
            log = node.wait(jobs[node.url])
            assert "ERROR" not in log and (node.jobs / "edu/state.json").is_file(), log
    scrapy(project, "export", "jobs/edu", "-O", "items.jsonl")
    urls = sorted(item["url"] for item in read_items(project / "items.jsonl"))
    assert urls == [site.url(path) for site in sites for path in ("/a", "/b")]
    assert [sorted(site.paths) for site in sites] == [["/", "/a", "/b"]] * 2


def test_each_node_that_does_not_take_the_job_is_reported(project, tmp_path, web, postgres):
    closed, stranger = f"http://127.0.0.1:{free_port()}/", f"http://127.0.0.1:{web.serve().port}/"
    with Scrapyd(tmp_path / "node", login=("me", "secret")) as node:
        nodes = [f"me:secret@{urlsplit(node.url).netloc}", node.url, stranger, closed]
        run = scrapy(
            project, "launch", "edu", *nodes, *SEEDS, "-s", f"FOCUSED_STORE={postgres.address}", ok=False
        )
    assert run.code == 1 and "secret" not in run.output
    for line in (
        f"{node.url} failed: project 'campus' not found; run scrapyd-deploy first",
        f"{node.url} failed: HTTP 401; give its username and password",
        f"{stranger} failed: HTTP 404, and not an answer of scrapyd's",
        f"{closed} failed: no answer: ",
    ):
        assert line in run.output
    assert run.last_line == "error: 4 of 4 nodes did not take the job"


def test_outside_a_project_one_node_is_sent_the_job_of_the_project_focused(installed, tmp_path, web):
    node = web.serve()  # It notes what it is asked, and answers 404.
    words = [
        "launch",
        "edu",
        f"127.0.0.1:{node.port}",
        *SEEDS,
        "-a",
        "words=招生:3",
        "-s",
        "FOCUSED_JOBS=data",
    ]
    python("-m", "scrapy", *words, cwd=tmp_path, env=outside(installed), ok=False)
    (hit,) = node.hits
    assert hit.path == "/schedule.json" and not list(tmp_path.iterdir())
    assert parse_qs(hit.body.decode()) == {
        "project": ["focused"],
        "spider": ["topic"],
        "seeds": ["seeds/edu.txt"],
        "words": ["招生:3"],
        "setting": ["FOCUSED_JOBS=data", "JOBDIR=data/edu"],
    }


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (
            ["edu", "NODE", "NODE", *SEEDS],
            "each node would crawl the same sites alone; add -s FOCUSED_STORE=",
        ),
        (
            ["edu", "NODE", *SEEDS, "-s", "FOCUSED_STORE=postgresql://me:pw@db.test/x"],
            "PGPASSWORD or .pgpass",
        ),
        (["../edu", "NODE", *SEEDS], "../edu: a job's name has"),
        (["edu", "NODE", *SEEDS, "-a", "word=招生"], "unknown argument -a word; did you mean words?"),
    ],
)
def test_a_bad_launch_is_refused_before_any_node_is_asked(project, web, words, message):
    node = f"127.0.0.1:{web.serve().port}"
    run = scrapy(project, "launch", *(node if word == "NODE" else word for word in words), ok=False)
    assert run.code == 1 and message in run.last_line, run.output
    assert not web.log and not (project / "jobs").exists()


def test_a_node_is_a_target_or_an_address_and_only_a_target_gets_the_password():
    assert find_node("default", TARGETS) == Node("http://localhost:6800/", "p", ("me", "pw"))
    assert find_node("node.test", TARGETS) == Node("http://node.test:6800/", "p")
    assert find_node("https://node.test/scrapyd", {}) == Node("https://node.test/scrapyd/")


@pytest.mark.parametrize("written", ["defualt", "ftp://node.test", "node.test:port", "http://"])
def test_what_is_no_node_is_refused(written):
    with pytest.raises(InputError, match="address"):
        find_node(written, TARGETS)
