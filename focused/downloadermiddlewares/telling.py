"""How a middleware speaks to the user, whether or not its spider has a job."""

from __future__ import annotations

import logging

from scrapy.crawler import Crawler

from focused.errors import InputError
from focused.job.job import Job

logger = logging.getLogger(__name__)


def job_of(crawler: Crawler) -> Job | None:
    job = getattr(crawler.spider, "job", None)
    return job if isinstance(job, Job) else None


def warn(crawler: Crawler, message: str) -> None:
    """A job says it again in its summary."""
    if job := job_of(crawler):
        job.notify(message, logging.WARNING)
    else:
        logger.warning("%s", message)


def bad_value(crawler: Crawler, keys: tuple[str, ...], cause: object) -> InputError:
    """`keys` start with "sites" or "settings". The error names their line, if the topic file has them."""
    job, message = job_of(crawler), f"{'.'.join(keys).removeprefix('settings.')}: {cause}"
    if job and keys[:2] in job.plan.spec.lines:
        return InputError(message, job.plan.spec.source, job.plan.spec.line_of(*keys))
    return InputError(message)
