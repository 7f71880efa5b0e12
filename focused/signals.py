"""Signals that the suite's components send, beside Scrapy's own."""

# robots.txt was fetched and parsed. Arguments: host (str), delay (float, 0 if none), sitemaps (list of str).
robots_read = object()
