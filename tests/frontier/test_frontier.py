import random
from collections import Counter

import pytest

from focused.config.sites import Sites
from focused.frontier.frontier import URGENT, Frontier
from focused.frontier.politeness import Hosts
from focused.ranking import Strategy
from focused.store import Interrupted
from focused.store.links import Entry, State


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def link(key, host="a", priority=0.0):
    return Entry(key, f"http://{host}/{key}", host, 1, priority)


def open_frontier(store, clock, connections=2, delay=0.0, sites=None):
    return Frontier(store, Hosts(connections, delay, Sites(sites)), Strategy(None), clock)


def add(store, frontier, *entries):
    store.links.add(entries)
    for entry in entries:
        frontier.offer(entry.host, entry.priority)


def finish(store, frontier, lease):
    store.links.move([lease.entry.key], State.DONE, "kept")
    lease.host.answered_at = frontier.clock()
    frontier.release(lease)


def drain(store, frontier):
    keys = []
    while lease := frontier.lease():
        keys.append(lease.entry.key)
        finish(store, frontier, lease)
    return keys


def test_links_come_by_priority_across_hosts_and_then_in_the_order_found(store):
    frontier = open_frontier(store, Clock())
    add(
        store,
        frontier,
        link(1, "a", 1),
        link(2, "b", 3),
        link(3, "a", 2),
        link(4, "b", 1),
        link(5, "c", URGENT),
    )
    assert drain(store, frontier) == [5, 2, 3, 1, 4]


def test_a_queued_link_rises_and_falls(store):
    frontier = open_frontier(store, Clock())
    add(store, frontier, link(1, "a", 3), link(2, "b", 2), link(3, "c", 1))
    frontier.reprioritise([(3, 9), (1, 0)])
    assert drain(store, frontier) == [3, 2, 1]


def test_a_host_in_its_delay_holds_up_no_other(store):
    clock = Clock()
    frontier = open_frontier(store, clock, sites={"slow": {"delay": 5}})
    add(store, frontier, link(1, "slow", 9), link(2, "slow", 9), link(3, "fast", 1))
    assert drain(store, frontier) == [1, 3]
    assert (frontier.next_wake(), frontier.waits()) == (5, {"slow": (5, "its delay")})
    clock.now = 5
    assert drain(store, frontier) == [2]
    assert not frontier.pending()


def test_a_host_gets_one_connection_until_it_has_answered(store):
    frontier = open_frontier(store, Clock(), connections=3)
    add(store, frontier, *map(link, range(9)))
    first = frontier.lease()
    assert frontier.lease() is None
    finish(store, frontier, first)
    assert [bool(frontier.lease()) for _ in range(4)] == [True, True, True, False]


def test_a_lease_that_sent_nothing_costs_its_host_no_delay(store):
    frontier = open_frontier(store, Clock(), delay=60)
    add(store, frontier, link(1), link(2))
    lease = frontier.lease()
    store.links.move([1], State.REFUSED, "robots")
    frontier.release(lease, used=False)
    assert frontier.lease().entry.key == 2


def test_only_the_hosts_that_wake_soonest_are_looked_at_for_the_status(store):
    frontier = open_frontier(store, Clock())
    add(store, frontier, *(link(n, f"h{n}") for n in range(50)))
    for n in range(50):
        frontier.hosts[f"h{n}"].hold(100 - n, "a reason")
    assert frontier.lease() is None
    frontier.hosts.update({f"h{n}": None for n in range(47)})
    assert list(frontier.waits(3).items()) == [(f"h{n}", (100 - n, "a reason")) for n in (49, 48, 47)]


def test_a_retry_outlasts_a_transaction_that_is_interrupted(store, monkeypatch):
    def interrupted(*_):
        raise Interrupted

    clock = Clock()
    frontier = open_frontier(store, clock)
    add(store, frontier, link(1))
    frontier.retry(link(1), 2, "timeout", "")
    clock.now = 2
    with monkeypatch.context() as patch, pytest.raises(Interrupted):
        patch.setattr(store.links, "move", interrupted)
        frontier.lease()
    assert drain(store, frontier) == [1]


def test_a_sweep_meets_every_queued_link_once_a_pass(store):
    frontier = open_frontier(store, Clock())
    add(store, frontier, *map(link, range(100)))
    store.links.move(range(10, 90), State.DONE)
    seen = [each.key for _ in range(11) for each in frontier.sweep(3)]
    assert seen[:20] == [*range(10), *range(90, 100)]


@pytest.mark.parametrize("seed", range(8))
def test_no_link_is_lost_or_done_twice_through_adds_leases_failures_and_kills(open_store, seed):
    chance, clock, store = random.Random(seed), Clock(), open_store()
    frontier = open_frontier(store, clock, delay=1.0)
    priorities, hosts, done, leases, started = {}, {}, Counter(), [], {}

    def best_ready():
        queued = {each.key for each in store.links.best(10_000)} - {lease.entry.key for lease in leases}
        ready = {name for name in set(hosts.values()) if is_ready(frontier.hosts[name])}
        return max((priorities[key] for key in queued if hosts[key] in ready), default=None)

    def is_ready(host):
        return not host.full and host.wait(clock.now)[0] <= 0

    for _ in range(400):
        action = chance.choices(
            ["add", "lease", "finish", "fail", "rank", "wait", "crash", "kill"], [6, 9, 6, 2, 2, 4, 1, 0.5]
        )[0]
        if action == "add":
            key = len(priorities)
            priorities[key], hosts[key] = chance.randrange(8), chance.choice("abcde")
            add(store, frontier, link(key, hosts[key], priorities[key]))
        elif action == "lease":
            frontier._wake(clock.now)
            expected, lease = best_ready(), frontier.lease()
            assert (lease and lease.entry.priority) == expected
            if lease:
                assert clock.now >= started.get(lease.host.name, -1) + 1 and lease.host.active <= 2
                started[lease.host.name] = clock.now
                leases.append(lease)
        elif action == "rank" and (queued := frontier.best(50)):
            key = chance.choice(queued).key
            priorities[key] = chance.randrange(8)
            frontier.reprioritise([(key, priorities[key])])
        elif action == "wait":
            clock.now += chance.choice([0.5, 1, 2])
        elif action == "kill":
            store.close()
            store, leases, started = open_store(), [], {}
            if store.shared:  # The cluster does this, once the dead worker's claims have lapsed.
                store.links.move([each.key for each in store.links.aside(State.WAITING)], State.QUEUED)
            frontier = open_frontier(store, clock, delay=1.0)
        elif action in ("finish", "fail", "crash") and leases:
            lease = leases.pop(chance.randrange(len(leases)))
            if action == "finish":
                done[lease.entry.key] += 1
                finish(store, frontier, lease)
                continue
            if action == "fail":
                frontier.retry(lease.entry, 3, "timeout", "")
            else:
                with pytest.raises(ZeroDivisionError), store.transaction():
                    store.links.move([lease.entry.key], State.DONE)
                    raise ZeroDivisionError
            frontier.release(lease)

    for lease in leases:
        frontier.release(lease)
    while frontier.pending():
        clock.now += 1
        done.update(drain(store, frontier))
    assert done == Counter(priorities.keys())
    assert store.tallies() == {"done/kept": len(priorities)}
