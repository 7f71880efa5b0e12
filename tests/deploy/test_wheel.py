"""The wheel, installed outside the checkout."""

import json
import re

import pytest

from focused.cli import main
from focused.job.folder import JobFolder
from tests.support.pages import on
from tests.support.process import ROOT, read_items, setting_flags
from tests.support.scrapyd import outside, python

SPIDER = """
import scrapy

class Mine(scrapy.Spider):
    name = "mine"

    def __init__(self, home):
        self.start_urls = [home]

    def parse(self, response):
        yield {"title": response.css("title::text").get()}
"""


def scrapy(installed, folder, *words, ok=True):
    return python("-m", "scrapy", *words, cwd=folder, env=outside(installed), ok=ok)


def files_in(folder):
    return {
        path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"
    }


def existing_project(folder, settings=""):
    (folder / "scrapy.cfg").write_text("[settings]\ndefault = project\n")
    (folder / "project.py").write_text(
        f'SPIDER_MODULES = ["mine"]\nTELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False\n{settings}'
    )
    (folder / "mine.py").write_text(SPIDER)


def test_the_wheel_holds_every_file_of_the_package_and_nothing_beside_it(installed):
    missing = files_in(installed.parent / "source/focused") - files_in(installed / "focused")
    assert not missing and (installed / "focused/web/static/views/job.js").is_file()
    assert {path.name.partition("-")[0] for path in installed.iterdir()} <= {"focused", "bin", "Scripts"}


def test_the_demo_runs_from_the_wheel_in_an_empty_folder(installed, tmp_path):
    where = python("-c", "import focused; print(focused.__file__)", cwd=tmp_path, env=outside(installed))
    assert where.last_line == str(installed / "focused/__init__.py")
    python("-m", "focused.demo", "job", cwd=tmp_path, env=outside(installed))
    scrapy(installed, tmp_path, "export", "job", "-O", "items.jsonl")
    items = read_items(tmp_path / "items.jsonl")
    on_topic = [item for item in items if "/admissions/" in item["url"] and "招生" in item["text"]]
    assert len(on_topic) > max(20, len(items) / 2)


def test_init_writes_the_examples_and_the_commented_settings(installed, tmp_path):
    (script,) = installed.glob("[bS]*/focused*")
    python(script, "init", "My Crawl", cwd=tmp_path, env=outside(installed))
    project = tmp_path / "My Crawl"
    for name in ("seeds/edu.txt", "seeds/edu.toml"):
        assert (project / name).read_text(encoding="utf-8") == (ROOT / name).read_text(encoding="utf-8")
    ours = (installed / "focused/settings.py").read_text(encoding="utf-8")
    theirs = (project / "project/settings.py").read_text(encoding="utf-8")
    ours = ours.replace('"focused.spiders"', '"project.spiders"')
    assert theirs == ours.replace('BOT_NAME = "focused"', 'BOT_NAME = "my-crawl"')


@pytest.mark.parametrize("taken", ["seeds/edu.toml", "scrapy.cfg", "project"])
def test_init_writes_nothing_if_a_file_is_in_the_way(tmp_path, capsys, taken):
    (tmp_path / taken).parent.mkdir(exist_ok=True)
    (tmp_path / taken).write_text("mine")
    assert main(["init", str(tmp_path)]) == 1
    assert f"already has {taken}, so nothing was written" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]


def test_init_keeps_a_repositorys_own_gitignore(tmp_path):
    (tmp_path / ".gitignore").write_text("mine")
    assert main(["init", str(tmp_path)]) == 0
    assert (tmp_path / ".gitignore").read_text() == "mine" and (tmp_path / "seeds/edu.txt").is_file()


def test_one_addons_line_gives_a_project_the_commands_and_clean_endings(installed, tmp_path):
    existing_project(tmp_path, 'ADDONS = {"focused.addon.Addon": 100}')
    listed = set(re.findall(r"(?m)^  (\w+) ", scrapy(installed, tmp_path).output))
    assert listed >= {"export", "explain", "learn", "report", "search", "serve", "launch", "shell"}
    assert scrapy(installed, tmp_path, "list").output.split() == ["mine", "topic"]
    # Scrapy's other kind of process hands its errors over in a Deferred.
    for flags in ([], ["-s", "FORCE_CRAWLER_PROCESS=1"]):
        run = scrapy(installed, tmp_path, "crawl", "topic", "-a", "seeds=absent.txt", *flags, ok=False)
        assert (run.code, run.last_line) == (1, "error: absent.txt: no such file")
        assert "Traceback" not in run.output and not list(JobFolder.all_in(tmp_path / "jobs"))


def test_a_projects_own_spider_crawls_as_before(installed, tmp_path, web):
    existing_project(tmp_path, 'ADDONS = {"focused.addon.Addon": 100}')
    home, flags = web.serve({"/": on(1)}).url(), setting_flags({"FOCUSED_HOSTS": web.hosts})
    run = scrapy(installed, tmp_path, "crawl", "mine", "-a", f"home={home}", "-O", "items.jsonl", *flags)
    assert read_items(tmp_path / "items.jsonl") == [{"title": "招生录取公告1"}]
    assert "DEBUG: Crawled (200)" in run.output and not (tmp_path / "jobs").exists()


def test_a_project_without_the_addon_loads_none_of_the_crawlers_libraries(installed, tmp_path):
    existing_project(tmp_path)
    code = (
        "import atexit, json, sys; from scrapy.cmdline import execute;"
        "atexit.register(lambda: print(json.dumps(list(sys.modules))));"
        "execute(['scrapy', 'crawl', 'mine', '-a', 'home=data:text/html,<title>T', '-O', 'items.jsonl'])"
    )
    loaded = set(json.loads(python("-c", code, cwd=tmp_path, env=outside(installed)).last_line))
    assert read_items(tmp_path / "items.jsonl") == [{"title": "T"}] and "focused.commands.crawl" in loaded
    ours = {name.split(".")[1] for name in loaded if name.startswith("focused.")}
    assert ours == {"command", "commands", "addon", "errors"}
    assert not loaded & {"numpy", "rich", "selectolax", "uvloop", "psycopg"}
