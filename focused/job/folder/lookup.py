"""Finds the job that is named on a command line, or says which one may have been meant."""

from __future__ import annotations

import difflib
from collections.abc import Sequence
from pathlib import Path

from scrapy.settings import BaseSettings

from focused.config.options import Options
from focused.errors import InputError
from focused.job.folder import JobFolder

_JOBS_SHOWN = 5


def is_job(written: str) -> bool:
    try:
        return bool(written) and JobFolder(written).store_path.is_file()
    except (OSError, RuntimeError):  # A word to search for may be too long for a name, or begin with ~.
        return False


def jobs_in(folder: Path) -> list[str]:
    """The last used first."""
    try:
        return [str(job.path) for job in JobFolder.all_in(folder)]
    except OSError:
        return []


def find_job(args: Sequence[str], settings: BaseSettings) -> JobFolder:
    """The job that is the first of `args`."""
    if not is_job(args[0]) and (advice := _advice(args, settings)):
        raise InputError(f"there is no job here; {advice}", args[0])
    return JobFolder.existing(args[0])


def _advice(args: Sequence[str], settings: BaseSettings) -> str | None:
    if later := next(filter(is_job, args[1:]), None):
        return f"put {later} first"
    path = Path(args[0])
    home = Path(settings["FOCUSED_JOBS"] or Options().jobs).expanduser()
    jobs = jobs_in(path) or jobs_in(path.parent) or jobs_in(home)
    by_name = {Path(job).name: job for job in jobs}
    if close := difflib.get_close_matches(path.name, by_name, n=1, cutoff=0.75):
        return f"did you mean {by_name[close[0]]}?"
    return f"the latest jobs are {', '.join(jobs[:_JOBS_SHOWN])}" if jobs else None
