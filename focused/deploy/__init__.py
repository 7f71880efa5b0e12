"""Starter projects, eggs and scrapyd nodes."""
