"""Plain Scrapy spiders for `benchmarks.speed` to measure beside focused."""

import os
from collections import Counter
from pathlib import Path

import scrapy
from scrapy.linkextractors import LinkExtractor

WORDS = {"南开": 3, "学院": 2, "研究": 2, "学生": 1, "教学": 1}
QUIET = {"TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False, "LOG_LEVEL": "INFO"}


class Downloads(scrapy.Spider):
    """Fetches a list of addresses, and reads nothing."""

    name = "downloads"

    async def start(self):
        for address in Path(os.environ["SEEDS"]).read_text(encoding="utf-8").split():
            yield scrapy.Request(address)

    def parse(self, response):
        return None


class Usual(Downloads):
    """A best-first crawler from Scrapy's link extractor and jieba, with no store, archive or index."""

    name = "usual"

    def parse(self, response):
        import jieba

        text = "".join(response.xpath("//body//*[not(self::script or self::style)]/text()").getall())
        counts = Counter(jieba.cut(text))
        score = sum(weight * min(counts[word], 3) for word, weight in WORDS.items())
        yield {"url": response.url, "text": text, "score": score}
        for link in LinkExtractor(allow_domains=os.environ["DOMAIN"]).extract_links(response):
            yield response.follow(link, priority=score + 10 * sum(map(link.text.count, WORDS)))
