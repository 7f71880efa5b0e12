import random

import pytest

from focused.ranking.pagerank import jump, pagerank
from focused.search.graph import inflows, rank_levels
from focused.store.visits import pack


def test_agrees_with_the_frontiers_pagerank_on_a_graph_of_several_chunks(tmp_path):
    chance = random.Random(1)
    rows = [(key, chance.random(), pack(chance.sample(range(-1500, 1600), 80))) for key in range(-1500, 1500)]
    keys, inflow = inflows(lambda: rows, tmp_path)
    whole = pagerank(rows)
    expected = whole.weights[whole.fetched] - [jump(relevance) for _, relevance, _ in rows]
    assert keys.tolist() == list(range(-1500, 1500))
    assert inflow == pytest.approx(expected, rel=0.02)


def test_pages_fetched_between_the_two_readings_are_left_for_next_time(tmp_path):
    rows = [(1, 1.0, pack([2])), (2, 1.0, b"")]
    readings = iter([rows, [*rows, (3, 1.0, pack([1]))]])
    keys, levels = rank_levels(lambda: next(readings), tmp_path)
    assert (keys.tolist(), levels.tolist()) == ([1, 2], [0.0, 1.0])
