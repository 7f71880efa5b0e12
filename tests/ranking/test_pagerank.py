import struct

import numpy as np
import pytest

from focused.ranking import pagerank as module
from focused.ranking.pagerank import DAMPING, PageRank, jump, pagerank
from tests.support.memory_crawl import MemoryQueue


def row(key, relevance, *links):
    return key, relevance, struct.pack(f"<{len(links)}q", *links)


def test_ranks_are_the_stationary_distribution_of_the_biased_surfer():
    graph = {0: (0.9, [1, 2]), 1: (0.0, [2, 3]), 2: (0.4, [0]), 4: (0.2, [])}
    jumps = np.array([jump(graph[key][0]) if key in graph else 0 for key in range(5)])
    moves = np.tile(jumps / jumps.sum(), (5, 1))
    for key, (_, links) in graph.items():
        if links:
            moves[key] *= 1 - DAMPING
            moves[key, links] += DAMPING / len(links)
    ranks = pagerank(row(key, relevance, *links) for key, (relevance, links) in graph.items())
    assert [ranks[key] for key in range(5)] == pytest.approx(np.linalg.matrix_power(moves, 500)[0], abs=1e-5)


def test_one_relevant_page_outvotes_several_irrelevant_ones():
    ranks = pagerank([row(1, 0.9, -10), *(row(key, 0.0, 20) for key in range(2, 9))])
    assert ranks[-10] > 10 * ranks[20]
    assert 99 not in ranks


def test_an_empty_graph_has_no_ranks():
    assert dict(pagerank([])) == {}


def test_the_link_that_most_relevant_pages_share_goes_first(topic, site):
    site.add("/", 0, ["/a", "/b", "/c"])
    site.add("/a", 0.9, ["/only-a", "/shared"])
    site.add("/b", 0.9, ["/only-b", "/shared"])
    order = site.order(PageRank(topic))
    assert order.index("/shared") < order.index("/only-b") < order.index("/c")


@pytest.mark.parametrize(("most_links", "priority"), [(100, DAMPING * jump(1.0)), (1, 0.0)])
def test_a_resumed_job_is_ranked_from_its_graph_unless_that_is_too_large(
    most_links, priority, topic, site, monkeypatch
):
    monkeypatch.setattr(module, "MOST_LINKS", most_links)
    queue, link = MemoryQueue(), site.queued("/a")
    queue.queued[link.key] = link
    queue.pages.append(row(1, 1.0, link.key))
    PageRank(topic).upkeep(queue)
    assert queue.queued[link.key].priority == pytest.approx(priority)
