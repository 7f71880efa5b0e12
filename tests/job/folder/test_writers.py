import errno
import gzip
import os
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import pytest

from focused import urls
from focused.archive import cdxj
from focused.config.options import Options
from focused.job.folder import JobFolder
from focused.job.folder.writers import JobFiles
from focused.records import Event, Page, Reply
from tests.support import web
from tests.support.archives import archived_urls, logged_as_kept, read_archives, read_log
from tests.support.documents import pdf
from tests.support.ftp import FtpSite
from tests.support.pages import off, on, prose

A, B, C = (f"http://uni.test/{name}" for name in "abc")


def kept(url, body=b"<p>text</p>", outcome="kept", filename=None, status=200, headers=()):
    page = Page(url, "application/pdf" if filename else "text/html", filename=filename)
    reply = Reply(status, headers, body, started=time.time())
    return Event(time.time(), urls.key(url), url, outcome, reply=reply, page=page)


@pytest.fixture
def store(tmp_path):
    (tmp_path / "logs").mkdir()
    with JobFolder(tmp_path).open_store() as opened:
        yield opened


@pytest.fixture
def open_files(tmp_path, store):
    return lambda **options: JobFiles(JobFolder(tmp_path), store, Options(**options))


def commit(store, files, *events):
    for event in events:
        with store.transaction():
            files.write(event)


@contextmanager
def rolled_back(store):
    with pytest.raises(ZeroDivisionError), store.transaction():
        yield
        raise ZeroDivisionError


def mirrored(job):
    files = (path for path in (job / "mirror").rglob("*") if path.is_file())
    return {"/".join(path.relative_to(job).parts[2:]): path.read_bytes() for path in files}


@pytest.mark.parametrize("size", [0, 1], ids=["one archive", "rotating"])
def test_a_rollback_leaves_no_trace_and_writing_goes_on(tmp_path, store, open_files, size):
    with closing(open_files(archive_size=size)) as files:
        commit(store, files, kept(A))
        with rolled_back(store):
            commit(store, files, kept(B), kept(B + "2"), kept(B + "3"))
        commit(store, files, kept(C))
        with rolled_back(store):
            files.write(kept(B))
    assert archived_urls(tmp_path) == logged_as_kept(tmp_path) == [A, C]
    assert {path.suffix for path in (tmp_path / "archives").iterdir()} == {".gz", ".cdxj"}


@pytest.mark.parametrize("size", [0, 1], ids=["one archive", "rotating"])
def test_what_a_kill_left_torn_or_uncommitted_is_cut_off_on_opening(tmp_path, store, open_files, size):
    killed = open_files(archive_size=size)
    commit(store, killed, kept(A))
    with rolled_back(store):
        killed.write(kept(B))
    for path in (tmp_path / "logs/crawl.log", *sorted(tmp_path.glob("archives/*"))[-2:]):
        with path.open("ab") as file:
            file.write(b"\x1f\x8b torn")
    with closing(open_files()) as files:
        assert archived_urls(tmp_path) == logged_as_kept(tmp_path) == [A]
        commit(store, files, kept(C))
    assert archived_urls(tmp_path) == logged_as_kept(tmp_path) == [A, C]


def test_a_kill_before_a_group_commits_leaves_none_of_its_pages_in_a_full_archive(tmp_path):
    (tmp_path / "logs").mkdir()
    folder, options = JobFolder(tmp_path), Options(archive_size=1)
    with folder.open_store() as store:
        killed = JobFiles(folder, store, options)
        commit(store, killed, kept(A))
        with store.database.grouped():
            commit(store, killed, kept(B), kept(C))
    with folder.open_store() as store, closing(JobFiles(folder, store, options)):
        assert archived_urls(tmp_path) == logged_as_kept(tmp_path) == [A]


