"""`focused.crawl` and `focused.open_job`, for scripts and notebooks."""

from focused.api.crawling import crawl
from focused.api.job import Job, open_job

__all__ = ["Job", "crawl", "open_job"]
