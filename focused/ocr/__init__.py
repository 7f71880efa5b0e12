"""Reads scanned files, and articles that are only pictures, beside the crawl."""
