from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.crawl import FAST, CrawlJob
from tests.support.waiting import PATIENCE
from tests.support.web import Web
from tests.web.sites import campus
from tests.web.support import Console, chromium, stop_crawls

expect.set_options(timeout=PATIENCE * 1000)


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


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens a console. A script error, a breach of the policy or a request elsewhere fails the test."""
    contexts, faults = [], []

    def open_page(console, place="", locale="en-GB", width=1200):
        contexts.append(browser.new_context(locale=locale, viewport={"width": width, "height": 800}))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: is_fault(line) and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(console.url) or faults.append(request.url))
        page.goto(f"{console.url}#/{place}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def is_fault(line):
    """A refused request is logged too, and is the page's to handle."""
    return line.type == "error" and "Failed to load" not in line.text
