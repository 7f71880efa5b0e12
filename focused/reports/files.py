"""Draws up the six reports, and writes them to the job's folder.

The first columns of the four tables are Heritrix's, so its users' scripts read them.
"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from focused.archive.crawl_log import media_type, word
from focused.archive.fields import address, without_credentials
from focused.errors import printable
from focused.files import replacing
from focused.job.folder import JobFolder
from focused.reports import overview
from focused.reports.figures import Figures, read_figures
from focused.store import Store


def seeds(figures: Figures) -> Iterator[str]:
    yield "[code] [status] [seed] [redirect]"
    for seed in sorted(figures.seeds, key=lambda seed: seed.code > 0):  # failed seeds first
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


REPORTS: dict[str, Callable[[Figures], Iterable[str]]] = {
    "crawl": overview.crawl,
    "seeds": seeds,
    "hosts": hosts,
    "mimetype": mimetype,
    "responsecode": responsecode,
    "processors": overview.processors,
}


def draw_reports(folder: JobFolder, store: Store) -> dict[str, str]:
    """The text of each report, by name. Raises StoreError if the store cannot be read."""
    figures = read_figures(folder, store)
    return {
        name: "".join(f"{line if line.isprintable() else printable(line)}\n" for line in report(figures))
        for name, report in REPORTS.items()
    }


def write_reports(folder: JobFolder, texts: Mapping[str, str]) -> Path:
    """Returns the reports' folder. After an OSError each report is complete, but may be outdated."""
    place = folder.path / "reports"
    place.mkdir(exist_ok=True)
    draft = place / f".{os.getpid()}.new"  # The job and the command may both be writing.
    for name, text in texts.items():
        with replacing(place / f"{name}-report.txt", draft) as file:
            file.write(text.encode())
    return place
