"""The files that record a crawl: crawl.log, WARC archives with their indexes, and the mirror folder."""
