"""What a project's setup.py puts into its egg beside the code. It must import no dependency."""

from __future__ import annotations

import os
from pathlib import Path


def data_files(*folders: str) -> list[tuple[str, list[str]]]:
    """The files of those folders that exist, to lie in the egg where they lie in the project."""
    found = []
    for top in folders:
        for folder, inner, names in os.walk(top, followlinks=True):
            inner[:] = [name for name in inner if not name.startswith(".")]
            files = [Path(folder, name).as_posix() for name in sorted(names) if not name.startswith(".")]
            found.append((Path(folder).as_posix(), files))
    return found
