"""`scrapy export JOB -O FILE`"""

from __future__ import annotations

import argparse
import contextlib
import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from scrapy.exceptions import UsageError
from scrapy.utils.conf import feed_complete_default_values_from_settings, feed_process_params_from_cli
from scrapy.utils.misc import load_object

from focused.addon import configure_topic_spider
from focused.command import BaseCommand
from focused.errors import InputError

if TYPE_CHECKING:
    from focused.export.selection import Selection
    from focused.job.folder import JobFolder

_MARKDOWN = ":markdown"


class Command(BaseCommand):
    usage = "JOB -O FILE [--since DATE] [--min-relevance R] [--dropped]"
    summary = "Write every page that a job has kept, the most relevant first"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "-O",
            "--overwrite-output",
            dest="output",
            metavar="FILE",
            default="-:jsonl",
            help="its extension gives the format (jsonl, json, csv, xml, parquet, atom), "
            "or write FILE:FORMAT or FOLDER:markdown; default: stdout",
        )
        parser.add_argument(
            "--since",
            metavar="DATE",
            help="leave out pages published before this date, or an age such as 30d",
        )
        parser.add_argument("--min-relevance", metavar="R", help="leave out pages below this relevance")
        parser.add_argument(
            "--dropped", action="store_true", help="add the dropped pages, and give each page its outcome"
        )

    def handle(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 1:
            raise UsageError("expected one job folder, and -O FILE")
        folder, settings, selection = self.find_job(args), self.settings, _selection(opts)
        configure_topic_spider(settings)
        exporters = settings.getwithbase("FEED_EXPORTERS")
        if opts.output.endswith(_MARKDOWN) and "markdown" not in exporters:
            target = opts.output.removesuffix(_MARKDOWN)
            count = _write_folder(folder, selection, target, settings.getdictorlist("FEED_EXPORT_FIELDS"))
        else:
            output = _with_format(opts.output, exporters)
            ((target, feed),) = feed_process_params_from_cli(settings, [], overwrite_output=[output]).items()
            feed = feed_complete_default_values_from_settings(feed, settings)
            count = _write_file(folder, selection, target, load_object(exporters[feed["format"]]), feed)
        if target != "stdout:":
            print(f"Wrote {count:,} pages to {target}", file=sys.stderr)


def _selection(opts: argparse.Namespace) -> Selection:
    from focused import values
    from focused.export.selection import ALL, KEPT, Selection

    try:
        least = values.under("--min-relevance", values.number(0, 1), opts.min_relevance or 0)
        since = values.under("--since", values.day, opts.since) if opts.since else ""
    except ValueError as error:
        raise InputError(str(error)) from None
    return Selection(ALL if opts.dropped else KEPT, since, least)


def _write_file(
    folder: JobFolder, selection: Selection, target: str, exporter: type, feed: dict[str, Any]
) -> int:
    options = {"encoding": feed["encoding"], "fields_to_export": feed["fields"], "indent": feed["indent"]}
    with _open(target) as file:
        return sum(1 for _ in selection.export(folder, exporter, file, **options))


def _write_folder(folder: JobFolder, selection: Selection, target: str, fields: Collection[str]) -> int:
    from focused.export.markdown import write_folder

    if target in ("", "-") or "://" in target:
        raise InputError("Markdown is written to a folder on this machine: -O FOLDER:markdown")
    with folder.open_store() as store:
        try:
            return write_folder(Path(target), selection.items(store), fields)
        except OSError as error:
            raise InputError(f"cannot be written as a folder: {error.strerror}", target) from None


def _with_format(output: str, formats: Collection[Any]) -> str:
    if output == "-":
        return "-:jsonl"
    if ":" in output and output.rpartition(":")[2] in formats:
        return output
    ending = Path(output).suffix.removeprefix(".")
    if known := next((each for each in (ending, ending.lower()) if each in formats), None):
        return f"{output}:{known}"
    raise UsageError(
        f"{output}: end the name with .jsonl, .json, .xml, .parquet, .atom or, for Excel, .csv; "
        f"or write FOLDER:markdown, or FILE:FORMAT, with one of {', '.join(formats)}",
        print_help=False,
    )


@contextlib.contextmanager
def _open(target: str) -> Iterator[IO[bytes]]:
    """Opens the target so that an existing file is replaced only when the export is complete."""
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
