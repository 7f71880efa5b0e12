"""How fast a large job is searched, and how well a real one finds its own headlines.

python benchmarks/search.py speed [--pages 200000] [--job FOLDER]
python benchmarks/search.py headlines JOB
"""

from __future__ import annotations

import argparse
import random
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from importlib.resources import files
from itertools import chain
from pathlib import Path

import numpy as np

from focused import urls
from focused.job.folder import JobFolder
from focused.records import Page, Verdict
from focused.search import search
from focused.search.tokens import phrase_of, units
from focused.search.upkeep import catch_up
from focused.store.links import Entry, State
from focused.store.pages import KEPT, Stored
from focused.store.visits import Visit, pack

VOCABULARY = 60_000
# As on a topic crawl, where the words most often searched for are on a large share of all pages.
TOPIC = ("招生", "研究生", "录取", "学院", "通知", "大学", "硕士", "博士", "复试", "招生简章")
TOPIC_SHARE = 0.03  # of all words
SYNONYMS = {"研究生": ["硕士", "博士"]}
MEDIAN_WORDS = 350
CLAUSE_WORDS = 8
LINKS = 30
HOSTS = 250
BATCH = 1000
QUERIES = 30  # of each kind
TOP = 3


class Corpus:
    """Generated Chinese: the words of jieba's dictionary, drawn by the frequencies that it gives them."""

    def __init__(self) -> None:
        lines = (files("jieba") / "dict.txt").read_text(encoding="utf-8").splitlines()
        counts = Counter({word: int(count) for word, count, _ in map(str.split, lines)})
        words, weights = zip(*counts.most_common(VOCABULARY), strict=True)
        shares = np.array(weights) / sum(weights) * (1 - TOPIC_SHARE)
        self._words = np.array([*words, *TOPIC], object)
        self._bounds = np.append(shares, [TOPIC_SHARE / len(TOPIC)] * len(TOPIC)).cumsum()[:-1]
        self.chance = np.random.default_rng(0)

    def words(self, count: int) -> list[str]:
        return self._words[self._bounds.searchsorted(self.chance.random(count))].tolist()

    def page(self, number: int) -> Page:
        words = self.words(1 + int(self.chance.lognormal(np.log(MEDIAN_WORDS), 0.8)))
        text = "，".join("".join(words[at : at + CLAUSE_WORDS]) for at in range(0, len(words), CLAUSE_WORDS))
        kind = "application/pdf" if number % 10 == 0 else "text/html"
        published = f"{2010 + number % 16}-{1 + number % 11:02}-15"
        return Page(address(number), kind, "".join(self.words(10)), text, published=published)


def address(number: int) -> str:
    return f"http://site{number % HOSTS}.example.test/{number}.htm"


def generate(job: JobFolder, pages: int) -> None:
    corpus = Corpus()
    keys = np.array([urls.key(address(number)) for number in range(pages)])
    job.path.mkdir(parents=True, exist_ok=True)
    with job.open_store() as store:
        store.notes.write("model", {"synonyms": SYNONYMS})
        for first in range(0, pages, BATCH):
            with store.transaction():
                for number in range(first, min(first + BATCH, pages)):
                    page, key, relevance = corpus.page(number), int(keys[number]), corpus.chance.random()
                    targets = keys[(corpus.chance.random(LINKS) ** 3 * pages).astype(int)].tolist()
                    entry = Entry(key, page.url, urls.host(page.url), 1, state=State.DONE, anchor=page.title)
                    store.links.add([entry])
                    store.pages.save(Stored(key, page, Verdict(relevance), KEPT, 0.0))
                    store.visits.save(Visit(key, relevance, targets=pack(targets)))


