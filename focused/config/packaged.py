"""Finds the files that were deployed in a scrapyd egg.

They are copied out to a place that has no version in its name. So samples can be read as ordinary
folders, the same command means the same job after a redeploy, and the console and `rescore`, which
have no egg, find the files that a job names.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from zipfile import BadZipFile, ZipFile

from filelock import FileLock

from focused.errors import InputError
from focused.files import replacing

_FOLDERS = ("seeds", "topics", "samples")  # A topic may name files in any of them.


def project_egg() -> Path | None:
    """The egg that the project's settings came from."""
    settings = sys.modules.get(os.environ.get("SCRAPY_SETTINGS_MODULE", ""))
    archive = getattr(getattr(settings, "__loader__", None), "archive", None)
    return Path(archive) if archive else None


class Packaged:
    def __init__(self, egg: Path | None, home: Path) -> None:
        self._egg, self._home = egg, home
        self._lock = FileLock(home.with_name(f"{home.name}.lock"))

    @classmethod
    @contextmanager
    def under(cls, folder: Path) -> Iterator[Packaged]:
        """Locks the unpacked files, so that a job from another egg version cannot replace them meanwhile."""
        files = cls(project_egg(), folder / "eggs" / os.environ.get("SCRAPY_PROJECT", "default"))
        try:
            yield files
        finally:
            files._lock.release(force=True)

    def find(self, written: str | Path) -> Path:
        """The deployed file of this name if there is one, and otherwise the path as it was written."""
        path = Path(written).expanduser()
        if self._egg is None:
            return path
        name = Path(os.path.normpath(path)).as_posix()
        try:
            with ZipFile(self._egg) as egg:
                if name not in _members(egg):
                    return path
                self._home.mkdir(parents=True, exist_ok=True)
                self._lock.acquire()
                self._mirror(egg, {*_FOLDERS, _top(name)})
        except (OSError, BadZipFile) as error:
            raise InputError(f"cannot be unpacked into {self._home}: {error}", self._egg) from None
        return self._home / name

    def _mirror(self, egg: ZipFile, tops: set[str]) -> None:
        wanted = {self._home / name: name for name in _members(egg) if _top(name) in tops}
        folders = {parent for path in wanted for parent in path.parents}
        for path in sorted(self._home.rglob("*"), reverse=True):  # a folder's files before the folder
            is_current = path in (folders if path.is_dir() else wanted)
            if not is_current and _top(path.relative_to(self._home)) in tops:
                (path.rmdir if path.is_dir() else path.unlink)()
        for path, name in wanted.items():
            write_whole(path, egg.read(name))


def write_whole(path: Path, data: bytes) -> None:
    """Replaces the file atomically, since another job may be reading it."""
    if not path.is_file() or path.read_bytes() != data:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path, path.with_name(f".{os.getpid()}.new")) as file:
            file.write(data)


def _members(egg: ZipFile) -> list[str]:
    files = (name for name in egg.namelist() if not name.endswith(("/", ".py", ".pyc")))
    return [name for name in files if not Path(name).anchor and ".." not in Path(name).parts]


def _top(name: PurePath | str) -> str:
    """The first path component without its suffix, so that edu.txt is unpacked with edu.toml."""
    return PurePath(PurePath(name).parts[0]).stem
