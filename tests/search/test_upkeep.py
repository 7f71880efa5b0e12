import os
import shutil
import signal
import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path

import pytest

from focused.errors import InputError
from focused.search.index import IndexFolder
from focused.search.upkeep import catch_up
from focused.store.pages import GONE, KEPT
from tests.search.jobs import Filled
from tests.support.modes import read_only


@pytest.fixture
def indexed(filled):
    filled.add("a", text="招生计划")
    filled.add("b", text="招生简章")
    assert filled.found("招生") == {"a", "b"}
    return filled


def test_a_search_catches_up_with_new_changed_and_lost_pages(indexed):
    indexed.add("a", text="录取名单")
    indexed.add("b", text="招生简章", outcome=GONE)
    indexed.add("c", text="招生问答")
    indexed.add("d", text="招生广告", outcome="off-topic")
    assert (indexed.found("招生"), indexed.found("录取")) == ({"c"}, {"a"})


def test_a_search_of_a_current_index_writes_nothing(indexed):
    folder = IndexFolder(indexed.path)
    files = [folder.path / "meta.json", folder.ranks_path]
    before = [path.stat().st_mtime_ns for path in files]
    indexed.search("简章")
    assert [path.stat().st_mtime_ns for path in files] == before


@pytest.mark.parametrize("pattern", ["meta.json", "*.term", "*.store", "*.pos", "*.fast", "standings"])
@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:20])])
def test_a_damaged_index_is_rebuilt(indexed, pattern, harm):
    paths = list(IndexFolder(indexed.path).path.glob(pattern))
    assert paths
    for path in paths:
        harm(path)
    assert indexed.found("招生简章") == {"b"}


def test_an_index_of_another_format_is_replaced(indexed):
    path = IndexFolder(indexed.path).path
    path.rename(path.with_name("format-0"))
    assert indexed.found("招生") == {"a", "b"}
    assert list(path.parent.glob("format-*")) == [path]


@pytest.mark.parametrize("since", [[], ["x"], ["x", "y"]])
def test_an_index_that_was_ahead_of_its_store_is_rebuilt(indexed, tmp_path, since):
    shutil.copy(indexed.folder.store_path, tmp_path / "older.db")
    indexed.add("lost", text="招生")
    assert "lost" in indexed.found("招生")
    shutil.copy(tmp_path / "older.db", indexed.folder.store_path)
    for name in since:
        indexed.add(name, text="招生")
    assert indexed.found("招生") == {"a", "b", *since}


def test_a_search_waits_for_another_writer_and_misses_nothing(filled):
    filled.add("a", text="招生")
    with filled.folder.held(), ThreadPoolExecutor() as pool:
        with IndexFolder(filled.path).lock():
            searching = pool.submit(filled.found, "招生")
            assert not wait([searching], timeout=0.3).done
        assert searching.result() == {"a"}


def test_a_long_catch_up_is_announced_and_may_be_stopped(filled, caplog):
    with filled.together():
        for number in range(750):
            filled.add(str(number), text="招生", outcome="off-topic" if number >= 720 else KEPT)
    catch_up(filled.folder, stop=iter([False, True, True]).__next__)  # after the first batch, of 200
    assert filled.search("招生").total == filled.search("招生").total == 720
    assert caplog.messages == [f"Indexing 520 new pages of {filled.path} before searching"]


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_a_read_only_job_is_searched_if_it_was_indexed():
    with tempfile.TemporaryDirectory() as root:
        indexed, bare = Filled(Path(root, "indexed")), Filled(Path(root, "bare"))
        indexed.set_synonyms({"研究生": ["硕士"]})
        indexed.add("a", text="硕士招生")
        before = indexed.search("研究生招生")
        with read_only(Path(root)):
            assert indexed.search("研究生招生") == before and before.total == 1
            with pytest.raises(InputError, match="bare"):
                bare.search("招生")


@contextmanager
def no_file_larger_than(size):
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_on_a_full_disk_the_index_answers_as_it_stands_and_catches_up_later(indexed, caplog):
    words = " ".join(f"w{number * 7919 % 100_003}" for number in range(30_000))
    indexed.add("large", text=f"招生 {words}")
    with no_file_larger_than(40_000):
        assert indexed.found("招生") == {"a", "b"}
    assert "may be missing" in caplog.text
    assert indexed.found("招生") == {"a", "b", "large"}
    shutil.rmtree(indexed.path / "index")
    with no_file_larger_than(40_000), pytest.raises(InputError, match=r"index cannot be built.*too large"):
        indexed.search("招生")
