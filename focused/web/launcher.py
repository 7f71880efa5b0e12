"""Starts crawls as ordinary processes, which go on when the console ends."""

from __future__ import annotations

import asyncio
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from http import HTTPStatus
from pathlib import Path

from focused.job.folder import JobFolder
from focused.web.fields import Refused
from focused.web.guard import TOKEN_VARIABLE

_OUTPUT = Path("logs", "process.log")
_LONGEST_START = 120.0  # seconds; reading a large folder of samples takes a while
_LOOK_EVERY = 0.05
_TAIL = 4096
# A restart would overwrite the last run's output files, and the console sets JOBDIR itself.
_NOT_INHERITED = ("FEEDS", "JOBDIR", "LOG_FILE")
_BLANKED = "***"


class Launcher:
    def __init__(self, settings: Mapping[str, str]) -> None:
        self.settings = {name: value for name, value in settings.items() if name not in _NOT_INHERITED}
        self._starting: set[Path] = set()

    async def start_again(self, folder: JobFolder, recrawl: str | None) -> None:
        """Run the job's last command again, so that it keeps to the same limits."""
        config = folder.config()
        arguments = {
            name: value for name, value in (config["arguments"] | {"recrawl": recrawl}).items() if value
        }
        names = set(config.get("command_line", ())) - {*self.settings, *_NOT_INHERITED}
        await self.start(
            folder, arguments, {name: _as_flag(name, config["settings"][name]) for name in names}
        )

    async def start(
        self, folder: JobFolder, arguments: Mapping[str, str], settings: Mapping[str, str]
    ) -> None:
        """Returns once the crawl has checked its inputs and opened the job."""
        if folder.path in self._starting:
            raise Refused("the job is still starting", HTTPStatus.CONFLICT)
        self._starting.add(folder.path)
        try:
            before = folder.state()
            process = _spawn(folder, arguments, {**settings, **self.settings, "JOBDIR": str(folder.path)})
            deadline = time.monotonic() + _LONGEST_START
            while time.monotonic() < deadline:
                ended = process.returncode is not None
                if _has_opened(folder, before):
                    return
                if ended:
                    raise Refused(_last_words(folder) or f"the crawl ended with status {process.returncode}")
                await asyncio.sleep(_LOOK_EVERY)
        finally:
            self._starting.discard(folder.path)


def _as_flag(name: str, value: object) -> str:
    written = value if isinstance(value, str) else json.dumps(value)
    if _BLANKED in written:
        cause = f"the job's {name} held a secret, which is not stored; start it from a terminal"
        raise Refused(cause, HTTPStatus.CONFLICT)
    return written


def _has_opened(folder: JobFolder, before: Mapping[str, object]) -> bool:
    return folder.state() != before and folder.store_path.is_file()


def _spawn(
    folder: JobFolder, arguments: Mapping[str, str], settings: Mapping[str, str]
) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "scrapy", "crawl", "topic"]
    for flag, pairs in (("-a", arguments), ("-s", settings)):
        for name, value in pairs.items():
            command += [flag, f"{name}={value}"]
    environment = {name: value for name, value in os.environ.items() if name != TOKEN_VARIABLE}
    (folder.path / _OUTPUT).parent.mkdir(exist_ok=True)
    with (folder.path / _OUTPUT).open("wb") as output:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=environment | {"PYTHONIOENCODING": "utf-8"},
            # Ctrl-C in the console's terminal must not reach it, on POSIX or on Windows.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    threading.Thread(target=process.wait, daemon=True).start()  # sets `returncode`, and leaves no zombie
    return process


def _last_words(folder: JobFolder) -> str:
    """The last line of the process's output, which says why the crawl could not start."""
    lines = (folder.path / _OUTPUT).read_bytes()[-_TAIL:].decode(errors="replace").strip().splitlines()
    return lines[-1].removeprefix("error: ") if lines else ""
