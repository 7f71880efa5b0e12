"""`scrapy restore JOB [NAME]`"""

from __future__ import annotations

import argparse
import contextlib
import shlex
import sys

from scrapy.exceptions import UsageError

from focused.command import BaseCommand


class Command(BaseCommand):
    usage = "JOB [NAME]"
    summary = "Take a job back to a checkpoint, by default the latest, and keep what that replaces"

    def handle(self, args: list[str], opts: argparse.Namespace) -> None:
        from focused.job.folder import JobFolder
        from focused.job.folder.restore import restore
        from focused.reports.files import draw_reports, write_reports
        from focused.store import StoreError

        if len(args) not in (1, 2):
            raise UsageError("expected one job folder, and perhaps the name of a checkpoint")
        folder = JobFolder(args[0])
        if not folder.path.is_dir():  # A job that has lost its store can still be restored.
            folder = self.find_job(args)
        done = restore(folder, *args[1:])
        with folder.open_store() as store, contextlib.suppress(OSError, StoreError):
            write_reports(folder, draw_reports(folder, store))
        for warning in done.warnings:
            print(f"warning: {warning}", file=sys.stderr)
        print(f"Restored checkpoint {done.checkpoint}.")
        print(f"What it replaced is in {done.replaced}.")
        if done.can_undo:
            print(f"To undo this: scrapy restore {shlex.quote(str(folder.path))} {done.replaced.name}")
        print("Run the job's crawl command again to go on from there.")
