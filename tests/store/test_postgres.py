"""Databases that are set up otherwise than the tests' own."""

import pytest

from focused.errors import InputError
from focused.store import Store
from focused.store.links import Entry

URL = "http://www.uni.test/招生𠮷"


def round_trip(address):
    with Store.connect(address, "job", "w") as store:
        with store.transaction():
            store.links.add([Entry(1, URL, "www.uni.test", 0, 0.0)])
        return store.links.url(1)


@pytest.mark.parametrize("encoding", ["UTF8", "SQL_ASCII"])
def test_text_comes_back_whatever_the_clients_encoding(postgres_server, monkeypatch, encoding):
    address = postgres_server.new_database(f"ENCODING {encoding} TEMPLATE template0").address
    monkeypatch.setenv("PGCLIENTENCODING", "LATIN1")
    assert round_trip(address) == URL


def test_a_database_that_cannot_hold_every_character_is_refused(postgres_server):
    with pytest.raises(InputError, match=r"encoding is EUC_CN.*UTF8"):
        round_trip(postgres_server.new_database("ENCODING EUC_CN TEMPLATE template0").address)


def test_pgbouncer_works_in_session_mode(postgres):
    with postgres.pgbouncer("pool_mode = session") as address:
        assert round_trip(address) == URL


@pytest.mark.parametrize("settings", ["transaction", "transaction\nserver_round_robin = 1", "statement"])
def test_pgbouncer_is_refused_by_name_where_it_shares_sessions(postgres, settings):
    with postgres.pgbouncer(f"pool_mode = {settings}") as address:
        for _ in range(3):  # Its pool grows meanwhile.
            with pytest.raises(InputError, match="PgBouncer in transaction mode"):
                round_trip(address)
