"""The default strategy, which learns from every fetch which links pay."""

from focused.ranking.learn.strategy import Learn

__all__ = ["Learn"]