def test_a_sealed_archive_that_is_cut_on_a_full_disk_gets_its_index_in_the_next_run(
    tmp_path, store, open_files, monkeypatch
):
    def no_room(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    files = open_files()
    commit(store, files, kept(A))
    with rolled_back(store):
        files.write(kept(B))
        files.close()
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(cdxj, "write_sorted", no_room)
        files.close()
    with closing(open_files()):
        assert archived_urls(tmp_path) == logged_as_kept(tmp_path) == [A]


def test_files_that_a_power_cut_shortened_end_at_their_last_whole_record(tmp_path, store, open_files, caplog):
    commit(store, open_files(), kept(A), kept(B))
    for path in (tmp_path / "logs/crawl.log", *tmp_path.glob("archives/*.gz")):
        os.truncate(path, path.stat().st_size - 20)
    with closing(open_files()) as files:
        commit(store, files, kept(C))
    assert archived_urls(tmp_path) == logged_as_kept(tmp_path) == [A, C]
    assert "has lost its last" in caplog.text


def test_the_log_and_the_archives_may_be_taken_away_between_runs(tmp_path, store, open_files):
    with closing(open_files()) as files:
        commit(store, files, kept(A))
    for path in (tmp_path / "logs/crawl.log", *tmp_path.glob("archives/*")):
        path.unlink()
    with closing(open_files()) as files:
        commit(store, files, kept(B))
    assert archived_urls(tmp_path) == logged_as_kept(tmp_path) == [B]
    assert read_archives(tmp_path)[0].file.endswith("-00002.warc.gz")


def test_a_new_store_keeps_the_files_of_one_that_was_deleted(tmp_path, store, open_files):
    commit(store, open_files(archive_size=1), kept(A), kept(B))
    with JobFolder(tmp_path / "logs").open_store() as new:
        for url in (C, C + "2"):
            with closing(JobFiles(JobFolder(tmp_path), new, Options())) as files:
                commit(new, files, kept(url))
    assert archived_urls(tmp_path) == logged_as_kept(tmp_path) == [A, B, C, C + "2"]


def test_an_archive_ends_once_it_has_reached_its_size(tmp_path, store, open_files):
    with closing(open_files(archive_size=10_000)) as files:
        commit(store, files, *(kept(f"{A}{number}", os.urandom(3000)) for number in range(7)))
    names = [record.file[-13:-8] for record in read_archives(tmp_path) if record.kind == "response"]
    assert names == ["00001"] * 3 + ["00002"] * 3 + ["00003"]


def test_headers_describe_the_stored_body_and_cannot_break_the_record(tmp_path, store, open_files):
    headers = ((b"Transfer-Encoding", b"chunked"), (b"Content-Encoding", b"br"), (b"X-Odd", b"a\r\n\r\nb"))
    with closing(open_files()) as files:
        commit(store, files, kept("http://ann:secret@uni.test/a", b"5\r\nplain", headers=headers))
    response = read_archives(tmp_path)[-1]
    assert (response.url, response.payload) == (A, b"5\r\nplain")
    assert response.http == [
        ("X-Crawler-Transfer-Encoding", "chunked"),
        ("X-Crawler-Content-Encoding", "br"),
        ("X-Odd", "a    b"),
        ("Content-Length", "8"),
    ]


@pytest.mark.parametrize(
    ("choice", "saved"),
    [
        ("none", []),
        ("attachments", ["简章.pdf"]),
        ("kept", ["a.html", "简章.pdf"]),
        ("all", ["a.html", "c.html", "简章.pdf"]),
    ],
)
def test_the_mirror_holds_what_was_chosen(tmp_path, store, open_files, choice, saved):
    events = [kept(A), kept(B, filename="简章.pdf"), kept(C, outcome="off-topic")]
    with closing(open_files(mirror=choice, archive="none")) as files:
        commit(store, files, *events, kept(C + "2", outcome="status", status=404))
    assert sorted(mirrored(tmp_path)) == saved and not (tmp_path / "archives").exists()


def test_addresses_with_one_name_each_keep_a_file_of_their_own(tmp_path, store, open_files):
    paths = ["a.html", "A.html", "a", "a.html/b"]
    for version in (b"1", b"2"):
        with closing(open_files(mirror="kept")) as files:
            commit(
                store, files, *(kept(f"http://uni.test/{path}", path.encode() + version) for path in paths)
            )
    saved = mirrored(tmp_path)
    assert sorted(saved.values()) == [b"A.html2", b"a.html/b2", b"a.html2", b"a2"]
    assert saved["a.html"] == b"a.html2" and len({name.lower() for name in saved}) == 4


def test_a_file_in_the_mirrors_way_is_left_alone_and_stops_nothing(tmp_path, store, open_files, caplog):
    (tmp_path / "mirror/uni.test").mkdir(parents=True)
    for name in ("news", "a.html"):
        (tmp_path / "mirror/uni.test" / name).write_bytes(b"mine")
    with closing(open_files(mirror="kept")) as files:
        commit(store, files, kept("http://uni.test/news/1"), kept(A, b"page"))
    assert sorted(mirrored(tmp_path).values()) == [b"mine", b"mine", b"page"]
    assert "news/1.html is not in the mirror" in caplog.text


def test_a_crawl_archives_its_kept_pages_and_a_recrawl_refers_to_them(job):
    def tagged(hit):
        if hit.headers.get("if-none-match") == '"1"':
            return web.Reply(status=304, headers={"Content-Length": None})
        return web.Reply(on("tagged"), headers={"ETag": '"1"'})

    packed = {"Content-Encoding": "gzip", "Set-Cookie": "id=hush"}
    pages = {
        "/packed": web.Reply(gzip.compress(on("packed").encode()), headers=packed),
        "/tagged": tagged,
        "/counted": web.in_turn(on("counted", head="<!-- 1 -->"), on("counted", head="<!-- 2 -->")),
    }
    site = job.web.serve(pages | {"/": off("/", list(pages))})
    secrets = {
        "DEFAULT_REQUEST_HEADERS": {"Cookie": "id=hush", "Authorization": "hush", "X-Api-Key": "hush"},
        "COOKIES_ENABLED": 0,
    }
    job.crawl(site.url(), **secrets).crawl(arguments=["recrawl=all"], **secrets)

    assert site.hits[0].headers["authorization"] == "hush"
    archives = sorted(job.path.glob("archives/*.warc.gz"))
    assert not any(b"hush" in gzip.decompress(path.read_bytes()) for path in archives)
    check = subprocess.run(
        [sys.executable, "-m", "warcio.cli", "check", "-v", *archives], capture_output=True
    )
    assert check.returncode == 0 and check.stdout.count(b"digest pass") >= 12, check.stdout
    records = read_archives(job.path)
    history = {path: [each for each in records if each.url == site.url(path)] for path in [*pages, "/"]}
    assert {path: [each.kind for each in found] for path, found in history.items()} == {
        "/packed": ["request", "response", "request", "revisit"],
        "/tagged": ["request", "response", "request", "revisit"],
        "/counted": ["request", "response", "request", "response"],
        "/": [],
    }
    request, response = history["/packed"][:2]
    assert request.headers["WARC-Concurrent-To"] == response.headers["WARC-Record-ID"]
    assert response.payload.decode() == on("packed") and response.headers["WARC-IP-Address"] == "127.0.0.1"
    assert dict(response.http)["Content-Length"] == str(len(response.payload))
    for path, profile in (("/packed", "identical-payload-digest"), ("/tagged", "server-not-modified")):
        first, again = history[path][1].headers, history[path][3].headers
        assert again["WARC-Profile"] == f"http://netpreserve.org/warc/1.1/revisit/{profile}"
        assert again["WARC-Refers-To"] == first["WARC-Record-ID"]
        assert again["WARC-Refers-To-Date"] == first["WARC-Date"]
        assert again["WARC-Payload-Digest"] == first["WARC-Payload-Digest"]
        assert again.get("WARC-Truncated") == ("length" if path == "/packed" else None)
    # pywb replays the original's status and payload only for a revisit without a 304's head.
    assert history["/tagged"][3].headers["Content-Length"] == "0"


def test_a_crawl_logs_every_address_and_can_archive_and_mirror_every_reply(job, tmp_path):
    (tmp_path / "ftp").mkdir()
    (tmp_path / "ftp/plan.txt").write_text(prose("plan"), encoding="utf-8")
    named = {"Content-Disposition": 'attachment; filename="招生简章.pdf"'.encode("gbk")}
    attachment = pdf(prose("pdf"))
    site = job.web.serve(
        {
            "/robots.txt": "User-agent: *\nDisallow: /private\n",
            "/": on("/", ["/old", "/gone", "/private", "/get?id=1", "http://elsewhere.test/"]),
            "/old": web.redirect("/new"),
            "/new": off("new"),
            "/get?id=1": web.Reply(attachment, headers=named),
        }
    )
    with FtpSite(tmp_path / "ftp") as ftp:
        hosts = job.web.hosts | {ftp.host: ftp.address}
        job.crawl(
            site.url(), ftp.url("/plan.txt"), FOCUSED_HOSTS=hosts, FOCUSED_ARCHIVE="all", FOCUSED_MIRROR="all"
        )

    rows = {row[3].removeprefix(site.origin): row for row in read_log(job.path)}
    assert {url: (row[1], row[4], row[11].split(",")[0]) for url, row in rows.items()} == {
        "/": ("200", "-", "kept"),
        "/old": ("302", "L", "redirect"),
        "/new": ("200", "LR", "off-topic"),
        "/gone": ("404", "L", "status"),
        "/private": ("-9998", "L", "robots"),
        "/get?id=1": ("200", "L", "kept"),
        "http://elsewhere.test/": ("-5000", "L", "domain"),
        ftp.url("/plan.txt"): ("200", "-", "kept"),
    }
    assert (rows["/new"][5], rows["/new"][10]) == (site.url("/old"), site.url())
    assert (rows["/get?id=1"][2], rows["/get?id=1"][6]) == (str(len(attachment)), "application/pdf")
    assert archived_urls(job.path) == sorted(map(site.url, ["/", "/old", "/new", "/gone", "/get?id=1"]))
    (resource,) = (record for record in read_archives(job.path) if record.url == ftp.url("/plan.txt"))
    assert (resource.kind, resource.payload.decode()) == ("resource", prose("plan"))
    assert resource.headers["WARC-Payload-Digest"] == rows[resource.url][9]
    saved = mirrored(job.path)
    assert sorted(saved) == ["index.html", "new.html", "plan.txt", "招生简章.pdf"]
    assert saved["招生简章.pdf"] == attachment
