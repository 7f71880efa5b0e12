"""Scrapy's own `crawl`, with endings that a person or a script can rely on."""

from __future__ import annotations

import argparse
import asyncio
import logging

from scrapy.commands import crawl
from scrapy.exceptions import UsageError

from focused.addon import on_terminal
from focused.commands.base import fail
from focused.errors import InputError

logger = logging.getLogger(__name__)


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings is not None
        if args == ["topic"]:
            quiet = on_terminal(self.settings) and not self.settings["LOG_FILE"]
            self.settings.set("LOG_LEVEL", "WARNING" if quiet else "INFO", "command")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 1:
            raise UsageError(f"expected one spider's name, not {' '.join(args)!r}" if args else "")
        process = self.crawler_process
        assert process
        if args[0] not in (names := process.spider_loader.list()):
            return fail(self, f"there is no spider {args[0]!r}; choose from {', '.join(names)}")
        crawler = self._create_crawler(args[0])
        crawling = process.crawl(crawler, **opts.spargs)
        process.start()
        self.exitcode = int(process.bootstrap_failed)
        error = crawling.exception() if isinstance(crawling, asyncio.Task) and crawling.done() else None
        if error and not isinstance(error, InputError):
            raise error
        job = getattr(crawler.spider, "job", None)
        if cause := error or getattr(job, "failure", None):
            if crawler.settings["LOG_FILE"]:
                logger.error("%s", cause)
            fail(self, cause)
        return None
