"""Plain words for rules."""

from __future__ import annotations

from collections import Counter

from focused.store.links import State

RULES = {
    "off-topic": "below the threshold",
    "duplicate": "copies of kept pages",
    "marked": "marked as not relevant",
    "marked-copy": "copies of pages marked as not relevant",
    "kind": "lists or other kinds that are not wanted",
    "too-old": "too old",
    "denied": "saying that access is denied",
    "language": "in another language",
    "region": "outside the regions",
    "noindex": "asking not to be indexed",
    "no-text": "without text",
    "not-found": "saying that they do not exist",
    "gone": "gone since they were kept",
    "page-part": "scripts and data that pages asked for",
    "status": "with an error status",
    "placeholder": "with a placeholder in place of the stored page",
    "unconfirmed": "with an answer that no other page of the host confirms",
    "unreadable": "unreadable",
    "middleware": "dropped by a middleware",
    "domain": "outside the domains",
    "depth": "too deep",
    "address": "outside the networks",
    "pattern": "ruled out by a pattern",
    "rule": "ruled out by a site's rules",
    "path-depth": "with too deep a path",
    "url-length": "with too long an address",
    "redirects": "after too many redirects",
    "robots": "forbidden by robots.txt",
    "login": "behind a login that failed",
    "captcha": "behind a captcha",
    "logout": "that would log out",
    "login-page": "that only ask for a login",
    "proxy": "that cannot go through the proxy",
    "quota": "over a site's quota",
    "blocked": "on a blocked host",
    "mirror": "left to a mirror of their site",
    "deltafetch": "kept before",
    "too-large": "too large",
    "media": "images, sound or video",
    "tunnel": "behind too many dropped pages",
    "backlog": "left by the first crawl for a run without recrawl=new",
    "trap": "in a trap",
    "dns": "with an unknown host name",
    "connect": "with no connection",
    "timeout": "timed out",
    "broken": "cut off",
    "certificate": "with a bad certificate",
    "robots-unreachable": "with robots.txt unreachable",
    "error": "with an unexpected error",
}


def by_rule(tallies: dict[str, int], *states: State) -> Counter[str]:
    """How many links each rule has left in these states."""
    counts: Counter[str] = Counter()
    for name, count in tallies.items():
        if name.startswith(tuple(state.tally() for state in states)):
            counts[name.partition("/")[2]] += count
    return counts
