"""A generated job of every released format opens, exports, searches, resumes and restores."""

import json
import shutil
from pathlib import Path

import pytest

from focused.store.schema import FORMAT
from tests.job.formats.make import ARTICLES, SITE, crawl, serve
from tests.support.process import read_items, scrapy


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_stored_job_opens_whole(number, tmp_path, web):
    shutil.unpack_archive(Path(__file__).with_name("formats") / f"format-{number}.zip", tmp_path)

    def command(name, *words):
        run = scrapy(name, "job", *words, cwd=tmp_path)
        assert run.code == 0, run.output
        return run.output

    def exported():
        command("export", "-O", "all.jsonl")
        return sorted(item["url"] for item in read_items(tmp_path / "all.jsonl"))

    def found():
        return sorted(
            hit["url"] for hit in json.loads(command("search", "招生", "--json", "--limit=50"))["hits"]
        )

    before = exported()
    assert 0 < len(before) < len(ARTICLES) and found() == before
    assert "招生" in command("explain", before[0])

    crawl(tmp_path, proxy := serve(web), "-O", "new.jsonl", FOCUSED_CHECKPOINT_INTERVAL=0)
    new = [item["url"] for item in read_items(tmp_path / "new.jsonl")]
    assert exported() == found() == sorted(before + new) == sorted(SITE + path for path in ARTICLES)
    assert not {f"{SITE}/", *before} & set(proxy.paths)

    command("restore")
    assert exported() == before
