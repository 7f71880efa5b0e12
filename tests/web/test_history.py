from focused.records import Event, Reply
from focused.web.history import LONGEST_GAP, MOST_POINTS, History

START = 1_700_000_000


def answers(store, times):
    with store.transaction():
        for time in times:
            outcome = "off-topic" if time % 4 else "kept"
            store.journal.add(Event(START + time, time, "", outcome, reply=Reply(200, body=b"12345")))


def test_a_long_crawl_fits_in_few_points_however_often_it_was_looked_at(store):
    watched = History()
    for start in range(0, 1000, 50):
        answers(store, range(start, start + 50))
        history = watched.read(store)
    assert history == History().read(store)
    assert MOST_POINTS / 2 <= len(history["points"]) <= MOST_POINTS
    totals = [
        sum(point[name] for point in history["points"]) for name in ("seconds", "fetched", "kept", "bytes")
    ]
    assert totals == [1000, 1000, 250, 5000]


def test_the_days_between_runs_are_left_out(store):
    answers(store, [0, 1, 500_000])
    last = History().read(store)["points"][-1]
    assert (last["elapsed"], last["time"]) == (1 + LONGEST_GAP, START + 500_000)


def test_a_job_that_was_put_back_is_read_afresh(store):
    watched = History()
    answers(store, range(10))
    watched.read(store)
    store.database.run("DELETE FROM journal WHERE id > 5")
    answers(store, range(20, 30))
    assert watched.read(store) == History().read(store)
