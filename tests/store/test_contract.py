"""What every store must do. The `store` fixture is SQLite and then PostgreSQL."""

from dataclasses import replace

import pytest

from focused.errors import InputError
from focused.records import Event, Page, Reply, Verdict
from focused.store import schema, views
from focused.store.links import Entry, State
from focused.store.pages import Stored
from focused.store.statistics import Statistics
from focused.store.visits import Visit, pack

HOSTILE = "招生 '); DROP TABLE links; -- %s ? \\"
LOW, HIGH = -(2**63), 2**63 - 1


def link(key, **fields):
    return Entry(key, f"http://a.test/{key}", "a.test", 1)._replace(**fields)


def page(key, relevance, outcome="kept"):
    return Stored(
        key, Page(f"http://a.test/{key}", text=HOSTILE), Verdict(relevance, (("招生", 1.0),)), outcome, 1.5
    )


def test_a_link_comes_back_as_it_was_stored(open_store):
    entries = [link(LOW, priority=0.1, evidence=b"\0\xff", anchor=HOSTILE, source=HIGH), link(HIGH)]
    open_store().links.add(entries)
    store = open_store()
    assert [store.links.get(key) for key in (LOW, HIGH, 0)] == [*entries, None]
    assert list(store.links.batches()) == [entries] and set(store.links.known([LOW, 5])) == {LOW}


def test_a_transaction_commits_whole_or_not_at_all(open_store):
    store = open_store()
    with pytest.raises(ZeroDivisionError), store.transaction():
        store.links.add([link(1)])
        store.pages.save(page(1, 0.9))
        store.notes.write("note", 1)
        raise ZeroDivisionError
    store.links.add([link(2)])
    other = open_store()
    assert (other.links.get(1), other.pages.outcome(1), other.notes.read("note")) == (None, None, None)
    assert other.tallies() == {"queued/": 1}


def test_the_queue_is_in_order_of_priority_and_then_of_finding(store):
    store.links.add(
        [link(1, priority=1), link(2, priority=2, host="b.test"), link(3, priority=1), link(4, priority=9)]
    )
    store.links.move([4], State.HELD, "trap")
    store.links.change(4, trap=7)
    assert [each.key for each in store.links.best(9)] == [2, 1, 3]
    assert sorted(store.links.heads()) == [("a.test", 1), ("b.test", 2)]
    assert store.links.place(store.links.get(3)) == 3
    assert [each.key for each in store.links.aside(State.HELD, trap=7)] == [4]
    assert store.tallies() == {"queued/": 3, "held/trap": 1}


def test_a_page_is_stored_once_and_its_changes_can_be_followed(store):
    store.links.add([link(1), link(2, source=1, label="标签"), link(3)])
    for each in (page(1, 0.6), page(2, 0.9), page(3, 0.1, "off-topic")):
        store.pages.save(replace(each, signature=b"s"), bands=[HIGH])
    seen = store.pages.last_serial()
    store.pages.save(page(1, 0.6, "gone"))
    (best,) = store.pages.ranked()
    assert (best.page, best.verdict, best.referrer, best.anchor) == (
        page(2, 0).page,
        page(2, 0.9).verdict,
        link(1).url,
        "标签",
    )
    assert [[each.key for each in batch] for batch in store.pages.batches(after=seen)] == [[1]]
    assert store.pages.sharing([HIGH, 1]) == [(2, b"s")] and store.tallies()["kept"] == 1


def test_visits_give_the_graph_and_what_is_due(store):
    store.visits.save(Visit(1, 0.5, due=10, targets=pack([LOW, HIGH])))
    store.visits.save(Visit(2, due=30))
    store.visits.save(Visit(2, 0.25, due=20))
    assert store.visits.get(1).target_keys == (LOW, HIGH)
    assert [row[:2] for row in store.visits.graph()] == [(1, 0.5), (2, 0.25)]
    assert (store.visits.due(15), store.visits.due(25), store.visits.next_due()) == ([1], [1, 2], 10)


def test_the_journal_adds_up_for_reports_and_charts(store):
    for time, outcome in ((100.2, "kept"), (100.9, "off-topic"), (101.1, "kept")):
        store.journal.add(Event(time, 1, "http://a.test/", outcome, reply=Reply(200, body=b"12345")))
    statistics = Statistics(store.database)
    with statistics.snapshot():
        assert sorted((each.outcome, each.total, each.bytes) for each in statistics.tries()) == [
            ("kept", 2, 10),
            ("off-topic", 1, 5),
        ]
    assert sum(second.fetched for second in views.seconds(store, 0, views.journal_end(store))) == 3
    assert store.tallies() == {"fetched": 3, "bytes": 15, "status/200": 3}


def test_an_order_reaches_every_worker_that_was_running_and_none_that_starts_later(open_store):
    first, second = open_store(), open_store()
    assert first.notes.orders() == second.notes.orders() == []
    open_store().notes.order("block", "a.test")
    first.notes.obeyed(first.notes.orders()[0][0])
    assert first.notes.orders() == open_store().notes.orders() == []
    assert [order[1:] for order in second.notes.orders()] == [("block", "a.test")]


def test_a_job_of_a_later_format_is_refused(open_store):
    database = open_store().database
    later = schema.FORMAT + 1
    database.run(
        f"COMMENT ON SCHEMA focused_job IS 'format {later}'"
        if database.shared
        else f"PRAGMA user_version = {later}"
    )
    with pytest.raises(InputError, match=f"has format {later}; upgrade"):
        open_store()


def test_the_links_that_are_left_and_the_revisits_among_them_are_counted(store):
    assert not store.links.any_left()
    store.links.add([link(1), link(2, visited=1), link(3, visited=1, state=State.WAITING)])
    store.links.add([link(4, visited=1, state=State.DONE)])
    assert store.links.any_left() and store.links.count_revisits() == {"a.test": 2}
    assert store.links.addresses_of("a.test", 1) == [(1, "http://a.test/1")]


def test_a_page_knows_its_copies(store):
    store.links.add([link(LOW), link(HIGH)])
    store.pages.save(page(LOW, 1, "duplicate"))
    for _ in range(2):
        store.pages.add_copy(HIGH, LOW)
    assert store.pages.copies(HIGH) == [(LOW, "duplicate", None)]
    store.pages.drop_copy(HIGH, LOW)
    assert not store.pages.copies(HIGH)
