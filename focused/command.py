"""The base class of our commands. Inside `focused.commands`, Scrapy would list it as a command too."""

from __future__ import annotations

import argparse
import difflib
import io
import os
import re
import sys
from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from scrapy.commands import ScrapyCommand
from scrapy.settings import Settings

from focused.errors import InputError, printable

if TYPE_CHECKING:
    from focused.job.folder import JobFolder

_OPTION = re.compile(r"--?[A-Za-z][\w-]*(?==|$)")


class BaseCommand(ScrapyCommand):
    """Bad input ends it with one line and a non-zero status."""

    requires_crawler_process = False
    settings: Settings
    usage: ClassVar[str]
    summary: ClassVar[str]
    details: ClassVar[str] = ""  # follows the summary in the command's own help

    def syntax(self) -> str:
        return self.usage

    def short_desc(self) -> str:
        return self.summary

    def long_desc(self) -> str:
        return f"{self.summary}. {self.details}" if self.details else self.summary

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        _refuse_unknown_options(parser)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):  # A terminal's encoding may lack a page's characters.
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            self.handle(args, opts)
            sys.stdout.flush()
        except InputError as error:
            fail(self, error)
        except BrokenPipeError:  # as in `scrapy export JOB -O -:jsonl | head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    @abstractmethod
    def handle(self, args: list[str], opts: argparse.Namespace) -> None:
        """Do the command's work, or raise InputError."""

    def find_job(self, args: Sequence[str]) -> JobFolder:
        from focused.job.folder.lookup import find_job

        return find_job(args, self.settings)


def fail(command: ScrapyCommand, cause: object) -> None:
    print(f"error: {printable(str(cause))}", file=sys.stderr)
    command.exitcode = 1


def add_topic_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--topic", metavar="FILE", help="a topic file")
    parser.add_argument("--words", metavar="WORDS", help="guide words, such as 招生:3,录取")


def _refuse_unknown_options(parser: argparse.ArgumentParser) -> None:
    """Scrapy hands an option that it does not know to the command, as if it were a job or an address."""
    parse = parser.parse_known_args

    def parse_strictly(args: Sequence[str], namespace: Any = None) -> Any:
        opts, rest = parse(args, namespace)
        if unknown := next((found[0] for word in rest if (found := _OPTION.match(word))), None):
            known = {option.lower(): option for option in parser._option_string_actions}
            close = difflib.get_close_matches(unknown.lower(), known, n=1, cutoff=0.8)
            parser.error(
                f"unknown option {unknown}" + (f"; did you mean {known[close[0]]}?" if close else "")
            )
        return opts, rest

    parser.parse_known_args = parse_strictly  # type: ignore[method-assign, assignment]
