"""A stored job, written out by the command and by the console's downloads."""

import csv
import io
import json
import zipfile

import feedparser
import pyarrow.parquet as pq
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from focused import urls
from focused.export import markdown, parquet
from focused.export.selection import Selection
from focused.items import PageItem
from focused.job.folder import JobFolder
from focused.records import Page, Verdict
from focused.store.links import Entry
from focused.store.pages import Stored
from focused.web import download
from tests.support.pages import on
from tests.support.process import scrapy

HOSTILE = '../..\\ "招生": <b>\x0b\x85\n---\n'
PAGES = [
    ("best", 0.9, "kept", {"published": "2025-06-01", "markdown": "# 招生", "fields": {"名额": 3}}),
    ("copy", 0.85, "duplicate", {}),
    ("old", 0.8, "kept", {"published": "2019-01-01"}),
    ("undated", 0.6, "kept", {"title": HOSTILE}),
    ("off", 0.1, "off-topic", {}),
]
NOTHING = Selection(min_relevance=1)


def fill(store):
    for name, relevance, outcome, more in PAGES:
        key = urls.key(url := f"http://a.test/{name}")
        store.links.add([Entry(key, url, "a.test", 1)])
        page = Page(url, **{"title": name, "text": "<i>正文</i>"} | more)
        store.pages.save(Stored(key, page, Verdict(relevance), outcome, 1.0))


@pytest.fixture
def folder(tmp_path):
    with (job := JobFolder(tmp_path)).open_store() as store:
        fill(store)
    return job


def names(items):
    return [item["url"].rpartition("/")[2] for item in items]


def items_of(folder, selection=None):
    with folder.open_store() as store:
        return list((selection or Selection()).items(store))


def downloaded(folder, kind, selection=None):
    return b"".join(download._pieces(folder, download.FORMATS[kind], selection or Selection()))


def test_filters_choose_pages_in_order_of_relevance(store):
    fill(store)
    assert names(Selection(since="2025-06-01").items(store)) == ["best", "undated"]
    assert names(Selection(min_relevance=0.8).items(store)) == ["best", "old"]
    assert names(Selection("all", min_relevance=0.7).items(store)) == ["best", "copy", "old"]
    assert [item["outcome"] for item in Selection("dropped").items(store)] == ["duplicate", "off-topic"]


def test_parquet_has_a_column_for_every_field_with_the_same_types_when_empty(folder, monkeypatch):
    monkeypatch.setattr(parquet, "_GROUP_ROWS", 2)
    monkeypatch.setattr(download, "_PIECE", 1)
    full, empty = (pq.read_table(io.BytesIO(downloaded(folder, "parquet", each))) for each in (None, NOTHING))
    assert full.schema == empty.schema and full.column_names == list(PageItem.__annotations__)
    types = [str(full.schema.field(name).type) for name in ("relevance", "depth", "filename", "fields")]
    assert types == ["double", "int64", "string", "string"]
    assert [row | {"fields": json.loads(row["fields"])} for row in full.to_pylist()] == items_of(folder)


def test_parquet_keeps_attachments_as_records_and_takes_chosen_columns():
    files = [{"url": "http://a.test/1.pdf", "name": "名额"}]
    exporter = parquet.ParquetExporter(file := io.BytesIO(), fields_to_export=["attachments", "fields.n"])
    exporter.export_item({"attachments": files, "fields": {"n": 3}})
    exporter.finish_exporting()
    assert pq.read_table(io.BytesIO(file.getvalue())).to_pylist() == [{"attachments": files, "fields.n": "3"}]


def test_an_empty_csv_has_its_header(folder):
    rows = list(csv.reader(io.StringIO(downloaded(folder, "csv", NOTHING).decode("utf-8-sig"))))
    assert rows == [list(PageItem.__annotations__)]


def test_atom_is_well_formed_whatever_a_page_holds(folder):
    feed = feedparser.parse(downloaded(folder, "atom"))
    assert not feed.bozo and [each.link for each in feed.entries] == [
        item["url"] for item in items_of(folder)
    ]


@given(st.text())
def test_any_title_is_front_matter_and_a_plain_file_name(title):
    item = {"url": "http://a.test/", "title": title + HOSTILE, "text": "正文"}
    _, head, body = markdown.document_of(item).decode().split("---\n", 2)
    assert yaml.safe_load(head) == {"url": item["url"], "title": item["title"]} and body == "\n正文\n"
    assert markdown._NAME.fullmatch(markdown.name_of(item))


def test_a_folder_of_markdown_is_brought_up_to_date_and_other_files_stay(folder, tmp_path, monkeypatch):
    def files():
        return {path.relative_to(out).as_posix(): path.read_bytes() for path in out.rglob("*.md")}

    out = tmp_path / "out"
    assert markdown.write_folder(out, items_of(folder), None) == 3
    monkeypatch.setattr(download, "_PIECE", 1)
    with zipfile.ZipFile(io.BytesIO(downloaded(folder, "markdown"))) as zipped:
        assert {name: zipped.read(name) for name in zipped.namelist()} == files()
    (out / "a.test" / "notes.md").write_text("mine")
    run = scrapy(
        "export", folder.path, "-O", f"{out}:markdown", "--since=2025", "--min-relevance=.7", "--dropped"
    )
    assert run.last_line == f"Wrote 2 pages to {out}"
    best, copy, notes = (text.decode() for _, text in sorted(files().items()))
    assert best.endswith("---\n\n# 招生\n") and notes == "mine"
    assert 'outcome: "duplicate"' in copy and "\\<i" in copy


def test_a_crawl_writes_parquet_and_atom_but_adds_to_neither(web, job, tmp_path):
    site, feeds = web.serve({"/": on(1)}), [tmp_path / "a.parquet", tmp_path / "a.atom"]
    job.seeds.write_text(site.url().replace(site.host, site.address))
    words = ["crawl", "topic", "-a", f"seeds={job.seeds}", "-s", f"JOBDIR={job.path}"]
    run = scrapy(*words, "-O", feeds[0], "-O", feeds[1])
    assert run.code == 0 and pq.read_table(feeds[0]).num_rows == 1, run.output
    assert len(feedparser.parse(feeds[1].read_bytes()).entries) == 1
    assert "use -O" in scrapy(*words, "-o", feeds[0]).last_line
