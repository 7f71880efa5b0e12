import json
import os
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.search.jobs import SITE, Filled
from tests.support.process import ROOT, environment, scrapy


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    root = tmp_path_factory.mktemp("jobs")
    first, second = Filled(root / "first"), Filled(root / "second")
    first.add("a", "招生\x1b[2J简章", "研究生招生办公室\x1b]0;x\x07", published="2025-03-01", relevance=0.9)
    first.add("b", text="招生 sports")
    first.add("c", text="招生 holiday")
    second.add("d", "问答", "招生问答", published="2025-04-01")
    second.add("e", "旧闻", "招生旧闻", published="2020-04-01")
    return first.path, second.path


def test_prints_plain_results_and_takes_dashed_words_for_exclusions(jobs):
    run = scrapy("search", jobs[0], "-sports", "招生", "-holiday", "-s", "LOG_LEVEL=ERROR", "-培训")
    assert run.code == 0
    assert run.output.splitlines() == [
        " 1. 招生 [2J简章",
        f"    {SITE}a  2025-03-01  relevance 0.90",
        "    研究生招生办公室 ]0;x",
        "",
        "1 page",
    ]


def test_json_covers_several_jobs_with_filters_as_flags(jobs):
    results = json.loads(scrapy("search", *jobs, "招生", "--after", "2025", "--json", "--offset=1").output)
    assert results["total"] == 2
    assert [(hit["job"], hit["url"], hit["snippet"], hit["highlights"]) for hit in results["hits"]] == [
        (str(jobs[1]), SITE + "d", "招生问答", [[0, 2]])
    ]


def test_highlights_are_coloured_on_a_terminal(jobs):
    ours, theirs = pytest.importorskip("pty").openpty()
    command = [sys.executable, "-m", "scrapy", "search", jobs[0], "办公室"]
    subprocess.run(command, cwd=ROOT, env=environment(TERM="xterm", NO_COLOR=""), stdout=theirs, check=True)
    os.close(theirs)
    shown = b""
    with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as terminal:
        while data := terminal.read(4096):
            shown += data
    assert "研究生招生\x1b[1;31m办公室\x1b[0m ]0;x" in shown.decode()
    assert b"\x1b[2J" not in shown


def test_bad_input_ends_with_one_line(jobs):
    run = scrapy("search", jobs[0], "招生", "--before", "yesterday")
    assert (run.code, run.output) == (
        1,
        "error: 'yesterday' is not a date; write 2025, 2025-06 or 2025-06-30\n",
    )
    run = scrapy("search", jobs[0], jobs[0].with_name("secnod"), "招生")
    assert run.code == 1 and "secnod: there is no job here" in run.last_line
