"""What a job could not reach: incomplete lists, refused seeds and failing hosts."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from focused import urls
from focused.config.seeds import Seed
from focused.job.control import ordered
from focused.job.folder import JobFolder
from focused.reports.lists import incomplete_lists
from focused.store import Store, views
from focused.store.links import Entry

_SHOWN = 200


def gaps(folder: JobFolder, store: Store) -> dict[str, Any]:
    lists, seeds = incomplete_lists(store), _refused_seeds(folder, store)
    return {
        "total_lists": len(lists),
        "lists": [asdict(each) for each in lists[:_SHOWN]],
        "seeds": [{"url": each.url, "rule": each.rule, "detail": each.detail} for each in seeds],
        "hosts": [{"host": host, "trouble": trouble} for host, trouble in views.hosts_aside(store, _SHOWN)],
    }


def _refused_seeds(folder: JobFolder, store: Store) -> list[Entry]:
    record = folder.path / "seeds.txt"
    stated = record.read_text(encoding="utf-8", errors="replace").split() if record.is_file() else []
    added = [Seed.from_stored(each).url for each in ordered(store)["seeds"]]
    keys = list(dict.fromkeys(map(urls.key, added + stated)))
    refused = filter(None, map(store.links.get, views.refused_among(store, keys)))
    return [each for each in refused if each.rule != "blocked"][:_SHOWN]
