"""The jobs that a console serves, by name. A request can name one of these, and never a path."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from itertools import count
from pathlib import Path

from focused.errors import InputError
from focused.job.folder import JobFolder
from focused.web.fields import Refused


class Library:
    def __init__(self, paths: Sequence[str], default: str) -> None:
        """Each of `paths` is a job or a folder of jobs. With none, `default` is served."""
        given = [Path(path).expanduser().resolve() for path in paths]
        for path, written in zip(given, paths, strict=True):
            if not path.is_dir():
                raise InputError("there is no such folder; give a job, or a folder of jobs", written)
        self._singles = [path for path in given if _is_job(path)]
        self._roots = [path for path in given if path not in self._singles]
        # where new jobs go
        self.home = self._roots[0] if self._roots else Path(default).expanduser().resolve()
        if not given:
            self._roots = [self.home]
        self._names: dict[Path, str] = {}
        self._naming = threading.Lock()

    def jobs(self) -> dict[str, JobFolder]:
        return {self.name_of(folder): folder for folder in self._folders()}

    def job(self, name: str) -> JobFolder:
        known = next((path for path, each in list(self._names.items()) if each == name), None)
        folder = JobFolder(known) if known and _is_job(known) else self.jobs().get(name)
        if folder is None:
            raise Refused("there is no such job", HTTPStatus.NOT_FOUND)
        return folder

    def add(self, folder: JobFolder) -> None:
        self._singles.append(folder.path)

    def name_of(self, folder: JobFolder) -> str:
        """The folder's name, with ~2, ~3 and so on if folders in different places share it."""
        with self._naming:
            if folder.path not in self._names:
                taken, plain = set(self._names.values()), folder.path.name
                names = (plain if number == 1 else f"{plain}~{number}" for number in count(1))
                self._names[folder.path] = next(name for name in names if name not in taken)
            return self._names[folder.path]

    def _folders(self) -> Iterator[JobFolder]:
        yield from (JobFolder(path) for path in self._singles if _is_job(path))
        for root in self._roots:
            yield from JobFolder.all_in(root)


def _is_job(path: Path) -> bool:
    return JobFolder(path).store_path.is_file()
