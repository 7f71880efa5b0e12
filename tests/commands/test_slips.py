"""A slip on the command line is answered with what was meant."""

import subprocess
import sys

import pytest

from focused import cli
from focused.config.plan import ARGUMENTS
from tests.support.process import environment, scrapy


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("export job -o pages.csv", "unknown option -o; did you mean -O?"),
        ("serve --prot 9000", "unknown option --prot; did you mean --port?"),
        ("search job 招生 --limt=2", "unknown option --limt; did you mean --limit?"),
        ("restore job --list", "unknown option --list"),
    ],
)
def test_an_unknown_option_is_named(words, cause):
    run = scrapy(*words.split())
    assert run.code == 2 and run.last_line.endswith(cause)


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("crawl", "scrapy crawl topic -a seeds=FILE"),
        ("crawl topic seeds=my.txt", "write an argument as -a NAME=VALUE"),
        ("crawl topic -a seeds=my.txt -a JOBDIR=job", "-s JOBDIR=VALUE"),
        ("crawl topic -a seeds=www.uni.test", "begin an address with https://"),
        ("crawl topic -a seeds=http://uni.test/ -a topic=招生", "-a words=WORDS"),
        ("explain --words 招生 www.uni.test/a.htm", "begin an address with https://"),
    ],
)
def test_an_argument_in_the_wrong_form_is_shown_the_right_one(tmp_path, words, advice):
    run = scrapy(*words.split(), cwd=tmp_path)
    assert run.code and advice in run.last_line and "Traceback" not in run.output


def test_the_help_of_crawl_has_the_arguments_of_the_topic_spider():
    shown = scrapy("crawl", "--help").output
    assert all(f"{name}=" in shown for name in ARGUMENTS)


def test_a_command_of_scrapy_that_is_given_to_focused_is_sent_there(capsys):
    with pytest.raises(SystemExit):
        cli.main(["export", "my job"])
    assert "scrapy export 'my job'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("export careers", "did you mean jobs/careers?"),
        ("restore jobs/carers", "did you mean jobs/careers?"),
        ("rescore jobs", "the latest jobs are jobs/careers"),
        ("search 招生", "the latest jobs are jobs/careers"),
        ("explain http://uni.test/ jobs/careers", "put jobs/careers first"),
    ],
)
def test_a_wrong_folder_is_told_the_jobs_that_there_are(tmp_path, words, advice):
    (tmp_path / "jobs/careers").mkdir(parents=True)
    for name in ("job.db", "state.json"):
        (tmp_path / "jobs/careers" / name).touch()
    run = scrapy(*words.split(), cwd=tmp_path)
    assert run.code == 1 and run.last_line.endswith(f"there is no job here; {advice}")


def test_the_demo_does_not_take_an_option_for_its_folder(tmp_path):
    shown = subprocess.check_output(
        [sys.executable, "-m", "focused.demo", "--help"], cwd=tmp_path, env=environment()
    )
    assert b"FOLDER" in shown and not list(tmp_path.iterdir())
