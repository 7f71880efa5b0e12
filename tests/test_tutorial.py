"""The commands of docs/tutorial.md, run as they are written."""

import csv
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.support.process import ROOT, environment, read_items, scrapy
from tests.support.recipes import recipe, section

TEXT = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")


def commands(text, program):
    return re.findall(rf"^{program} (.+)$", "".join(re.findall(r"```sh\n(.*?)```", text, re.S)), re.M)


@pytest.fixture
def campus(tmp_path):
    (command,) = commands(TEXT, "python")
    with subprocess.Popen(
        [sys.executable, *shlex.split(command)],
        cwd=tmp_path,
        env=environment(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            assert "Serving" in process.stdout.readline() and "Enter" in process.stdout.readline()
            yield process
        finally:
            process.kill()


def test_the_tutorial_leads_to_a_tuned_exported_and_monitored_corpus(campus, tmp_path):
    shutil.copy(ROOT / "scrapy.cfg", tmp_path)  # The tutorial's folder lies in the repository.
    seed, done = (tmp_path / "campus.txt").read_text().strip(), []

    def follow(heading):
        for command in commands(section("tutorial.md", heading), "scrapy"):
            words = shlex.split(command.replace("$(cat campus.txt)", seed), comments=True)
            run = scrapy(*words, cwd=tmp_path)
            assert run.code == 0, run.output
            done.append(command)
            yield run.output

    (tmp_path / "campus.toml").write_text(recipe("tutorial.md", "State the topic, and crawl"), "utf-8")
    stopped, resumed = follow("State the topic, and crawl")
    assert "CLOSESPIDER_PAGECOUNT was reached" in stopped and "nothing left to fetch" in resumed

    attachment, unwanted, explained = follow("Look at the result")
    assert "/files/plan.docx" in attachment and "/info/teaching/" in unwanted and seed in explained

    tried, _ = follow("Tune it")
    assert re.search(r"^\s*- .*/info/teaching/", tried, re.M)

    list(follow("Export it"))
    items = read_items(tmp_path / "pages.jsonl")
    others = [item["url"] for item in items if not re.search("/admissions/|/files/", item["url"])]
    assert len(items) > 60 and not others
    assert len(list((tmp_path / "pages").rglob("*.md"))) == len(items)
    rows = list(csv.DictReader((tmp_path / "pages.csv").read_text("utf-8-sig").splitlines()))
    assert 0 < len(rows) < len(items) and all(row["published"] >= "2025" for row in rows)

    print(file=campus.stdin, flush=True)
    assert "Published" in campus.stdout.readline()
    _, changes = follow("Follow its changes")
    assert "第1批补充录取通知" in changes and changes.count("http://") == 1
    assert done == commands(TEXT, "scrapy")
