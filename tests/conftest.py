import pytest
from hypothesis import settings

from focused.store import Store
from tests.support.crawl import CrawlJob
from tests.support.postgres import Postgres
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


@pytest.fixture(scope="session")
def postgres_server():
    server = Postgres()
    yield server
    server.close()


@pytest.fixture
def postgres(postgres_server):
    """The server, with `address` naming an empty database."""
    return postgres_server.new_database()


@pytest.fixture(params=["sqlite", "postgres"])
def open_store(request, tmp_path):
    """Opens the test's one store, again at each call."""
    address = request.getfixturevalue("postgres").address if request.param == "postgres" else None
    opened = []

    def reopen():
        opened.append(Store.connect(address, "job", "w") if address else Store.open(tmp_path / "job.db"))
        return opened[-1]

    yield reopen
    for each in opened:
        each.close()


@pytest.fixture
def store(open_store):
    return open_store()
