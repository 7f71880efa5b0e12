"""Reaches what a page lists by script, by running its own small scripts without a browser."""
