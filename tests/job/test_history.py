from dataclasses import replace

from focused.job.history import History, before_last_run
from focused.records import Page, Verdict
from focused.store import changes
from focused.store.links import Entry
from focused.store.pages import Stored


def fetch(store, text, outcome="kept"):
    """Store another version of the one page."""
    earlier = store.pages.get(1)
    if not earlier:
        store.links.add([Entry(1, "http://a.test/", "a.test", 0)])
    fetched = earlier.fetched + 1.1 if earlier else 0.1
    stored = Stored(1, Page("http://a.test/", title=text, text=text), Verdict(1.0), outcome, fetched)
    store.pages.save(stored)
    return History(store, True).replaced(earlier, stored).change


def test_a_page_is_new_changed_gone_and_new_again(store):
    history = History(store, True)
    assert [fetch(store, "a"), store.pages.get(1).change] == ["new", "new"]
    history.begin_run()
    assert [fetch(store, "b"), store.pages.get(1).change] == ["changed", "changed"]
    history.gone(stored := store.pages.get(1), "HTTP 404")
    store.pages.save(replace(stored, outcome="gone"))
    assert fetch(store, "c") == "new"
    fetch(store, "d", "off-topic")
    assert [
        (each.change, each.title, each.reason) for each in store.changes.after(before_last_run(store))
    ] == [
        ("changed", "b", ""),
        ("gone", "b", "HTTP 404"),
        ("new", "c", ""),
        ("gone", "c", "rewritten, and dropped as off-topic"),
    ]
    assert [each.page.text for each in store.changes.versions(1)] == ["c", "b", "a"]


def test_history_is_bounded_and_dropped_versions_never_push_out_kept_ones(store):
    for number in range(30):
        fetch(store, f"kept {number}")
    for number in range(10):
        fetch(store, f"closed {number}", "off-topic")
    texts = [each.page.text for each in store.changes.versions(1)]
    assert texts == ["closed 8", "kept 29", "kept 28", "kept 27", "kept 26", "kept 25"]
    left = list(store.changes.after())
    assert len(left) == changes.MOST_CHANGES and left[-1].change == "gone"
