"""The order of fetches: which link is most likely to lead to the topic."""

from focused.ranking.best_first import BestFirst
from focused.ranking.by_depth import BreadthFirst, DepthFirst
from focused.ranking.learn import Learn
from focused.ranking.pagerank import PageRank
from focused.ranking.strategy import Guide, Queue, Strategy

STRATEGIES: dict[str, type[Strategy]] = {
    "learn": Learn,
    "best-first": BestFirst,
    "breadth-first": BreadthFirst,
    "depth-first": DepthFirst,
    "pagerank": PageRank,
}


def make_strategy(name: str, topic: Guide) -> Strategy:
    """A fresh strategy, by one of the names in `STRATEGIES`."""
    return STRATEGIES[name](topic)


__all__ = ["STRATEGIES", "BestFirst", "Queue", "Strategy", "make_strategy"]
