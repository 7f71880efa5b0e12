"""Full-text search of the pages that jobs have kept."""

from focused.search.finder import search
from focused.search.results import Hit, Results

__all__ = ["Hit", "Results", "search"]
