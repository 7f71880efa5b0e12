"""`scrapy learn SAMPLES [--against OTHERS]` and `scrapy learn JOB`"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from scrapy.exceptions import UsageError

from focused.command import BaseCommand
from focused.errors import InputError

if TYPE_CHECKING:
    from focused.records import Page

_PAGES_OF_A_JOB = 1000


class Command(BaseCommand):
    default_settings: ClassVar[dict[str, Any]] = {"LOG_LEVEL": "ERROR"}
    usage = "SAMPLES... [--against OTHERS] [-O FILE] | JOB"
    summary = "Write a topic file of guide words, from sample pages or from what a job kept"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--against", metavar="OTHERS", action="append", default=[], help="pages off the topic"
        )
        parser.add_argument("-O", dest="output", metavar="FILE", help="write here instead of to stdout")

    def handle(self, args: list[str], opts: argparse.Namespace) -> None:
        from focused.job.folder import JobFolder
        from focused.job.folder.lookup import is_job
        from focused.spiders.samples import read_pages
        from focused.topic import dump_words, suggest_words

        if not args:
            raise UsageError("expected folders, files or addresses of samples, or a job")
        from_job = len(args) == 1 and is_job(args[0])
        _check_samples(opts.against if from_job else [*args, *opts.against])
        if opts.output:
            _check_output(Path(opts.output))
        if from_job:
            relevant, others = _pages_of_job(args[0])
            others += chain.from_iterable(read_pages(self.settings, opts.against))
        else:
            found = read_pages(self.settings, [*args, *opts.against])
            relevant, others = (
                list(chain.from_iterable(part)) for part in (found[: len(args)], found[len(args) :])
            )
        if not (words := suggest_words(relevant, others)):
            raise InputError("no word sets these pages apart; give more samples, or longer ones", args[0])
        if not opts.output:
            sys.stdout.buffer.write(dump_words(words).encode())
            return
        try:
            Path(opts.output).write_text(dump_words(words), encoding="utf-8")
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}", opts.output) from None
        print(
            f"Wrote {len(words)} guide words from {len(relevant):,} pages to {opts.output}", file=sys.stderr
        )
        if from_job and (topic := JobFolder(args[0]).config().get("topic_file")):
            _note_other_tables(Path(topic))


def _check_samples(places: Sequence[str]) -> None:
    """A job's own files would be read as pages, and give words such as "http"."""
    from focused.job.folder.lookup import is_job, jobs_in

    for place in places:
        if is_job(place) or jobs_in(Path(place)):
            raise InputError("give one job's folder by itself, or else sample pages", place)


def _check_output(path: Path) -> None:
    try:
        tables = _other_tables(path)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", path) from None
    except InputError:
        raise InputError("this is not a topic file, so it is not overwritten", path) from None
    if tables:
        raise InputError(f"its {tables} would be lost; write another file, and copy [words] from that", path)


def _note_other_tables(topic: Path) -> None:
    with suppress(InputError, OSError):
        if tables := _other_tables(topic):
            print(
                f"It lacks the {tables} of {topic}. To crawl with them, copy its [words] there.",
                file=sys.stderr,
            )


def _other_tables(path: Path) -> str:
    """What a topic file holds besides guide words."""
    from focused.topic import load_spec

    if not path.is_file() or not path.stat().st_size:
        return ""
    spec = load_spec(path)
    tables = {
        "synonyms": spec.synonyms,
        "concepts": spec.concepts,
        "samples": spec.relevant or spec.irrelevant or spec.seeds,
        "categories": spec.categories,
        "settings": spec.settings,
        "sites": spec.sites,
    }
    return ", ".join(["require"] * bool(spec.require) + [f"[{name}]" for name in tables if tables[name]])


def _pages_of_job(path: str) -> tuple[list[Page], list[Page]]:
    from focused.job.folder import JobFolder
    from focused.topic.relevance import MARKED, OFF_TOPIC

    with JobFolder.existing(path).open_store() as store:
        kept, dropped = store.pages.best(_PAGES_OF_A_JOB), store.pages.first(_PAGES_OF_A_JOB, OFF_TOPIC)
        dropped = store.pages.first(_PAGES_OF_A_JOB, MARKED) + dropped
    if not kept:
        raise InputError("the job has kept no page to learn from", path)
    return [stored.page for stored in kept], [stored.page for stored in dropped]
