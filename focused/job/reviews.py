"""Brings what a job has stored into line with a run whose topic or limits have changed."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from focused.job import rescoring
from focused.job.pacing import RETRY_AFTER
from focused.job.reprieves import reprieve_by_limits
from focused.job.rereading import review_rules
from focused.store.links import State

if TYPE_CHECKING:
    from focused.job.job import Job


def review_all(job: Job) -> None:
    review_model(job)
    review_limits(job)
    if count := reprieve_by_limits(job.store, job.frontier, job.options):
        job.notify(f"{count:,} pages that were dropped for their language or region will be fetched again.")
    if review_rules(job.store, job.options.sites) and job.plan.recrawl != "all":
        job.notify("A site's rules changed. To read its pages again, add -a recrawl=all.")
    _review_faults(job)


def review_model(job: Job) -> None:
    job.frontier.strategy = job.model.strategy
    if changes := job.model.changes():
        count = rescoring.rescore_queue(job.store, job.model.topic, job.frontier, job.paths, job.options)
        job.notify(f"The {' and '.join(changes)} changed, so the queue of {count:,} links was re-scored.")
        if changes != ["strategy"]:
            job.notices.append(f"Fetched pages keep their verdicts until: scrapy rescore {job.folder.path}")
    job.model.save()


def review_limits(job: Job) -> None:
    """Let in the links that only an earlier limit kept out."""
    before, now = job.store.notes.read("limits"), job.gate.fingerprints(seed.url for seed in job.seeds())
    if before:
        refusing, holding = (old != new for old, new in zip(before, now, strict=True))
        if count := job.paths.review(refused=refusing or bool(job.plan.recrawl), held=holding):
            job.notify(f"{count:,} links that were refused or held before will be tried.")
    job.store.notes.write("limits", now)


def _review_faults(job: Job) -> None:
    for record in job.store.hosts.all():
        if (left := record.not_before - time.time()) > 0:
            host = job.frontier.hosts[record.host]
            host.hold(job.frontier.clock() + left, RETRY_AFTER)
            host.aside = (record.trouble or "it asked for a long wait") if left > job.options.patience else ""
    # The user may have added the opt-out since.
    failed = [link for link in job.store.links.aside(State.FAILED) if link.rule == "certificate"]
    job.frontier.requeue((link.key, link.host, link.priority) for link in failed)