def query_kinds(job: JobFolder) -> dict[str, Callable[[], str]]:
    """Words are taken from the pages, so the common ones are asked for most."""
    chance, corpus = random.Random(0), Corpus()
    with job.open_store() as store:
        pages = [stored.page for stored in store.pages.best(BATCH)]
    words = [word for word in corpus.words(20_000) if len(word) > 1]

    def word() -> str:
        return chance.choice(words)

    def topical() -> str:
        return chance.choice(TOPIC)

    return {
        "one word": word,
        "one character": lambda: word()[0],
        "three words": lambda: f"{word()} {word()} {word()}",
        "a topic word": topical,
        "two topic words": lambda: "".join(chance.sample(TOPIC, 2)),
        "a headline": lambda: chance.choice(pages).title,
        "a phrase": lambda: f'"{chance.choice(pages).text[:6]}"',
        "an exclusion": lambda: f"{topical()} -{word()}",
        "site": lambda: f"{topical()} site:site{chance.randrange(HOSTS)}.example.test",
        "type and date": lambda: f"{topical()} type:pdf after:{chance.randrange(2010, 2026)}",
    }


def timed(action: Callable[..., object], *arguments: object) -> tuple[float, float]:
    """Seconds by the clock, and of the processor."""
    clock, processor = time.perf_counter(), time.process_time()
    action(*arguments)
    return time.perf_counter() - clock, time.process_time() - processor


def speed(job: JobFolder, pages: int) -> None:
    if not job.store_path.exists():
        generate(job, pages)
    clock, processor = timed(catch_up, job)
    size = sum(path.stat().st_size for path in (job.path / "index").rglob("*") if path.is_file())
    total = search([job], "site:test").total
    print(f"{total:,} pages; caught up in {clock:.0f} s ({processor:.0f} s of CPU); {size / 1e6:,.0f} MB")
    search([job], "".join(TOPIC))  # loads the dictionary
    times = {
        kind: [timed(search, [job], make()) for _ in range(QUERIES)]
        for kind, make in query_kinds(job).items()
    }
    print(f"{'milliseconds':16} {'median':>8} {'95th':>8} {'CPU median':>11} {'CPU 95th':>9}")
    for kind, taken in (times | {"all": list(chain(*times.values()))}).items():
        (median, usual), (slow, busy) = np.percentile(taken, [50, 95], axis=0) * 1000
        print(f"{kind:16} {median:8.1f} {slow:8.1f} {usual:11.1f} {busy:9.1f}")


def titles(job: JobFolder) -> Iterator[tuple[int, str]]:
    with job.open_store() as store:
        yield from ((stored.key, stored.page.title) for stored in store.pages.ranked())


def headlines(job: JobFolder) -> None:
    """Each page's headline is typed as it stands, so a quote or a hyphen in it is read as an operator."""
    pages = [(key, title, units(phrase_of(title))) for key, title in titles(job) if phrase_of(title)]
    sharing = defaultdict(set)
    for key, _, wording in pages:
        sharing[wording].add(key)
    tops = {title: [hit.key for hit in search([job], title, limit=TOP).hits] for _, title, _ in pages}
    found = [key in tops[title] for key, title, _ in pages]
    crowded = [len(sharing[wording]) > TOP for _, _, wording in pages]
    shares = {
        "that page, or one with an equal headline": [
            bool(sharing[wording].intersection(tops[title])) for _, title, wording in pages
        ],
        f"that page, where at most {TOP} share the headline": [
            hit for hit, skip in zip(found, crowded, strict=True) if not skip
        ],
        "that page, strictly": found,
    }
    for name, hits in shares.items():
        print(f"{sum(hits) / len(hits):7.2%} of {len(hits):,}  {name}")
    best = sum(min(len(keys), TOP) for keys in sharing.values())
    print(f"{best / len(pages):7.2%} of {len(pages):,}  the most that any ranking can score strictly")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    modes = parser.add_subparsers(dest="mode", required=True)
    timing = modes.add_parser("speed")
    timing.add_argument("--pages", type=int, default=200_000)
    timing.add_argument("--job", type=Path, help="keep the generated job here, and use it again")
    modes.add_parser("headlines").add_argument("job", type=Path)
    options = parser.parse_args()
    if options.mode == "headlines":
        return headlines(JobFolder.existing(options.job))
    with tempfile.TemporaryDirectory() as scratch:
        return speed(JobFolder(options.job or scratch), options.pages)


if __name__ == "__main__":
    main()
