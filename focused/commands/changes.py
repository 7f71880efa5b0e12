"""`scrapy changes JOB [URL]`"""

from __future__ import annotations

import argparse
import json
import sys
from dataclasses import replace
from typing import TYPE_CHECKING

from scrapy.exceptions import UsageError

from focused.command import BaseCommand
from focused.errors import InputError, printable

if TYPE_CHECKING:
    from focused.store import Store


class Command(BaseCommand):
    usage = "JOB [URL] [--since WHEN] [--json]"
    summary = "List the pages that are new, changed or gone"
    details = "With a URL, print that page's earlier versions; with --json, each is an item with its outcome."

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--since", metavar="WHEN", help="a date, a time, or an age such as 7d; default: the last run"
        )
        parser.add_argument("--json", action="store_true", help="print a JSON object on each line")

    def handle(self, args: list[str], opts: argparse.Namespace) -> None:
        from focused.reports.changes import read_when

        if len(args) not in (1, 2):
            raise UsageError("expected a job folder, and optionally the URL of one of its pages")
        since = None if opts.since is None else read_when(opts.since)
        with self.find_job(args).open_store() as store:
            if len(args) == 1:
                _print_changes(store, since, opts.json)
            else:
                _print_versions(store, args[1], since or 0.0, opts.json)


def _print_changes(store: Store, since: float | None, as_json: bool) -> None:
    from focused.reports.changes import counted, described, remarks, window

    start = window(store, since)
    for change in store.changes.after(*start):
        if as_json:
            _print_json(described(change))
        else:
            print(printable(f"{change.change:<8} {described(change)['at']}  {change.title}  {change.url}"))
            sys.stdout.writelines(f"{'':<8} {line}\n" for line in remarks(store, change))
    if not as_json:
        period = "in the last run" if since is None else "since then"
        print(f"{counted(store.changes.counts(*start)) or 'Nothing is new, changed or gone'} {period}.")


def _print_versions(store: Store, address: str, since: float, as_json: bool) -> None:
    from focused import urls
    from focused.items import item_of
    from focused.job.folder import timestamp
    from focused.reports.changes import text_of
    from focused.reports.explain import find

    entry = store.links.get(urls.key(address)) or find(store, address)
    if not (entry and (latest := store.pages.get(entry.key))):
        raise InputError("the job has stored no page at this address", address)
    versions = [each for each in store.changes.versions(entry.key) if each.fetched >= since]
    for fetched, outcome, page in versions:
        if as_json:
            item = item_of(replace(latest, page=page, fetched=fetched))
            # These two describe the latest version only.
            _print_json(dict(item, outcome=outcome, relevance=None, change=None))
        else:
            print(f"== fetched {timestamp(fetched)}, {outcome}")
            print(*map(printable, text_of(page).splitlines()), "", sep="\n")
    if not versions:
        print("The job holds no earlier version of this page.", file=sys.stderr)


def _print_json(value: object) -> None:
    """In UTF-8, whatever the terminal's encoding."""
    sys.stdout.buffer.write(f"{json.dumps(value, ensure_ascii=False)}\n".encode(errors="backslashreplace"))
