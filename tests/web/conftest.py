from types import SimpleNamespace

import pytest

from tests.support.crawl import FAST, CrawlJob
from tests.support.web import Web
from tests.web.sites import campus
from tests.web.support import Console, stop_crawls


@pytest.fixture
def serve(tmp_path, web):
    """Starts a console on the test's folder, whose crawls reach the sites that are served by then."""
    consoles = []

    def start(*words, env=None, **settings):
        given = FAST | {"FOCUSED_HOSTS": web.hosts} | settings
        consoles.append(Console(*(words or [tmp_path]), env=env, **given))
        return consoles[-1]

    yield start
    stop_crawls(tmp_path)
    for console in consoles:
        console.close()


@pytest.fixture(scope="session")
def done(tmp_path_factory):
    """A console on a finished crawl of `campus`, named "job". Tests leave the job as they found it."""
    web = Web()
    site, job = campus(web), CrawlJob(tmp_path_factory.mktemp("done"), web)
    job.crawl(site.url())
    web.close()
    console = Console(job.root)
    yield SimpleNamespace(console=console, job=job, url=site.url)
    console.close()
