"""A name that has been released is only ever added to this list."""

import pytest
from scrapy.utils.misc import load_object

NAMES = [
    "addon.Addon",
    "downloadermiddlewares.address.AddressLimitMiddleware",
    "downloadermiddlewares.base.LimitMiddleware",
    "downloadermiddlewares.base.Refused",
    "downloadermiddlewares.compression.LenientCompressionMiddleware",
    "downloadermiddlewares.depth.DepthLimitMiddleware",
    "downloadermiddlewares.domain.DomainLimitMiddleware",
    "downloadermiddlewares.language.LanguageLimitMiddleware",
    "downloadermiddlewares.mobile.MobileMiddleware",
    "downloadermiddlewares.pattern.PatternLimitMiddleware",
    "downloadermiddlewares.region.RegionLimitMiddleware",
    "downloadermiddlewares.render.RenderMiddleware",
    "downloadermiddlewares.robots.RobotsMiddleware",
    "errors.Unreadable",
    "extract.Extractor",
    "job.folder.JobFolder",
    "job.result.Result",
    "network.ftp.FtpHandler",
    "network.http.HttpHandler",
    "records.Body",
    "records.Link",
    "records.Page",
    "records.Refusal",
    "search.search",
    "spidermiddlewares.priority.LinkPriorityMiddleware",
    "spidermiddlewares.relevance.RelevanceMiddleware",
    "spiders.topic.TopicSpider",
    "text.decode.decode",
    "text.decode.read_text_file",
]


@pytest.mark.parametrize("name", NAMES)
def test_a_public_name_is_imported(name):
    assert load_object(f"focused.{name}").__name__ == name.rpartition(".")[2]
