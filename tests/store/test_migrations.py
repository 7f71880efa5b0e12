"""A job of the first format opens wherever it lies, also where it cannot be migrated."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from focused.job.folder import JobFolder
from focused.search import search
from focused.store import Store, StoreError, backup, database, postgres, schema, sqlite
from focused.store.changes import Change
from tests.support.modes import read_only

FIRST = Path(__file__).parents[1] / "job" / "formats" / "format-1.zip"


def kept(store):
    return [(each.page.url, each.change) for each in store.pages.ranked()]


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
@pytest.mark.parametrize("folder_is_writable", [False, True])
def test_a_read_only_job_is_read_and_left_as_it_is(tmp_path, folder_is_writable):
    shutil.unpack_archive(FIRST, tmp_path)
    with JobFolder(tmp_path / "job").open_store() as store:
        pages = kept(store)
    found = search([JobFolder(tmp_path / "job")], "招生").total
    with tempfile.TemporaryDirectory() as root:
        shutil.unpack_archive(FIRST, root)
        job = JobFolder(Path(root, "job"))
        before = job.store_path.read_bytes()
        with read_only(Path(root), but=[job.path] if folder_is_writable else []):
            with job.open_store() as store:
                assert kept(store) == pages and not list(store.changes.after())
                with pytest.raises(StoreError, match="readonly"):
                    store.notes.write("note", 1)
            assert search([job], "招生").total == found == len(pages) > 0
        assert job.store_path.read_bytes() == before


def test_a_shared_job_is_read_by_a_guest_and_migrated_by_its_owner(tmp_path, monkeypatch, postgres_server):
    address = postgres_server.new_database().address
    shutil.unpack_archive(FIRST, tmp_path)
    with monkeypatch.context() as first_release:
        for module in (database, postgres, sqlite):
            first_release.setattr(module, "FORMAT", 1)
        for module in (database, backup):
            first_release.setattr(module, "MIGRATIONS", schema.MIGRATIONS[:1])
        with Store.open(tmp_path / "job" / "job.db") as local, Store.connect(address, "job", "") as shared:
            backup.copy_job(local.database, shared.database)
            shared.database.run("CREATE USER guest IN ROLE pg_read_all_data")
    with Store.open(tmp_path / "job" / "job.db") as local:
        pages, key = kept(local), local.pages.best(1)[0].key
    with Store.connect(address.replace("focused@", "guest@"), "job", "") as guest:
        assert kept(guest) == pages and not list(guest.changes.after())
    with Store.connect(address, "job", "") as owner:
        assert kept(owner) == pages
        owner.changes.add(Change(key, 1.0, "changed", "title"))
    with Store.connect(address, "job", "") as owner:
        assert owner.pages.get(key).change == "changed"
