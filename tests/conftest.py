import pytest
from hypothesis import settings

from tests.support.crawl import CrawlJob
from tests.support.web import Web

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def web():
    servers = Web()
    yield servers
    servers.close()


@pytest.fixture
def job(tmp_path, web):
    return CrawlJob(tmp_path, web)
