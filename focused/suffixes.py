"""The public suffix list that tldextract ships, as a set. Its own trees take 5 MB for each user."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cache


def length(labels: Sequence[str], private: bool = False) -> int:
    """How many of a host's last labels are a public suffix. `private` adds those such as github.io."""
    rules, names = _rules(private), [_readable(label) for label in labels]
    for start in range(len(names)):
        name, parent = ".".join(names[start:]), ".".join(names[start + 1 :])
        if f"!{name}" in rules:
            return len(names) - start - 1
        if name in rules or f"*.{parent}" in rules:
            return len(names) - start
    return 0


def is_public(domain: str) -> bool:
    """Whether no site may set a cookie for the whole of this domain."""
    labels = domain.lower().rstrip(".").split(".")
    return length(labels, private=True) == len(labels)


def _readable(label: str) -> str:
    with suppress(UnicodeError):
        return label[4:].encode().decode("punycode") if label.startswith("xn--") else label
    return label


@cache
def _rules(private: bool) -> frozenset[str]:
    from tldextract import TLDExtract  # slow to import, as it brings in requests

    return frozenset(
        TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=private).tlds
    )
