"""The few lines that end a crawl."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Iterator

from focused.errors import printable
from focused.job.history import before_last_run
from focused.job.job import Job
from focused.job.outcomes import KIND
from focused.job.outlook import DOUBTFUL, DRY, outlook_of
from focused.job.page_parts import PAGE_PART
from focused.job.status import queued
from focused.records import LIST
from focused.reports.changes import counted
from focused.reports.fields import failing_fields
from focused.reports.lists import summary_lines
from focused.reports.wording import RULES, by_rule
from focused.scope.since import TOO_OLD
from focused.store.links import State
from focused.topic.relevance import OFF_TOPIC

_BEST_SHOWN, _BEST_READ = 5, 200
_HOSTS_SHOWN = _ADVICE_SHOWN = 3
_ENDINGS = {
    "finished": "Finished: there is nothing left to fetch.",
    "shutdown": "Stopped on request.",
    DRY: "Stopped: the topic has run dry, and FOCUSED_STOP_WHEN_DRY is on.",
    "store": "Stopped: the job cannot be written.",
    "error": "Stopped by an error.",
    "max_pages": "Stopped: the job has fetched FOCUSED_MAX_PAGES pages. Raise it to go on.",
    "max_bytes": "Stopped: the job has fetched FOCUSED_MAX_BYTES. Raise it to go on.",
}
_ADVICE = {
    KIND: "Only lists or other unwanted kinds were on the topic. Crawl further, or widen FOCUSED_KINDS.",
    TOO_OLD: "Give FOCUSED_SINCE an earlier date.",
    "language": "Widen FOCUSED_LANGUAGES.",
    "region": "Widen FOCUSED_REGIONS, or check FOCUSED_REGION_ADDRESSES.",
    "domain": "Widen FOCUSED_DOMAINS, or give the address that the seed leads to as a seed.",
    "address": "Widen FOCUSED_NETWORKS.",
    "pattern": "Loosen FOCUSED_ALLOW or FOCUSED_DENY.",
    "rule": "Try the site's rules on one page: scrapy explain --topic FILE URL",
    "depth": "Raise DEPTH_LIMIT.",
    "tunnel": "Raise FOCUSED_TUNNEL, or choose seeds nearer to the topic.",
    "robots": "The sites forbid crawlers there; choose other seeds.",
    "status": "Check the seeds in a browser: the sites answered with errors.",
    "no-text": "Some pages have no text. If they need their scripts, try -s FOCUSED_RENDER=auto.",
}


def summary(job: Job, reason: str) -> list[str]:
    return list(map(printable, _lines(job, reason)))


def _lines(job: Job, reason: str) -> Iterator[str]:
    tallies, path = job.store.tallies(), shlex.quote(str(job.folder.path))
    fetched, kept, left = tallies.get("fetched", 0), tallies.get("kept", 0), queued(tallies)
    aside = [host for host in job.frontier.hosts.values() if host.aside]
    if reason == "finished" and left:
        yield "Finished: the only links left are on hosts that do not answer."
    else:
        yield (
            _ENDINGS.get(reason)
            or f"Stopped: {reason.upper() if reason.startswith('closespider') else reason} was reached."
        )
    harvest = f" ({min(1, kept / fetched):.0%})" if fetched else ""
    yield f"Fetched {fetched:,}, kept {kept:,}{harvest}, queued {left:,}."
    if job.plan.recrawl:
        changes = counted(job.store.changes.counts(before_last_run(job.store)))
        yield f"{changes}: scrapy changes {path}" if changes else "Nothing is new, changed or gone."
    dropped, stopped = by_rule(tallies, State.DONE), by_rule(tallies, State.REFUSED, State.HELD)
    del dropped["kept"], dropped["redirect"], dropped[PAGE_PART]
    for label, counts in (
        ("Dropped", dropped),
        ("Not fetched", stopped),
        ("Failed", by_rule(tallies, State.FAILED)),
    ):
        if counts:
            reasons = (f"{count:,} {RULES.get(rule, rule)}" for rule, count in counts.most_common())
            yield f"{label}: {', '.join(reasons)}."
    if aside:
        names = ", ".join(f"{host.name} ({host.aside})" for host in aside[:_HOSTS_SHOWN])
        more = len(aside) - _HOSTS_SHOWN
        yield f"Set aside: {names}, and {more} more." if more > 0 else f"Set aside: {names}."
    if met := job.bans.met:
        names = ", ".join(f"{name} ({met[name]})" for name in list(met)[:_HOSTS_SHOWN])
        more = len(met) - _HOSTS_SHOWN
        yield f"Turned away by: {names}, and {more} more." if more > 0 else f"Turned away by: {names}."
        yield "  Their links were queued again. After a ban, raise DOWNLOAD_DELAY or ask the site."
    yield from job.run.notices
    yield from (f"{name} {trouble}" for name, trouble in failing_fields(job.store))
    yield from summary_lines(job.store)
    if kept:
        best = [stored for stored in job.store.pages.best(_BEST_READ) if stored.page.kind != LIST]
        yield from ["Best pages:"] if best else []
        for stored in best[:_BEST_SHOWN]:
            yield f"  {stored.verdict.relevance:.2f}  {stored.page.title[:40]}  {stored.page.url}"
    elif dropped or stopped:
        yield from _advice(job, dropped + stopped)
    yield f"The job is in {path}."
    if left:
        outlook = outlook_of(job.store)
        yield f"{outlook}."
        if outlook.verdict in (DRY, DOUBTFUL):
            yield "Seeds nearer to the topic, or more guide words, may help more than fetching on."
        if outlook.verdict != DRY and not reason.startswith("max_"):
            yield "Run the same command again to go on."
        elif not reason.startswith("max_"):
            yield "The same command resumes the job all the same."
    if kept:
        yield f"To get its pages: scrapy export {path} -O pages.jsonl"


def _advice(job: Job, counts: Counter[str]) -> Iterator[str]:
    yield "Nothing was kept."
    for stored in [] if counts[KIND] or counts[TOO_OLD] else job.store.pages.best(1, OFF_TOPIC):
        if stored.verdict.relevance >= 0.01:
            yield f"  The nearest page scored {stored.verdict.relevance:.2f}: {stored.page.url}"
            yield f"  Lower FOCUSED_THRESHOLD (now {job.options.threshold:g}), or add words that it uses."
        else:
            yield "  No page had the guide words. Add some that these sites use, or change the seeds."
    yield from [f"  {_ADVICE[rule]}" for rule, _ in counts.most_common() if rule in _ADVICE][:_ADVICE_SHOWN]
