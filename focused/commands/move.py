"""`scrapy move JOB ADDRESS`"""

from __future__ import annotations

import argparse

from scrapy.exceptions import UsageError

from focused.command import BaseCommand
from focused.errors import InputError


class Command(BaseCommand):
    usage = "JOB postgresql://USER@HOST/DATABASE"
    summary = "Move a job into PostgreSQL, so that many workers can share it"

    def handle(self, args: list[str], opts: argparse.Namespace) -> None:
        from focused.config.options import store_address
        from focused.job.folder import LOCAL_STORE
        from focused.store import Store, StoreError
        from focused.store.backup import copy_job

        if len(args) != 2:
            raise UsageError("expected a job folder and the address of a database")
        folder = self.find_job(args)
        name = folder.path.resolve().name
        try:
            address = store_address(args[1])
        except ValueError as error:
            raise InputError(str(error)) from None
        if folder.shared:
            raise InputError("this job is in PostgreSQL already", folder.path)
        with folder.held(), folder.open_store() as local, Store.connect(address, name, "") as shared:
            if shared.tallies():
                raise InputError(
                    f"the database has a job named {name}; rename this folder first", folder.path
                )
            try:
                copy_job(local.database, shared.database)
            except StoreError as error:
                raise InputError(f"nothing was moved: {error}", folder.path) from None
            folder.attach(address, worker="")  # This folder's file records have no worker name.
            kept = shared.tallies().get("kept", 0)
        print(f"Moved job {name}, with {kept:,} kept pages. {folder.path / LOCAL_STORE} is no longer used.")
        print(f"To add a worker anywhere, run its crawl with -s FOCUSED_STORE=ADDRESS -s JOBDIR=jobs/{name}")
