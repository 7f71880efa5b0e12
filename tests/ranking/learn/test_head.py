import numpy as np
import pytest

from focused.ranking.learn.evidence import Evidence
from focused.ranking.learn.head import Head
from focused.ranking.learn.model import prepare


@pytest.fixture
def head():
    return Head(lambda links: links.rows[0].copy(), capacity=32)


def put(head, scores, stored=None):
    """Adds links by key, which also gives their host: h0, h1 or h2."""
    links = prepare(Evidence.blank(len(scores)))
    links.rows[0] = list(scores.values())
    stored = links.rows[0] if stored is None else np.full(len(scores), stored, np.float32)
    head.put(list(scores), [f"h{key % 3}" for key in scores], links, stored)


def drain(head, ready=lambda host: True):
    keys = []
    while best := head.best(ready):
        keys.append(best[0])
        head.discard(best[0])
    return keys


def test_the_best_goes_first_and_ties_go_in_the_order_found(head):
    put(head, {5: 0.1, 4: 0.9, 3: 0.1, 2: 0.1, 1: 0.5})
    put(head, {2: 0.7})
    head.discard(1)
    assert drain(head) == [4, 2, 5, 3]


def test_hosts_that_are_not_ready_keep_their_links(head):
    put(head, {key: key / 10 for key in range(1, 8)})
    assert drain(head, lambda host: host == "h2") == [5, 2]
    assert drain(head) == [7, 6, 4, 3, 1]


def test_it_defers_to_the_frontier_when_better_links_are_outside(head):
    put(head, {1: 0.9, 2: 0.1})
    head.floor = 0.5
    assert head.best(lambda host: host == "h2") is None


def test_a_flood_of_links_leaves_the_best_in(head):
    put(head, {key: (key * 37 % 500) / 500 for key in range(500)})
    assert len(head) <= 32
    assert [key * 37 % 500 for key in drain(head)[:24]] == list(range(499, 475, -1))


def test_only_priorities_that_are_far_off_are_corrected_and_only_once(head):
    put(head, {1: 0.5, 2: 0.51, 3: 1.0, 4: 0.25}, stored=0.5)
    assert [head.corrections(1) for _ in range(3)] == [[(3, 1.0)], [(4, 0.25)], []]
