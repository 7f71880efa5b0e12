"""The process in which `focused.crawl` runs the `crawl` command."""

from __future__ import annotations

import argparse
import os
import signal
import threading
from typing import IO, Any

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.utils.project import get_project_settings

from focused import children
from focused.commands.crawl import ADDON, Command, has_addon
from focused.errors import InputError


def serve() -> None:
    """Runs one crawl, and sends back the job's folder or the arguments of an InputError."""
    questions, answers = children.pipes_to_parent()
    arguments, settings = children.receive(questions)
    watcher = threading.Thread(target=_stop_with_parent, args=(questions,), daemon=True)
    watcher.start()
    answer: str | tuple[Any, ...]
    try:
        answer = _crawl(arguments, settings)
    except InputError as error:
        answer = error.cause, error.source, error.line
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    children.send(answers, answer)


def _stop_with_parent(pipe: IO[bytes]) -> None:
    os.read(pipe.fileno(), 1)  # It returns when the parent closes the pipe, or ends.
    os.kill(os.getpid(), signal.SIGTERM)


def _crawl(arguments: dict[str, Any], chosen: dict[str, Any]) -> str:
    command, parser, settings = Command(), argparse.ArgumentParser(), get_project_settings()
    command.settings = settings
    settings.setdict(chosen, "cmdline")
    if not has_addon(settings):
        settings["ADDONS"].set(ADDON, 100, "cmdline")
    command.add_options(parser)
    command.process_options(["topic"], parser.parse_args([]))
    settings.set("LOG_LEVEL", "INFO" if settings["LOG_FILE"] else "WARNING", "command")
    command.crawler_process = AsyncCrawlerProcess(settings)
    return str(command.run_job("topic", arguments).absolute())
