from focused.store import Store, sqlite
from focused.store.links import Entry


def test_a_writers_cache_grows_with_its_links_alone_up_to_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "_TRANSACTIONS_BETWEEN_SIZINGS", 1)
    monkeypatch.setattr(sqlite, "_CACHE_FOR_A_LINK", 12_000)
    sizes = []
    with Store.open(tmp_path / "job.db") as store:
        store.notes.write("large", "x" * 1_000_000)
        for number in range(5):
            with store.transaction():
                sizes.append(-store.database.value("PRAGMA cache_size"))
                store.links.add([Entry(number, f"http://uni.test/{number}", "uni.test", 0)])
    assert sizes == [4_000, 12_000, 24_000, 32_000, 32_000]
