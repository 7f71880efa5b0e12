"""`scrapy rescore JOB [--topic FILE] [--words WORDS]`"""

from __future__ import annotations

import argparse
from typing import Any, ClassVar

from scrapy.exceptions import UsageError

from focused.command import BaseCommand, add_topic_options
from focused.errors import InputError


class Command(BaseCommand):
    default_settings: ClassVar[dict[str, Any]] = {"LOG_LEVEL": "ERROR"}
    usage = "JOB [--topic FILE] [--words WORDS] [-s FOCUSED_THRESHOLD=N]"
    summary = "Judge a job's stored pages again, by a new topic or threshold, without fetching them"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add_topic_options(parser)

    def handle(self, args: list[str], opts: argparse.Namespace) -> None:
        from focused.config.plan import DEFAULT_STRATEGY, read_spec
        from focused.job.control import ordered_spec, ordered_threshold
        from focused.job.model import Model
        from focused.job.rescoring import rescore_pages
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
        # What the last run took from its command line holds, unless this one says otherwise.
        for name in {"FOCUSED_THRESHOLD", "FOCUSED_DUPLICATES"} & set(last["command_line"]):
            if not on_command_line(settings, name):
                settings.set(name, last["settings"][name], "cmdline")
        if not opts.topic and not spec.sites and not on_command_line(settings, "FOCUSED_SITES"):
            settings.set("FOCUSED_SITES", keeping_keys(last["settings"].get("FOCUSED_SITES")), "spider")
        options = apply_topic_settings(settings, spec)
        with folder.held(), folder.open_store() as store:
            spec, options = ordered_spec(store, spec), ordered_threshold(store, options)
            model = Model(store, spec, Topic(spec), DEFAULT_STRATEGY, options.threshold)
            if model.is_new_topic:
                for url, (sample,) in zip(spec.addresses, read_pages(settings, spec.addresses), strict=True):
                    model.teach(sample, url in spec.relevant)
            try:
                counts = rescore_pages(store, model.topic, options)
            except StoreError as error:
                raise InputError(
                    f"cannot write the job ({error}); run this again to finish", folder.path
                ) from None
        if not stated_now and spec.source:
            print(f"The topic is that of the last crawl, {spec.source}.")
        print(
            f"{counts['kept']:,} pages are kept at threshold {options.threshold:g}: "
            f"{counts['gained']:,} newly kept, {counts['lost']:,} newly dropped."
        )
        if stated_now or given_threshold:
            print("The next crawl goes by its own topic and threshold, so make the same change there.")
