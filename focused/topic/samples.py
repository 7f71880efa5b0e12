"""Reads the sample files and category folders that a topic names."""

from __future__ import annotations

import hashlib
import logging
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from focused.errors import InputError, Unreadable
from focused.topic.bags import Bag, bag_of
from focused.topic.spec import TopicSpec

MOST_SAMPLES = 300  # of each kind: training grows with the cube of their number, and accuracy hardly at all

logger = logging.getLogger(__name__)

_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")


class Samples(NamedTuple):
    relevant: list[Bag]
    irrelevant: list[Bag]
    digest: str  # of their bytes, so that neither a new name nor a better extractor counts as a change


def read_samples(spec: TopicSpec) -> Samples:
    sides, digests = [], []
    for key, listed, wanted in (("relevant", spec.relevant, True), ("irrelevant", spec.irrelevant, False)):
        paths = [sample for sample in listed if isinstance(sample, Path)]
        folders = [folder for folder, chosen in spec.categories.items() if chosen == wanted]
        files = sorted({file for path in paths + folders for file in sample_files(path)})
        read = dict(_read(files[:: len(files) // MOST_SAMPLES + 1]))
        if not read and (paths or (folders and wanted)):
            line = spec.line_of("samples", key) if paths else spec.line_of("categories", "wanted")
            cause = f"no {key} sample with text can be read in {', '.join(map(str, paths or folders))}"
            raise InputError(cause, spec.source, line)
        sides.append([read[digest] for digest in sorted(read)])
        digests.append(sorted(read))
    return Samples(sides[0], sides[1], hashlib.sha256(repr(digests).encode()).hexdigest())


def sample_files(path: Path) -> Iterator[Path]:
    """The file itself, or the files at any depth of a folder, without those that systems leave behind."""
    if not path.is_dir():
        yield path
    for folder, folders, names in os.walk(path):
        # A browser saves a page's scripts and styles beside it, in NAME_files.
        assets = {f"{Path(name).stem}_files" for name in names}
        folders[:] = sorted(name for name in folders if not _is_hidden(name) and name not in assets)
        files = (Path(folder, name) for name in sorted(names) if not _is_hidden(name))
        yield from filter(Path.is_file, files)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def _read(files: Iterable[Path]) -> Iterator[tuple[str, Bag]]:
    for file in files:
        from focused.extract import read_file  # a topic of guide words alone needs no parser

        try:
            bag, digest = bag_of(read_file(file)), hashlib.sha256(file.read_bytes()).hexdigest()
            if not bag.words:
                raise Unreadable("no text")
        except (InputError, Unreadable, OSError) as error:
            logger.warning("Skipped the sample %s: %s", file, getattr(error, "cause", error))
        else:
            yield digest, bag
