import time
from contextlib import closing

import pytest

from focused import urls
from focused.config.options import Options
from focused.errors import InputError
from focused.job.events import Events
from focused.job.folder import JobFolder
from focused.job.folder.checkpoints import MANUAL, TIMED, Checkpoints
from focused.job.folder.restore import restore
from focused.job.folder.writers import open_writers
from focused.records import Reply
from focused.store.links import Entry
from tests.support.archives import archived_urls, logged_as_kept
from tests.support.crawl import ONE_BY_ONE
from tests.support.pages import on
from tests.support.waiting import wait_for


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "logs").mkdir()
    return JobFolder(tmp_path)


def run(folder, steps):
    """A letter keeps a page of that name, and a full stop takes a checkpoint. Returns their names."""
    taken = []
    with (
        folder.open_store() as store,
        closing(Events(store, open_writers(folder, store, Options()))) as events,
    ):
        for step in steps:
            if step == ".":
                taken.append(Checkpoints(folder).take(MANUAL).name)
            else:
                url = f"http://uni.test/{step}"
                events.write(Entry(urls.key(url), url, "uni.test", 0), "kept", reply=Reply(200, body=b"text"))
    return taken


def pages(folder):
    """The letters of the pages, on which the store, the log and the archives agree."""
    archived = archived_urls(folder.path)
    with folder.open_store() as store:
        assert logged_as_kept(folder.path) == archived and store.tallies().get("fetched", 0) == len(archived)
    return "".join(url[-1] for url in archived)


def test_restoring_takes_the_store_the_log_and_the_archives_back_together(folder):
    run(folder, "a")
    run(folder, "b.c")
    run(folder, "d")
    for name in ("index", "deltafetch"):
        (folder.path / name).mkdir()
        (folder.path / name / "data").write_text("knows of d")
    done = restore(folder)
    assert pages(folder) == "ab" and not done.warnings and folder.state()["state"] == "stopped"
    assert not (folder.path / "index").exists() and not (folder.path / "deltafetch").exists()
    assert "".join(url[-1] for url in archived_urls(done.replaced)) == "bcd"
    run(folder, "e")
    assert pages(folder) == "abe"


def test_every_state_can_be_reached_again_after_any_restore(folder):
    empty, early, late = run(folder, ".a.b.c")
    first_end = restore(folder, early).replaced.name
    run(folder, "xyz")
    second_end = restore(folder, late).replaced.name
    assert pages(folder) == "ab"
    for name, expected in ((first_end, "abc"), (second_end, "axyz"), (early, "a"), (late, "ab")):
        assert not restore(folder, name).warnings and pages(folder) == expected
    restore(folder, empty)
    run(folder, "q")
    assert pages(folder) == "q"


@pytest.mark.parametrize("damage", [None, b"", b"not a database" * 999], ids=["missing", "empty", "corrupt"])
def test_a_lost_store_is_restored(folder, damage):
    run(folder, "a.b")
    folder.store_path.unlink()
    if damage is not None:
        folder.store_path.write_bytes(damage)
    done = restore(folder)
    assert pages(folder) == "a" and not done.can_undo and len(archived_urls(done.replaced)) == 2
    assert damage is None or (done.replaced / "job.db").read_bytes() == damage


def test_a_damaged_checkpoint_is_passed_over_unless_it_is_named(folder):
    _, late = run(folder, "a.b.c")
    with (folder.path / "checkpoints" / late / "job.db").open("r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * 8192)
    with pytest.raises(InputError, match=f"checkpoint {late} is damaged"):
        restore(folder, late)
    assert pages(folder) == "abc"
    assert late in restore(folder).warnings[0] and pages(folder) == "a"


def test_an_archive_that_was_taken_away_is_named_and_done_without(folder):
    run(folder, "a.b")
    (archive,) = folder.path.glob("archives/*.gz")
    archive.unlink()
    (warning,) = restore(folder).warnings
    assert archive.name in warning and logged_as_kept(folder.path) == ["http://uni.test/a"]


def test_an_unknown_checkpoint_is_refused_with_the_names_there_are(folder):
    run(folder, "a")
    with pytest.raises(InputError, match="there is no checkpoint here"):
        restore(folder)
    (name,) = run(folder, ".")
    with pytest.raises(InputError, match=f"no checkpoint 'last'; choose from {name}"):
        restore(folder, "last")


def test_only_the_last_three_timed_checkpoints_are_kept(folder):
    run(folder, ".")
    checkpoints = Checkpoints(folder)
    (checkpoints.path / ".new/left by a kill").mkdir(parents=True)
    for letter in "abcde":
        run(folder, letter)
        checkpoints.take(TIMED)
    kept = [(each.kind, each.fetched) for each in checkpoints.all()]
    assert kept == [(MANUAL, 0), (TIMED, 3), (TIMED, 4), (TIMED, 5)]
    assert len([path for path in checkpoints.path.iterdir() if path.is_dir()]) == 4


def chain(job, length, at_third):
    """Pages that each lead to the next. `at_third` is called while the third is being asked for."""
    site = job.web.serve({f"/{n}": on(n, [f"/{n + 1}"] * (n + 1 < length)) for n in range(length)})

    def third(hit):
        site.pages["/2"] = page
        at_third()
        return page

    page, site.pages["/2"] = site.pages["/2"], third
    return site


def test_a_crawl_goes_on_from_a_checkpoint_that_was_taken_while_it_ran(job):
    runs = []
    site = chain(job, 5, lambda: runs.extend([job.command("checkpoint"), job.command("restore")]))
    job.crawl(site.url("/0"), DOWNLOAD_TIMEOUT=100, **ONE_BY_ONE)
    taken, refused = runs
    assert taken.code == 0 and "(fetched 2, kept 2) is done" in taken.output
    assert refused.code == 1 and "running" in refused.last_line and len(job.items) == 5

    job.folder.store_path.write_bytes(b"ruined" * 1000)
    assert "-manual (fetched 2, kept 2)" in job.command("checkpoint", "--list").output
    restored = job.command("restore")
    assert restored.code == 0 and "Restored checkpoint" in restored.output
    assert sorted(job.crawl().kept) == ["/2", "/3", "/4"]
    assert archived_urls(job.path) == logged_as_kept(job.path) == [site.url(f"/{n}") for n in range(5)]


def test_a_running_job_takes_checkpoints_by_the_clock_and_on_an_order(job):
    def await_checkpoint(kind):
        wait_for(lambda: (kind, 2) in taken())

    def taken():
        return [(each.kind, each.kept) for each in Checkpoints(job.folder).all()]

    def order_one():
        await_checkpoint(TIMED)
        with job.folder.open_store() as store:
            store.notes.order("checkpoint")
        await_checkpoint(MANUAL)

    job.crawl(chain(job, 3, order_one).url("/0"), FOCUSED_CHECKPOINT_INTERVAL=0.1, DOWNLOAD_TIMEOUT=100)
    # While nothing was fetched, the clock asked for no second one.
    assert [each for each in taken() if each[1] == 2] == [(TIMED, 2), (MANUAL, 2)]


def test_a_timed_checkpoint_is_kept_though_the_clock_was_set_back(folder, monkeypatch):
    run(folder, "a")
    checkpoints = Checkpoints(folder)
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda now=time.time: now() + 86400)
        for _ in range(3):
            checkpoints.take(TIMED)
    assert checkpoints.take(TIMED) in checkpoints.all() and len(checkpoints.all()) == 3
