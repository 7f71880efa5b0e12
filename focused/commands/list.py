"""Scrapy's `list`, plus the spiders of add-ons. scrapyd can schedule only what `list` prints."""

from __future__ import annotations

import argparse

from scrapy.commands.list import Command as StockList
from scrapy.utils.project import inside_project

from focused.addon import Addon
from focused.commands.crawl import has_addon


class Command(StockList):
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.settings is not None
        if has_addon(self.settings) or not inside_project():
            Addon.update_pre_crawler_settings(self.settings)
        super().run(args, opts)
