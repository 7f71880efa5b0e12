from focused.store import Store, sqlite


def test_a_writers_cache_grows_with_its_store_up_to_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "_TRANSACTIONS_BETWEEN_SIZINGS", 1)
    monkeypatch.setattr(sqlite, "_CACHED_SHARE", 16)
    sizes = []
    with Store.open(tmp_path / "job.db") as store:
        for number in range(4):
            with store.transaction():
                sizes.append(-store.database.value("PRAGMA cache_size"))
                store.notes.write(str(number), "x" * 800_000)
    assert sqlite._LEAST_CACHE == sizes[0] < sizes[1] < sizes[2] < sizes[3] == sqlite._MOST_CACHE
