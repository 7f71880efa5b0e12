"""`scrapy search JOB [JOB...] WORDS`"""

from __future__ import annotations

import argparse
import dataclasses
import io
import json
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scrapy.exceptions import UsageError

from focused.command import BaseCommand
from focused.errors import printable

if TYPE_CHECKING:
    from focused.job.folder import JobFolder
    from focused.search import Hit, Results

_FILTERS = ("site", "type", "after", "before")
_OPTION = re.compile(r"--.*|-[hsL]|-s[A-Z_]+=.*|-L(?:DEBUG|INFO|WARNING|ERROR|CRITICAL)", re.DOTALL)
_BOLD, _MARK, _FAINT, _PLAIN = "\x1b[1m", "\x1b[1;31m", "\x1b[2m", "\x1b[0m"


class Command(BaseCommand):
    usage = "JOB [JOB...] WORDS [options]"
    summary = "Search the pages that jobs have kept"
    details = 'WORDS may hold "phrases", -exclusions, and the filters site:, type:, after: and before:.'

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--site", metavar="DOMAIN", help="only this host and its subdomains")
        parser.add_argument("--type", help="html, pdf, doc, xls, ppt, image, attachment, ...")
        parser.add_argument(
            "--after", metavar="DATE", help="published on or after 2025, 2025-06 or 2025-06-30"
        )
        parser.add_argument("--before", metavar="DATE", help="published before this date")
        parser.add_argument("--limit", type=int, default=10, metavar="N", help="pages to show; default: 10")
        parser.add_argument("--offset", type=int, default=0, metavar="N", help="pages to skip")
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        _allow_exclusions(parser)

    def handle(self, args: list[str], opts: argparse.Namespace) -> None:
        from focused.search import search

        jobs, words = self._jobs_and_words([arg for arg in args if arg != "--"])
        filters = {name: value for name in _FILTERS if (value := getattr(opts, name))}
        if not words and not filters:
            raise UsageError("expected words to search for after the job's folder")
        results = search(jobs, " ".join(words), limit=opts.limit, offset=opts.offset, **filters)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8" if opts.json else None, errors="replace")
        if opts.json:
            print(json.dumps(dataclasses.asdict(results), ensure_ascii=False))
        else:
            _show(results, opts.offset, name_jobs=len(jobs) > 1)

    def _jobs_and_words(self, args: list[str]) -> tuple[list[JobFolder], list[str]]:
        if not args:
            raise UsageError("expected a job's folder, and words to search for")
        jobs, words = [self.find_job(args)], args[1:]
        while words and _names_job(words[0], beside=Path(args[0])):
            jobs.append(self.find_job([words.pop(0)]))
        return jobs, words


def _allow_exclusions(parser: argparse.ArgumentParser) -> None:
    """Stops argparse reading -sports as `-s ports`, or -holiday as `-h`, by adding a leading space."""
    parse = parser.parse_known_args

    def parse_words(args: Sequence[str], namespace: Any = None) -> Any:
        return parse([f" {arg}" if _is_exclusion(arg) else arg for arg in args], namespace)

    parser.parse_known_args = parse_words  # type: ignore[method-assign, assignment]


def _is_exclusion(arg: str) -> bool:
    return arg.startswith("-") and not _OPTION.fullmatch(arg)


def _names_job(arg: str, beside: Path) -> bool:
    """Whether an argument is meant as a job. A sibling of the first job is, so typos get reported."""
    from focused.job.folder.lookup import is_job

    is_sibling = Path(arg).parent == beside.parent != Path()
    return is_sibling or is_job(arg)


def _show(results: Results, offset: int, name_jobs: bool) -> None:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    for number, hit in enumerate(results.hits, offset + 1):
        print(_entry(number, hit, colour, name_jobs), end="\n\n")
    if not results.total:
        print("No page matches. Try fewer words, or fewer filters.")
    elif 0 < len(results.hits) < results.total:
        print(f"{offset + 1:,} to {offset + len(results.hits):,} of {results.total:,} pages")
    else:
        print(f"{results.total:,} page{'s' * (results.total != 1)}")


def _entry(number: int, hit: Hit, colour: bool, name_job: bool) -> str:

    facts = [hit.url, hit.published, hit.filename, f"relevance {hit.relevance:.2f}", name_job and hit.job]
    lines = [
        _marked(hit.title or "(no title)", hit.title_highlights, _BOLD, colour),
        _marked(printable("  ".join(fact for fact in facts if fact)), [], _FAINT, colour),
        _marked(hit.snippet, hit.highlights, "", colour) if hit.snippet else "",
    ]
    return f"{number:2}. " + "\n    ".join(filter(None, lines))


def _marked(text: str, spans: list[tuple[int, int]], style: str, colour: bool) -> str:
    """Highlights are red on a terminal. Elsewhere the text stays as it is, to be copied or searched."""
    if not colour:
        return text
    for start, end in reversed(spans):
        text = f"{text[:start]}{_MARK}{text[start:end]}{_PLAIN}{style}{text[end:]}"
    return f"{style}{text}{_PLAIN}"
