"""`scrapy rescore JOB [--topic FILE] [--words WORDS] [--dry-run]`"""

from __future__ import annotations

import argparse
from contextlib import ExitStack
from typing import Any, ClassVar

from scrapy.exceptions import UsageError

from focused.command import BaseCommand, add_topic_options
from focused.errors import InputError, printable

_LISTED = 20

_KEEPING = {"FOCUSED_THRESHOLD", "FOCUSED_DUPLICATES", "FOCUSED_KINDS", "FOCUSED_SINCE"}


class Command(BaseCommand):
    default_settings: ClassVar[dict[str, Any]] = {"LOG_LEVEL": "ERROR"}
    usage = "JOB [--topic FILE] [--words WORDS] [-s FOCUSED_THRESHOLD=N] [--dry-run]"
    summary = "Judge a job's stored pages again, by a new topic or threshold, without fetching them"
    details = (
        "With no option, the last crawl's topic is used. Only a changed topic's sample URLs are fetched. "
        "A dry run works on a temporary copy of the job's database, so the job may be running."
    )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add_topic_options(parser)
        parser.add_argument(
            "--dry-run", action="store_true", help="list what would change, and change nothing"
        )
        parser.add_argument(
            "--limit",
            type=int,
            metavar="N",
            help=f"how many gained and lost pages to list; default: {_LISTED} in a dry run",
        )

    def handle(self, args: list[str], opts: argparse.Namespace) -> None:
        from focused.config.plan import DEFAULT_STRATEGY, read_spec
        from focused.job import rescoring, trial
        from focused.job.control import ordered_spec, ordered_threshold
        from focused.job.model import Model, note_rescored
        from focused.reports.effect import effect_lines
        from focused.siterules.rulings import keeping_keys
        from focused.spiders.opening import apply_topic_settings, on_command_line
        from focused.spiders.samples import read_pages
        from focused.store import StoreError
        from focused.topic import Topic

        if len(args) != 1:
            raise UsageError("expected one job folder")
        folder, settings = self.find_job(args), self.settings
        last = folder.config()
        stated_now = opts.topic or opts.words
        given_threshold = on_command_line(settings, "FOCUSED_THRESHOLD")
        spec = (
            read_spec(opts.topic, opts.words)
            if stated_now
            else read_spec(last["topic_file"], last["arguments"]["words"])
        )
        # The last run's -s settings still apply, unless this command overrides them.
        for name in _KEEPING & set(last["command_line"]):
            if not on_command_line(settings, name):
                settings.set(name, last["settings"][name], "cmdline")
        if not opts.topic and not spec.sites and not on_command_line(settings, "FOCUSED_SITES"):
            settings.set("FOCUSED_SITES", keeping_keys(last["settings"].get("FOCUSED_SITES")), "spider")
        options = apply_topic_settings(settings, spec)
        listed = _LISTED * opts.dry_run if opts.limit is None else max(opts.limit, 0)
        scored = not on_command_line(settings, "FOCUSED_SCORER")
        if options.scorer and not scored:
            raise InputError("only a crawl asks a scorer; -s FOCUSED_SCORER= discards its answers")
        try:
            with ExitStack() as stack:
                if not opts.dry_run:
                    stack.enter_context(folder.held())
                store = stack.enter_context(
                    trial.scratch_copy(folder) if opts.dry_run else folder.open_store()
                )
                spec = spec if opts.words else ordered_spec(store, spec)
                options = options if given_threshold else ordered_threshold(store, options)
                model = Model(store, spec, Topic(spec), DEFAULT_STRATEGY, options.threshold)
                if model.is_new_topic:
                    for url, (sample,) in zip(
                        spec.addresses, read_pages(settings, spec.addresses), strict=True
                    ):
                        model.teach(sample, url in spec.relevant)
                judge = rescoring.by_topic(store, options, model.topic, scored)
                effect = trial.rescore(store, options, judge, listed)
                note_rescored(store, model.topic, options.threshold)
        except StoreError as error:
            cause = (
                f"cannot copy the job ({error})"
                if opts.dry_run
                else f"cannot write the job ({error}); run this again to finish"
            )
            raise InputError(cause, folder.path) from None
        if not stated_now and spec.source:
            print(f"The topic is that of the last crawl, {spec.source}.")
        print(*map(printable, effect_lines(effect, opts.dry_run)), sep="\n")
        if scored and last["settings"].get("FOCUSED_SCORER"):
            print("The scorer's answers stand, unless you add: -s FOCUSED_SCORER=")
        if opts.dry_run:
            print("Nothing was changed.")
        elif stated_now or given_threshold:
            print("This changed only the stored pages. Give the next crawl the same topic and threshold.")
