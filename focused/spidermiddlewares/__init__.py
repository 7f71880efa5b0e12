"""Middlewares that judge pages, rank links and commit results."""
