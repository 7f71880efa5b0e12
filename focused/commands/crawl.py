"""Scrapy's `crawl`, with a reliable exit status and error message for the topic spider.

As an entry point it replaces `crawl` in every project of the environment, so it leaves all other spiders to
Scrapy's code.
"""

from __future__ import annotations

import argparse
import asyncio
import gc
import logging
import os
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from scrapy import signals
from scrapy.commands import crawl
from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError
from scrapy.settings import BaseSettings
from scrapy.utils.project import inside_project
from twisted.internet.defer import Deferred

from focused.addon import ADDED_FORMATS, Addon, on_terminal
from focused.command import fail
from focused.errors import InputError

logger = logging.getLogger(__name__)

ADDON = "focused.addon.Addon"
_TOPIC = "topic"
_OBJECTS_BETWEEN_COLLECTIONS = 20_000
_JOBID = "_job"  # the argument that scrapyd adds
_ARGUMENTS = (
    "The topic spider takes -a seeds=FILE (one URL a line), and may take -a topic=FILE (by default the "
    ".toml file beside the seeds), -a words=WORD:3,WORD, -a strategy=NAME and "
    "-a recrawl=new|due|all|continuous. -s JOBDIR=FOLDER names its job, and -s CLOSESPIDER_PAGECOUNT=N "
    "limits a run. Run the same command again to resume."
)


class Command(crawl.Command):
    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        assert self.settings is not None
        if has_addon(self.settings) or not inside_project():
            parser.epilog = _ARGUMENTS

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.settings is not None
        if args[:1] == [_TOPIC]:  # Scrapy checks the ending of -O before any add-on has run.
            self.settings["FEED_EXPORTERS"].update(ADDED_FORMATS, "default")
        super().process_options(args, opts)
        if not inside_project():  # Scrapy does not heed `requires_project` in an entry point.
            if args[:1] != [_TOPIC]:
                raise UsageError(
                    f"outside a project, the only spider is {_TOPIC}: scrapy crawl {_TOPIC} -a seeds=FILE",
                    print_help=False,
                )
            self.settings["ADDONS"].set(ADDON, 100, "command")
        # Check this before Scrapy creates its event loop, which prints a traceback if it is never run.
        if len(args) != 1 and has_addon(self.settings):
            raise UsageError(
                f"expected one spider's name, not {' '.join(args)!r}; write an argument as -a NAME=VALUE "
                "and a setting as -s NAME=VALUE, in quotes if it has spaces"
                if args
                else ""
            )
        if args == [_TOPIC] and has_addon(self.settings):
            _tune_process()
            if find_spec("uvloop"):  # Not in the add-on, whose caller may have its own loop.
                self.settings.set("ASYNCIO_EVENT_LOOP", "uvloop.Loop", "command")
            quiet = on_terminal(self.settings) and not self.settings["LOG_FILE"]
            self.settings.set("LOG_LEVEL", "WARNING" if quiet else "INFO", "command")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.settings is not None and self.crawler_process
        if not has_addon(self.settings):
            return super().run(args, opts)
        loader = self.crawler_process.spider_loader
        if args[0] not in (names := loader.list()):
            return fail(self, f"there is no spider {args[0]!r}; choose from {', '.join(names)}")
        from focused.spiders.topic import TopicSpider

        if not issubclass(loader.load(args[0]), TopicSpider):
            return super().run(args, opts)
        try:
            self.run_job(args[0], opts.spargs)
        except InputError as error:
            fail(self, error)

    def run_job(self, spider: str, arguments: dict[str, Any]) -> Path:
        """Returns the job's folder, or raises what made the crawl fail."""
        from focused.engine.context import job_of

        crawler = self._create_crawler(spider)
        if jobid := arguments.get(_JOBID):
            _name_job(crawler.settings, jobid)
        error = self._crawl(crawler, arguments)
        job = job_of(crawler)
        cause = error or (job.run.failure if job else "the crawl was stopped before it began")
        if job and not cause:
            return job.folder.path
        unexpected = None if isinstance(error, InputError) else error
        if error:  # A job that has started notes its own ending.
            _note_failure(crawler, f"{type(error).__name__}: {error}" if unexpected else str(error), jobid)
        if crawler.settings["LOG_FILE"]:
            logger.error("The job failed: %s", cause, exc_info=unexpected)
        raise error or InputError(str(cause))

    def _crawl(self, crawler: Crawler, arguments: dict[str, str]) -> BaseException | None:
        """Runs to the end, and returns what kept the crawl from starting."""
        process = self.crawler_process
        assert process
        if "asyncio" not in (crawler.settings["TWISTED_REACTOR"] or "").lower():
            return InputError(
                "the topic spider needs Scrapy's default reactor; add "
                "-s TWISTED_REACTOR=twisted.internet.asyncioreactor.AsyncioSelectorReactor"
            )
        crawler.signals.connect(_freeze_start_up, signals.spider_opened)
        crawling, errors = process.crawl(crawler, **arguments), []
        if isinstance(crawling, Deferred):  # under FORCE_CRAWLER_PROCESS
            crawling.addErrback(lambda failure: errors.append(failure.value))
        process.start()
        self.exitcode = int(process.bootstrap_failed)
        if isinstance(crawling, asyncio.Task) and crawling.done() and not crawling.cancelled():
            return crawling.exception()
        return errors[0] if errors else None


def _tune_process() -> None:
    from focused.allocator import return_blocks_over  # not for the crawls of other projects

    # A page makes thousands of short-lived objects, and by default every 700 start a collection.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    _freeze_start_up()
    return_blocks_over()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # No matrix here is large enough for threads.


def _freeze_start_up() -> None:
    """Excludes the long-lived objects of start-up from garbage collection."""
    gc.freeze()


def has_addon(settings: BaseSettings) -> bool:
    addons = (addon for addon, order in settings.getdict("ADDONS").items() if order is not None)
    return any(each == ADDON or (isinstance(each, type) and issubclass(each, Addon)) for each in addons)


def _jobs(settings: BaseSettings) -> str:
    from focused.config.options import Options

    return str(settings["FOCUSED_JOBS"] or Options().jobs)


def _name_job(settings: BaseSettings, jobid: str) -> None:
    from focused.job.folder.scheduled import named_folder

    if folder := named_folder(_jobs(settings), jobid):
        settings.set("JOBDIR", str(folder), "command")


def _note_failure(crawler: Crawler, cause: str, jobid: str | None) -> None:
    from focused.engine.context import job_of
    from focused.job.folder.scheduled import note_failed, note_failed_start

    settings = crawler.settings
    if job := job_of(crawler):  # It was opened, and then a component refused to start.
        with suppress(OSError):
            note_failed(job.folder, cause)
    elif jobid:
        jobdir = None if settings["FOCUSED_STORE"] else settings["JOBDIR"]
        if folder := note_failed_start(cause, jobdir, _jobs(settings), jobid):
            logger.info("The failure is recorded in %s", folder)
