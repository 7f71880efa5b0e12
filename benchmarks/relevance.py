"""Measures F1 of the pages kept at the default threshold, for each way of stating a topic.

A web is a file NAME.jsonl.xz with one page a line: {"url", "labels", "html"}.
The method is described in docs/relevance.md.
"""

from __future__ import annotations

import argparse
import json
import lzma
import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from statistics import mean
from typing import Any

from focused.errors import Unreadable
from focused.extract import Reader
from focused.records import Body, Page
from focused.topic import Topic, TopicSpec, suggest_words

THRESHOLD = 0.5
SAMPLES, ON_TOPIC, OFF_TOPIC = 15, 50, 450
RARE_OFF_TOPIC = 5

_ADDRESS = re.compile(r"(?i)\b(href|src)\s*=\s*[\"']?[^\"'\s>]*[\"']?")
_READER = Reader()

Trial = Sequence[tuple[Page, bool]]


@lru_cache(maxsize=1)
def load_web(path: Path) -> list[dict[str, Any]]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


@lru_cache(maxsize=5000)
def read(html: str) -> Page:
    """Addresses are blanked, since they often give the label away."""
    body = Body("http://pages.test/page", _ADDRESS.sub(r'\1="#"', html).encode(), "text/html; charset=utf-8")
    try:
        return _READER.read(body)
    except Unreadable:
        return Page(body.url)


def topic_of(words: Mapping[str, float], relevant: Iterable[Page] = (), others: Iterable[Page] = ()) -> Topic:
    topic = Topic(TopicSpec(words=words))
    for label, pages in ((True, relevant), (False, others)):
        for page in pages:
            topic.teach(page, label)
    return topic


def f1(topic: Topic, trial: Trial) -> float:
    kept = [wanted for page, wanted in trial if topic.observe(page).relevance >= THRESHOLD]
    return 2 * sum(kept) / (len(kept) + sum(wanted for _, wanted in trial))


def measure(name: str, task: dict[str, Any], web: list[dict[str, Any]], more: bool) -> dict[str, float]:
    pages, labels = random.Random(name).sample(web, len(web)), set(task["labels"])
    on = [at for at, page in enumerate(pages) if labels & set(page["labels"])]
    off = [at for at, page in enumerate(pages) if not labels & set(page["labels"])]
    yes, no = ([read(pages[at]["html"]) for at in side[:SAMPLES]] for side in (on, off))
    tried = sorted(on[SAMPLES:][:ON_TOPIC] + off[SAMPLES:][:OFF_TOPIC])
    trial = [(read(pages[at]["html"]), at in on) for at in tried]
    ways = {"words": topic_of(task["words"]), "relevant": topic_of({}, yes), "both": topic_of({}, yes, no)}
    scores = {way: f1(topic, trial) for way, topic in ways.items()}
    return scores | harder(task["words"], yes, no, trial) if more else scores


def harder(words: Mapping[str, float], yes: list[Page], no: list[Page], trial: Trial) -> dict[str, float]:
    learned = suggest_words(yes, no, count=50)
    rich = [pair for pair in trial if pair[1]] + [pair for pair in trial if not pair[1]][:RARE_OFF_TOPIC]
    random.Random(0).shuffle(rich)
    return {
        "words+relevant": f1(topic_of(words, yes), trial),
        "1 sample": f1(topic_of({}, yes[:1]), trial),
        "5 learned": f1(topic_of(dict(list(learned.items())[:5])), trial),
        "50 learned": f1(topic_of(learned), trial),
        "rich crawl": f1(topic_of({}, yes), rich),
    }


def show(name: str, scores: Mapping[str, float]) -> None:
    print(f"{name:24}", "  ".join(f"{way} {score:.3f}" for way, score in scores.items()), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("webs", type=Path, help="the folder of webs")
    parser.add_argument("topics", type=Path, help="a file like benchmarks/topics.toml")
    parser.add_argument("--set", help="only the topics of this set")
    parser.add_argument("--more", action="store_true", help="also one sample, fifty words and a rich crawl")
    options = parser.parse_args()
    tasks = tomllib.loads(options.topics.read_text(encoding="utf-8"))
    sets = defaultdict(list)
    for name, task in sorted(tasks.items(), key=lambda entry: entry[1]["web"]):
        if options.set in (None, task.get("set")):
            scores = measure(name, task, load_web(options.webs / f"{task['web']}.jsonl.xz"), options.more)
            sets[task.get("set", "all")].append(scores)
            show(name, scores)
    for name, rows in sets.items():
        show(f"mean of {len(rows)} {name}", {way: mean(row[way] for row in rows) for way in rows[0]})


if __name__ == "__main__":
    main()
