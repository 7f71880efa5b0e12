"""What the commands share: bad input ends them with one line and a non-zero status."""

from __future__ import annotations

import argparse
import difflib
import io
import os
import re
import sys
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from scrapy.commands import ScrapyCommand

from focused.errors import InputError

Run = Callable[[Any, list[str], argparse.Namespace], None]

_OPTION = re.compile(r"--?[A-Za-z][\w-]*(?==|$)")


def fail(command: ScrapyCommand, cause: object) -> None:
    line = "".join(char if char.isprintable() else " " for char in str(cause))
    print(f"error: {line}", file=sys.stderr)
    command.exitcode = 1


def reports_errors(run: Run) -> Run:
    @wraps(run)
    def guarded(command: ScrapyCommand, args: list[str], opts: argparse.Namespace) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):  # A terminal's encoding may lack a page's characters.
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            run(command, args, opts)
            sys.stdout.flush()
        except InputError as error:
            fail(command, error)
        except BrokenPipeError:  # as in `scrapy export JOB -O -:jsonl | head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    return guarded


def add_topic_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--topic", metavar="FILE", help="a topic file")
    parser.add_argument("--words", metavar="WORDS", help="guide words, such as 招生:3,录取")


def refuse_unknown_options(parser: argparse.ArgumentParser) -> None:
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
