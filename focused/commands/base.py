"""What the commands share: bad input ends them with one line and a non-zero status."""

from __future__ import annotations

import argparse
import io
import os
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

from scrapy.commands import ScrapyCommand

from focused.errors import InputError

Run = Callable[[Any, list[str], argparse.Namespace], None]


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
