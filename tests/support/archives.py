"""Reads a job's archives and log with other people's readers, and checks them on the way."""

import gzip
import io
import json
from dataclasses import dataclass

import fastwarc
from warcio.archiveiterator import ArchiveIterator


@dataclass
class Record:
    kind: str
    url: str | None
    headers: dict
    http: list  # of names and values
    payload: bytes
    file: str
    offset: int


def read_archives(job):
    """Every record, once warcio and FastWARC have checked its digests and agree, and the indexes too."""
    records = []
    for path in sorted((job / "archives").glob("*.warc.gz")):
        gzip.decompress(path.read_bytes())  # Neither reader minds a torn end.
        found = _by_warcio(path)
        assert [(each.kind, each.url, each.payload) for each in found] == _by_fastwarc(path), path
        assert found[0].kind == "warcinfo", path
        _check_index(path, found)
        records += found
    return records


def _by_warcio(path):
    records = []
    with path.open("rb") as file:
        reader = ArchiveIterator(file, check_digests="raise")
        for record in reader:
            headers, payload = dict(record.rec_headers.headers), record.content_stream().read()
            http = record.http_headers.headers if record.http_headers else []
            url, offset = headers.get("WARC-Target-URI"), reader.get_record_offset()
            assert record.rec_headers.protocol == "WARC/1.1"
            records.append(Record(record.rec_type, url, headers, http, payload, path.name, offset))
    return records


def _by_fastwarc(path):
    records = []
    for record in fastwarc.ArchiveIterator(io.BytesIO(path.read_bytes()), parse_http=False):
        assert record.verify_block_digest(), path
        if record.is_http:
            record.parse_http()
        kind = record.headers["WARC-Type"]
        assert kind != "response" or record.verify_payload_digest(), path
        records.append((kind, record.headers.get("WARC-Target-URI"), record.reader.read()))
    return records


def _check_index(path, records):
    lines = path.with_name(path.name.replace(".warc.gz", ".cdxj")).read_bytes().splitlines()
    assert lines == sorted(lines), path
    entries, data = [json.loads(line.split(b" ", 2)[2]) for line in lines], path.read_bytes()
    listed = sorted((int(entry["offset"]), entry["url"], entry["filename"]) for entry in entries)
    answers = [record for record in records if record.kind not in ("warcinfo", "request")]
    assert listed == [(record.offset, record.url, record.file) for record in answers], path
    for entry in entries:
        start = int(entry["offset"])
        assert gzip.decompress(data[start : start + int(entry["length"])]).endswith(b"\r\n\r\n")


def archived_urls(job):
    """The address of each response record, sorted."""
    return sorted(record.url for record in read_archives(job) if record.kind == "response")


def read_log(job):
    """The rows of crawl.log, all of which have twelve columns."""
    text = (job / "logs" / "crawl.log").read_text(encoding="utf-8")
    rows = [line.split() for line in text.splitlines()]
    assert text.endswith("\n") or not text, "the last line is torn"
    assert all(len(row) == 12 for row in rows), [row for row in rows if len(row) != 12]
    return rows


def logged_as_kept(job):
    return sorted(row[3] for row in read_log(job) if row[11].split(",")[0] == "kept")
