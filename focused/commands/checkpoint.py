"""`scrapy checkpoint JOB`"""

from __future__ import annotations

import argparse
import shlex

from scrapy.exceptions import UsageError

from focused.command import BaseCommand
from focused.errors import InputError


class Command(BaseCommand):
    usage = "JOB [--list]"
    summary = "Save a job's present state, without pausing it, for scrapy restore"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--list", action="store_true", help="show the job's checkpoints, and take none")

    def handle(self, args: list[str], opts: argparse.Namespace) -> None:
        from focused.job.folder import JobFolder
        from focused.job.folder.checkpoints import MANUAL, Checkpoints
        from focused.store import StoreError

        if len(args) != 1:
            raise UsageError("expected one job folder")
        # Listing must work without a store, since that is when a checkpoint is needed.
        known = Checkpoints(JobFolder(args[0])).all()
        if opts.list and known:
            print(*known, sep="\n")
            return
        folder = self.find_job(args)
        if opts.list:
            print("This job has no checkpoint yet.")
            return
        try:
            taken = Checkpoints(folder).take(MANUAL)
        except (OSError, StoreError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"no checkpoint was taken: {cause}", folder.path) from None
        print(f"Checkpoint {taken} is done.")
        print(f"To go back to it: scrapy restore {shlex.quote(str(folder.path))} {taken.name}")
