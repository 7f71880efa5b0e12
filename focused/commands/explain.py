"""`scrapy explain JOB URL` and `scrapy explain --topic FILE PAGE`"""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any, ClassVar

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from focused.commands.base import add_topic_options, reports_errors
from focused.commands.pages import read_pages
from focused.errors import InputError

_TEXT_SHOWN = 200


class Command(ScrapyCommand):
    requires_crawler_process = False
    default_settings: ClassVar[dict[str, Any]] = {"LOG_LEVEL": "ERROR"}

    def syntax(self) -> str:
        return "JOB URL | --topic FILE PAGE | --words WORDS PAGE"

    def short_desc(self) -> str:
        return "Say why a job kept, dropped or did not fetch an address, or try a topic on one page"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add_topic_options(parser)

    @reports_errors
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if (opts.topic or opts.words) and len(args) == 1:
            lines = self._try_topic(opts.topic, opts.words, args[0])
        elif not (opts.topic or opts.words) and len(args) == 2:
            lines = self._explain(*args)
        else:
            raise UsageError("expected a job and an address, or --topic FILE and a file or address")
        print(*lines, sep="\n")

    def _explain(self, job: str, address: str) -> list[str]:
        from focused.job.folder import JobFolder
        from focused.reports import explain

        with JobFolder.existing(job).open_store() as store:
            if entry := explain.find(store, address):
                return explain.lines(explain.explain(store, entry))
        raise InputError("no page that the job has read links to this address", address)

    def _try_topic(self, file: str | None, words: str | None, place: str) -> list[str]:
        from focused.job.plan import read_spec
        from focused.reports.explain import verdict_lines
        from focused.reports.wording import printable
        from focused.spiders.opening import apply_topic_settings
        from focused.topic import Topic

        assert self.settings is not None
        spec = read_spec(file, words)
        if not spec.stated:
            raise InputError("this topic is learned from the seed pages, so only a crawl can try it", file)
        threshold = apply_topic_settings(self.settings, spec).threshold
        topic = Topic(spec)
        if Path(place).is_dir():
            raise InputError("expected one file or address, not a folder", place)
        (page,), *samples = read_pages(self.settings, [place, *spec.addresses])
        for url, (sample,) in zip(spec.addresses, samples, strict=True):
            topic.teach(sample, url in spec.relevant)
        verdict, text = topic.judge(page), page.text or page.listed
        lines = [
            "It would be kept." if text and verdict.relevance >= threshold else "It would be dropped.",
            *verdict_lines(verdict, threshold),
            f"Title: {page.title}",
            f"Type: {page.content_type}, language {page.language or 'unknown'}, published {page.published or 'unknown'}",
            f"Text: {text[:_TEXT_SHOWN]}{'…' if len(text) > _TEXT_SHOWN else ''}",
        ]
        return list(map(printable, lines))
