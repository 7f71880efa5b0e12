"""Transactions that share a commit."""

import sqlite3

import pytest

from focused.store import Store, StoreError


@pytest.fixture
def stores(tmp_path):
    """The crawl's connection, and another process's."""
    with Store.open(tmp_path / "job.db") as own, Store.open(tmp_path / "job.db") as other:
        yield own, other


def join(store, *names, error=None):
    with store.database.grouped() as group, store.transaction():
        for name in names:
            store.notes.write(name, 1)
            store.database.counts["notes"] += 1
        if error:
            raise error
    return group


def test_a_group_shows_to_others_only_once_it_is_flushed(stores):
    own, other = stores
    group = join(own, "a")
    assert join(own, "b") == group
    assert (own.notes.under(""), own.tallies(), other.notes.under("")) == ({"a": 1, "b": 1}, {"notes": 2}, {})
    own.database.flush(group)
    assert (other.notes.under(""), other.tallies()) == ({"a": 1, "b": 1}, {"notes": 2})


@pytest.mark.parametrize("failing", range(3))
def test_a_member_that_fails_takes_no_other_with_it(stores, failing):
    own, other = stores
    for number in range(3):
        if number == failing:
            with pytest.raises(KeyError):
                join(own, "lost", error=KeyError())
        else:
            group = join(own, f"kept {number}")
    own.database.flush(group)
    assert set(other.notes.under("")) == {f"kept {number}" for number in range(3) if number != failing}
    assert other.tallies() == {"notes": 2}


def test_any_other_transaction_or_a_snapshot_commits_the_group_first(stores):
    own, other = stores
    join(own, "a")
    with pytest.raises(KeyError), own.transaction():
        raise KeyError
    assert set(other.notes.under("")) == {"a"}
    join(own, "b")
    with own.database.snapshot():
        assert set(other.notes.under("")) == {"a", "b"}


def test_once_a_group_is_lost_nothing_more_is_written_and_earlier_groups_still_count(stores):
    own, other = stores
    own.database.flush(earlier := join(own, "a"))
    group = join(own, "b")
    own.database.run("CREATE TRIGGER fault BEFORE INSERT ON notes BEGIN SELECT RAISE(ROLLBACK, 'full'); END")
    with pytest.raises(sqlite3.IntegrityError):
        join(own, "c")
    for write in (lambda: own.database.flush(group), lambda: join(own, "d"), lambda: own.notes.write("e", 1)):
        with pytest.raises(StoreError):
            write()
    own.database.flush(earlier)
    assert set(other.notes.under("")) == {"a"}
