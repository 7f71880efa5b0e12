"""When a site's rules for reading change, its pages must be fetched whole again to be read anew."""

from __future__ import annotations

import hashlib

from focused.job.matches import forget_matches
from focused.policy.sites import Sites
from focused.store import Store

_NOTE = "rules"
_READING_KEYS = ("read", "ignore", "links", "fields", "list", "next", "detail", "keep")


def ruled_domains(store: Store) -> list[str]:
    """The domains that had rules for reading in the job's last run."""
    return list(store.notes.read(_NOTE, {}))


def review_rules(store: Store, sites: Sites) -> bool:
    """Returns whether any page was read by other rules than these."""
    before, now = store.notes.read(_NOTE, {}), _fingerprints(sites)
    changed = {domain for domain in before | now if before.get(domain) != now.get(domain)}
    if not changed:
        return False
    with store.transaction():
        store.notes.write(_NOTE, now)
        for domain in changed:
            forget_matches(store, domain)
        return _forget_validators(store, Sites({domain: {} for domain in changed})) > 0


def _fingerprints(sites: Sites) -> dict[str, str]:
    stated = {
        domain: [(key, table[key]) for key in _READING_KEYS if key in table]
        for domain, table in sites.written.items()
    }
    return {
        domain: hashlib.sha256(repr(keys).encode()).hexdigest() for domain, keys in stated.items() if keys
    }


def _forget_validators(store: Store, changed: Sites) -> int:
    """Else the server would answer a recrawl with 304, and send nothing to read."""
    count = 0
    for visits in store.visits.batches():
        for link in store.links.known(visit.key for visit in visits).values():
            if changed.domains(link.host):
                store.visits.change(link.key, etag="", modified="")
                count += 1
    return count
