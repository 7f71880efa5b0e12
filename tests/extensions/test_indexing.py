import signal
import sys
import threading
import zipfile
from contextlib import suppress

from focused.children import spawn
from focused.search import search
from focused.search.index import IndexFault, IndexFolder, Watermark
from focused.search.page_ranks import PageRanks, progress
from tests.search.jobs import Filled
from tests.support.pages import off, on
from tests.support.process import ROOT
from tests.support.waiting import PATIENCE

SCORER = """
import time
from focused.extensions import indexing

indexing._CHECK_INTERVAL = 0.7
indexing._LEAST_CORES_SPARE *= {seconds} > 0  # Other tests leave none to an idle crawl.

def score(page, relevance):
    until = time.monotonic() + {seconds}
    while time.monotonic() < until:
        pass
    return relevance
"""


def scorer(job, seconds):
    """Keeps the processor busy for so long with each page, and has the crawl judged idle or busy sooner."""
    (job.root / "labour.py").write_text(SCORER.format(seconds=seconds))
    return {"FOCUSED_SCORER": "labour.score", "import_from": job.root}


def indexed(job):
    """How many pages the index holds as it stands, where a search would first catch it up."""
    with suppress(IndexFault), IndexFolder(job.path).reading() as searcher:
        return max(searcher.num_docs - 1, 0)
    return 0


def is_complete(job):
    folder = IndexFolder(job.path)
    with job.folder.open_store() as store, folder.reading() as searcher:
        ranked = PageRanks(folder.ranks_path).progress == progress(store)
        return ranked and Watermark.read(searcher).is_level_with(store)


def titles(job, query):
    return sorted(hit.title for hit in search([job.folder], query, limit=100).hits)


def kept_titles(job):
    with job.folder.open_store() as store:
        return sorted(stored.page.title for stored in store.pages.ranked())


def held_back(page, release):
    return lambda hit: release.wait(PATIENCE) and page


def test_a_short_crawl_ends_with_its_pages_and_images_indexed(web, job):
    picture = '<p><img src="/map.png" alt="招生录取咨询会展位图"></p>'
    site = web.serve({"/": on(0, ["/1", "/2"], extra=picture), "/1": on(1), "/2": off(2)})
    job.crawl(site.url(), topic='[words]\n"招生" = 3\n[synonyms]\n"招生" = ["招考"]\n', FOCUSED_MEDIA="image")
    assert indexed(job) == 3 and is_complete(job)
    assert titles(job, "招考 type:html") == ["招生录取公告0", "招生录取公告1"]
    assert [hit.url for hit in search([job.folder], "展位 type:image").hits] == [site.url("/map.png")]


def test_a_search_finds_every_page_during_a_crawl_and_after_a_kill(web, job):
    release, names = threading.Event(), [f"/{number}" for number in range(1, 30)]
    pages = {name: on(name[1:]) for name in names}
    site = web.serve(pages | {"/": on(0, names), "/29": held_back(pages["/29"], release)})

    def is_searched():
        if len(site.hits) < 10:
            return False
        before = kept_titles(job)
        assert set(before) <= set(titles(job, "招生"))
        return before

    job.crawl(site.url(), until=is_searched, stop=signal.SIGKILL)
    release.set()
    assert titles(job, "招生") == kept_titles(job) and 0 < indexed(job) < 30
    job.crawl()
    assert indexed(job) == 30 and is_complete(job)
    assert titles(job, "招生") == sorted(f"招生录取公告{number}" for number in range(30))


def test_an_idle_crawl_indexes_its_pages_unasked(web, job):
    release = threading.Event()
    site = web.serve({"/": on(0, ["/1"]), "/1": held_back(on(1), release)})
    job.crawl(site.url(), until=lambda: indexed(job) and release.set(), **scorer(job, seconds=0))
    assert release.is_set() and indexed(job) == 2 and is_complete(job)


def test_a_busy_crawl_that_is_interrupted_leaves_the_index_to_the_first_search(web, job):
    site = web.serve({"/": on(0, ["/1"])} | {f"/{n}": on(n, [f"/{n + 1}"]) for n in range(1, 99)})
    job.crawl(site.url(), until=lambda: len(site.hits) > 6, **scorer(job, seconds=0.25))
    assert not (job.path / "index").exists()
    assert titles(job, "招生") == kept_titles(job) != []


def test_an_index_that_cannot_be_written_costs_the_crawl_one_warning(web, job):
    job.path.mkdir()
    (job.path / "index").write_text("in the way")
    job.crawl(web.serve({"/": on(0)}).url())
    assert len(job.items) == 1
    assert job.run.output.count("The search index is behind") == 1


def test_the_indexer_runs_from_a_zipped_egg(tmp_path, monkeypatch):
    with zipfile.ZipFile(egg := tmp_path / "project.egg", "w") as archive:
        for path in (ROOT / "focused").rglob("*.py"):
            archive.write(path, path.relative_to(ROOT))
    filled = Filled(tmp_path / "job")
    filled.add("a", text="招生")
    monkeypatch.setattr(sys, "path", [str(egg), *(path for path in sys.path if path and path != str(ROOT))])
    with spawn("focused.search.indexer", str(filled.path)) as process:
        assert process.wait(PATIENCE) == 0
    assert indexed(filled) == 1 and is_complete(filled)
