"""`scrapy report JOB [NAME]`"""

from __future__ import annotations

import argparse
import sys

from scrapy.exceptions import UsageError

from focused.command import BaseCommand
from focused.errors import InputError


class Command(BaseCommand):
    usage = "JOB [crawl|seeds|hosts|mimetype|responsecode|processors]"
    summary = "Write a job's six reports and show one, whether or not the job is running"

    def handle(self, args: list[str], opts: argparse.Namespace) -> None:
        from focused.reports.files import REPORTS, draw_reports, write_reports
        from focused.store import StoreError

        if len(args) not in (1, 2):
            raise UsageError("expected one job folder, and perhaps the name of a report")
        folder, name = self.find_job(args), args[1] if args[1:] else "crawl"
        if name not in REPORTS:
            raise InputError(f"there is no report {name!r}; choose from {', '.join(REPORTS)}")
        try:
            with folder.open_store() as store:
                texts = draw_reports(folder, store)
        except StoreError as error:
            raise InputError(f"the job's store cannot be read: {error}", folder.store_path) from None
        print(texts[name], end="", flush=True)
        try:
            place = write_reports(folder, texts)
        except OSError as error:
            raise InputError(f"the reports cannot be written: {error.strerror}", folder.path) from None
        print(f"All six reports are in {place}", file=sys.stderr)
