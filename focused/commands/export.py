"""`scrapy export JOB -O FILE`"""

from __future__ import annotations

import argparse
import contextlib
import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO, Any

from scrapy.exceptions import UsageError
from scrapy.utils.conf import feed_complete_default_values_from_settings, feed_process_params_from_cli
from scrapy.utils.misc import load_object

from focused.addon import configure_topic_spider
from focused.command import BaseCommand
from focused.errors import InputError


class Command(BaseCommand):
    usage = "JOB -O FILE"
    summary = "Write every page that a job has kept, the most relevant first"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "-O",
            "--overwrite-output",
            dest="output",
            metavar="FILE",
            default="-:jsonl",
            help="its ending gives the format (jsonl, json, csv, xml), or write FILE:FORMAT; default: stdout",
        )

    def handle(self, args: list[str], opts: argparse.Namespace) -> None:
        from focused.items import item_of

        if len(args) != 1:
            raise UsageError("expected one job folder, and -O FILE")
        folder, settings = self.find_job(args), self.settings
        configure_topic_spider(settings)
        output = _with_format(opts.output, settings.getwithbase("FEED_EXPORTERS"))
        ((target, feed),) = feed_process_params_from_cli(settings, [], overwrite_output=[output]).items()
        feed = feed_complete_default_values_from_settings(feed, settings)
        options: dict[str, Any] = {
            "encoding": feed["encoding"],
            "fields_to_export": feed["fields"],
            "indent": feed["indent"],
        }
        count = 0
        with folder.open_store() as store, _open(target) as file:
            exporter = load_object(settings.getwithbase("FEED_EXPORTERS")[feed["format"]])(file, **options)
            exporter.start_exporting()
            for stored in store.pages.ranked():
                exporter.export_item(item_of(stored))
                count += 1
            exporter.finish_exporting()
        if target != "stdout:":
            print(f"Wrote {count:,} pages to {target}", file=sys.stderr)


def _with_format(output: str, formats: Collection[Any]) -> str:
    if output == "-":
        return "-:jsonl"
    if ":" in output and output.rpartition(":")[2] in formats:
        return output
    ending = Path(output).suffix.removeprefix(".")
    if known := next((each for each in (ending, ending.lower()) if each in formats), None):
        return f"{output}:{known}"
    raise UsageError(
        f"{output}: end the name with .jsonl, .json, .xml or, for Excel, .csv; "
        f"or write FILE:FORMAT, with one of {', '.join(formats)}",
        print_help=False,
    )


@contextlib.contextmanager
def _open(target: str) -> Iterator[IO[bytes]]:
    """An earlier export stays whole until this one is."""
    from focused.files import replacing

    if target == "stdout:":
        yield sys.stdout.buffer
        return
    if "://" in target:
        raise InputError("export writes to a file on this machine, or to standard output", target)
    path = Path(target)
    is_device = path.exists() and not path.is_file()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") if is_device else replacing(path) as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", target) from None
