"""`focused init DIR`. Everything else is a command of `scrapy`."""

from __future__ import annotations

import argparse
import io
import shlex
import sys
from collections.abc import Sequence
from importlib.metadata import entry_points
from pathlib import Path

from focused import __version__
from focused.deploy.starter import write_project
from focused.errors import InputError


def main(words: Sequence[str] | None = None) -> int:
    parser, words = _parser(), sys.argv[1:] if words is None else words
    if words and words[0] in entry_points(group="scrapy.commands").names:
        parser.error(f"{words[0]} is a command of scrapy: scrapy {shlex.join(words)}")
    folder = parser.parse_args(words).folder.expanduser()
    try:
        written = write_project(folder)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    if isinstance(sys.stdout, io.TextIOWrapper):  # A terminal's encoding may lack the folder's characters.
        sys.stdout.reconfigure(errors="backslashreplace")
    print(f"Wrote {', '.join(written)} in {folder}.")
    print("Put your sites in seeds/edu.txt and your guide words in seeds/edu.toml, then:\n")
    print(f"  cd {shlex.quote(str(folder))}\n  scrapy crawl topic -a seeds=seeds/edu.txt -O items.jsonl")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "focused", description="A focused crawler for Scrapy.", epilog="Run `scrapy` for the other commands."
    )
    parser.add_argument("--version", action="version", version=f"focused {__version__}")
    init = parser.add_subparsers(dest="command", required=True).add_parser(
        "init", help="write a starter project", description="Write a starter project. No file is overwritten."
    )
    init.add_argument("folder", metavar="DIR", type=Path)
    return parser


if __name__ == "__main__":
    sys.exit(main())
