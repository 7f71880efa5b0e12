"""The two reports that are lists of facts: the crawl as a whole, and what each stage has done."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping

from focused.job.commit import REDIRECT, UNCHANGED
from focused.reports.figures import Figures
from focused.reports.wording import RULES, by_rule
from focused.store.links import State
from focused.store.pages import KEPT

_UNITS = ("B", "KiB", "MiB", "GiB", "TiB")
_OUTCOMES = RULES | {KEPT: "kept", REDIRECT: "redirects", UNCHANGED: "unchanged", "": "not tried yet"}


def size(count: float) -> str:
    for unit in _UNITS:
        if count < 1024 or unit == _UNITS[-1]:
            break
        count /= 1024
    return f"{count:.0f} B" if unit == "B" else f"{count:.1f} {unit}"


def duration(seconds: float) -> str:
    """As Heritrix writes it: 1h33m38s651ms."""
    left, text = round(seconds * 1000), ""
    for unit, length in (("d", 86_400_000), ("h", 3_600_000), ("m", 60_000), ("s", 1000)):
        count, left = divmod(left, length)
        text += f"{count}{unit}" if count or text else ""
    return f"{text}{left}ms"


def crawl(figures: Figures) -> Iterator[str]:
    tallies, tries = figures.tallies, figures.tries
    links = {state: by_rule(tallies, state).total() for state in State}
    seconds = max(group.last for group in tries) - min(group.first for group in tries) if tries else 0.0
    fetched, kept, total = (tallies.get(name, 0) for name in ("fetched", "kept", "bytes"))
    novel = total - sum(group.bytes for group in tries if group.outcome == UNCHANGED)
    crawled = sum(seed.code > 0 for seed in figures.seeds)
    facts = {
        "Crawl Name": figures.name,
        "Crawl Status": _status(figures),
        "Duration Time": duration(seconds),
        "Total Seeds Crawled": crawled,
        "Total Seeds not Crawled": len(figures.seeds) - crawled,
        "Total Hosts Crawled": sum(bool(host.fetched) for host in figures.hosts),
        "Total URIs Processed": links[State.DONE] + links[State.FAILED] + links[State.REFUSED],
        "URIs Crawled successfully": links[State.DONE],
        "URIs Failed to Crawl": links[State.FAILED],
        "URIs Disregarded": links[State.REFUSED],
        "Processed docs/sec": f"{fetched / seconds if seconds else 0:.2f}",
        "Bandwidth in Kbytes/sec": round(total / 1024 / seconds) if seconds else 0,
        "Total Raw Data Size in Bytes": f"{total} ({size(total)})",
        "Novel Bytes": f"{novel} ({size(novel)})",
        "URIs Queued": links[State.QUEUED] + links[State.WAITING],
        "URIs Held": links[State.HELD],
        "Hosts Set Aside": sum(bool(host.trouble) for host in figures.hosts),
        "Fetches": fetched,
        "Pages Kept": kept,
        "Harvest Rate": f"{min(1, kept / fetched) if fetched else 0:.1%}",
    }
    lists = (("Incomplete List", str(each)) for each in figures.incomplete_lists)
    return (f"{name}: {value}" for name, value in (*facts.items(), *figures.failing_fields, *lists))


def processors(figures: Figures) -> Iterator[str]:
    tallies, answers = figures.tallies, figures.answers
    replies = sum(group.total for group in answers)
    mean_wait = sum(group.seconds for group in answers) / replies if replies else 0.0
    outcomes: Counter[str] = Counter()
    for group in answers:
        outcomes[group.outcome] += group.total
    faults = Counter({group.outcome: group.total for group in figures.tries if not group.status})
    yield f"Processors report - {figures.name}"
    yield from _stage("Limits", "Refuses addresses", _worded(by_rule(tallies, State.REFUSED)))
    yield from _stage(
        "Frontier",
        "Orders the links that are still to be fetched",
        _worded(by_rule(tallies, State.QUEUED, State.WAITING, State.HELD)),
    )
    yield from _stage(
        "Download",
        "Makes the tries, which end with a reply or without",
        {"replies": replies, "bytes": tallies.get("bytes", 0), "mean wait in ms": round(mean_wait * 1000)}
        | _worded(faults),
    )
    yield from _stage("Relevance", "Reads each reply, and keeps or drops it", _worded(outcomes))
    yield from _stage("Retries", "Gives up links that keep failing", _worded(by_rule(tallies, State.FAILED)))
    yield from _stage(
        "Writers",
        "Writes the log and the archives",
        {
            "bytes of crawl.log": figures.log,
            "archives": len(figures.archives),
            "bytes of archives": sum(figures.archives),
        },
    )


def _status(figures: Figures) -> str:
    state, reason = str(figures.state.get("state", "unknown")), figures.state.get("reason")
    return state.capitalize() + (f" - {reason}" if reason and reason != state else "")


def _worded(counts: Counter[str]) -> dict[str, int]:
    worded = {}
    for rule, count in counts.most_common():
        words = _OUTCOMES.get(rule, rule)
        worded[words if words == rule or not rule else f"{rule} ({words})"] = count
    return worded


def _stage(name: str, function: str, counts: Mapping[str, int]) -> Iterator[str]:
    yield ""
    yield f"Processor: {name}"
    yield f"  Function: {function}"
    for label, count in counts.items():
        yield f"  {label}: {count}"
