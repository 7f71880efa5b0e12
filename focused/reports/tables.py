"""The four reports that are tables. Their first columns are Heritrix's, so its users' scripts read them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from focused.archive.crawl_log import media_type, word
from focused.archive.fields import address, without_credentials
from focused.reports.figures import Figures


def seeds(figures: Figures) -> Iterator[str]:
    yield "[code] [status] [seed] [redirect]"
    for seed in sorted(figures.seeds, key=lambda seed: seed.code > 0):  # the trouble first
        status = "CRAWLED" if seed.code > 0 else "NOTCRAWLED"
        yield f"{seed.code} {status} {address(seed.url)} {address(seed.redirect)}".rstrip()


def hosts(figures: Figures) -> Iterator[str]:
    yield "[#urls] [#bytes] [host] [#robots] [#remaining] [#kept] [#failed] [set-aside]"
    for record in figures.hosts:
        host = record.host
        yield (
            f"{record.fetched} {record.bytes} {word(host)} {figures.forbidden[host]} "
            f"{figures.remaining[host]} {record.kept} {figures.failed[host]} "
            f"{without_credentials(record.trouble) or '-'}"
        )


def mimetype(figures: Figures) -> Iterator[str]:
    counts: Counter[str] = Counter()
    sizes: Counter[str] = Counter()
    for group in figures.answers:
        name = media_type(group.content_type)
        counts[name] += group.total
        sizes[name] += group.bytes
    yield "[#urls] [#bytes] [mime-types]"
    for name, count in counts.most_common():
        yield f"{count} {sizes[name]} {name}"


def responsecode(figures: Figures) -> Iterator[str]:
    counts: Counter[int] = Counter()
    for group in figures.answers:
        counts[group.status] += group.total
    yield "[#urls] [rescode]"
    for status, count in counts.most_common():
        yield f"{count} {status}"
