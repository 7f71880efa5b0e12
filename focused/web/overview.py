"""A job's summary for the list of jobs, and its details."""

from __future__ import annotations

from typing import Any

from focused.errors import InputError
from focused.job.control import ordered
from focused.job.folder import JobFolder, timestamp
from focused.job.folder.checkpoints import Checkpoints
from focused.job.model import marks, stored_threshold, stored_words
from focused.job.outlook import outlook_of
from focused.job.page_parts import PAGE_PART
from focused.job.status import queued
from focused.reports.wording import by_rule
from focused.store import Store
from focused.store.links import State
from focused.store.pages import KEPT
from focused.web import orders, state

_NOT_DROPS = (KEPT, "redirect", PAGE_PART)
_STATUS = "status/"


def listing(jobs: dict[str, JobFolder]) -> list[dict[str, Any]]:
    """Live jobs first, then the last used."""
    lines = [_line_of(name, folder) for name, folder in jobs.items()]
    return sorted(lines, key=lambda line: (line["alive"], line["updated"] or ""), reverse=True)


def _line_of(name: str, folder: JobFolder) -> dict[str, Any]:
    try:
        with folder.open_store() as store:
            return _line(name, folder, store.tallies(), state.now(folder, store)) | _topic(store)
    except InputError as error:  # One broken job must not hide the others.
        line = _line(name, folder, {}, state.Now("unreadable", None))
        return line | {"reason": error.cause, "words": {}, "threshold": None}


def _line(name: str, folder: JobFolder, tallies: dict[str, int], now: state.Now) -> dict[str, Any]:
    noted, fetched, kept = folder.state(), tallies.get("fetched", 0), tallies.get(KEPT, 0)
    return {
        "name": name,
        "state": now.state,
        "alive": now.alive,
        "stopping": now.stopping,
        "reason": noted.get("reason"),
        "created": noted.get("created"),
        "updated": noted.get("updated"),
        "fetched": fetched,
        "kept": kept,
        "queued": queued(tallies),
        "bytes": tallies.get("bytes", 0),
        "harvest": min(1.0, kept / fetched) if fetched else 0.0,
        "rate": now.status.rate if now.status else None,
    }


def _topic(store: Store) -> dict[str, Any]:
    return {"words": stored_words(store), "threshold": stored_threshold(store)}


def detail(name: str, folder: JobFolder, store: Store) -> dict[str, Any]:
    tallies, now = store.tallies(), state.now(folder, store)
    dropped = {rule: count for rule, count in by_rule(tallies, State.DONE).items() if rule not in _NOT_DROPS}
    return (
        _line(name, folder, tallies, now)
        | _topic(store)
        | {
            "idle": now.status.idle if now.status else "",
            "turned_away": list(now.status.turned_away) if now.status else [],
            "retrying": by_rule(tallies, State.WAITING).total(),
            "outlook": str(outlook_of(store)) if queued(tallies) else "",
            "statuses": {
                name.removeprefix(_STATUS): count
                for name, count in sorted(tallies.items())
                if name.startswith(_STATUS)
            },
            "dropped": dropped,
            "unfetched": dict(by_rule(tallies, State.REFUSED, State.HELD, State.FAILED)),
            "blocked": ordered(store)["blocked"],
            "marked": len(marks(store)),
            "checkpoints": [timestamp(each.time) for each in Checkpoints(folder).all()],
            "pending": orders.pending(store),
        }
    )
