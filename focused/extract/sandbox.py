"""Reads bodies in other processes, where a hang, a crash or a bomb costs one body and not the crawl.

asyncio's own subprocesses need a loop that Twisted cannot use on Windows, so each worker has a
thread here that waits on its pipes.
"""

from __future__ import annotations

import asyncio
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import LifoQueue
from typing import Any, Generic, TypeVar

from focused.children import receive, send, spawn
from focused.errors import Unreadable
from focused.extract import sandboxed
from focused.extract.sandboxed import IDLE_STATUS, Reader

KILLED = "killed"  # the reason of an `Unreadable` that says nothing about its body

_TRIES = 3  # at a body whose reader is killed
# SIGHUP, SIGKILL and SIGTERM, none of which a crash gives. Windows has status 1 for a task that was ended.
_KILLED_STATUSES = (1,) if sys.platform == "win32" else (-1, -9, -15)
_IDLE_SECONDS = 30.0  # after which a worker ends, to give its memory back
_START_SECONDS = 120  # imports on a busy machine; not counted against the first body

In = TypeVar("In")
Out = TypeVar("Out")


class Sandbox(Generic[In, Out]):
    """Runs `reader.read` for up to `workers` bodies at once, each within `seconds` and `megabytes`."""

    def __init__(
        self, reader: Reader[In, Out], workers: int = 1, seconds: float = 60, megabytes: int = 1024
    ) -> None:
        self._threads = ThreadPoolExecutor(workers, "sandbox")
        self._workers = [_Worker(reader, seconds, megabytes) for _ in range(workers)]
        self._idle: LifoQueue[_Worker] = LifoQueue()  # last in, so that a second starts only when needed
        for worker in self._workers:
            self._idle.put(worker)

    async def read(self, body: In) -> Out:
        """The body's page. Whatever goes wrong in reading it is raised as `Unreadable`."""
        return await asyncio.get_running_loop().run_in_executor(self._threads, self._read, body)

    def close(self) -> None:
        """End the workers at once. Unfinished reads are cancelled, as their bodies are not at fault."""
        for worker in self._workers:
            worker.close()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.discard()

    def _read(self, body: In) -> Out:
        worker = self._idle.get()
        try:
            for _ in range(_TRIES - 1):
                try:
                    return worker.read(body)
                except Unreadable as error:
                    if error.reason != KILLED:
                        raise
            return worker.read(body)
        finally:
            self._idle.put(worker)


class _Worker:
    """The parent's end of one process, which is replaced after any failure that may have harmed it."""

    def __init__(self, reader: Reader, seconds: float, megabytes: int) -> None:
        self._reader, self._seconds, self._megabytes = reader, seconds, megabytes
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._starting = threading.Lock()

    def read(self, body: object) -> Any:
        if not self._process or self._process.poll() is not None:
            self._start()
        return self._ask(self._seconds, body)

    def close(self) -> None:
        with self._starting:
            self._closed = True
            if process := self._process:
                process.kill()

    def discard(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:  # closes its pipes, and waits for it
                process.kill()
            process.wait()

    def _start(self) -> None:
        self.discard()
        with self._starting:
            if self._closed:
                raise asyncio.CancelledError
            self._process = spawn(sandboxed.__name__)
        try:
            self._ask(
                _START_SECONDS, (pickle.dumps(self._reader), self._seconds, self._megabytes, _IDLE_SECONDS)
            )
        except Unreadable:
            self.discard()
            raise

    def _ask(self, seconds: float, message: object) -> Any:
        process = self._process
        assert process and process.stdin and process.stdout
        late = threading.Event()
        timer = threading.Timer(seconds, _expire, (process, late))
        timer.start()
        try:
            send(process.stdin, message)
            answer, spent = receive(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            answer, spent = None, True
        finally:
            timer.cancel()
            timer.join()
        if spent or late.is_set():
            self.discard()
            answer = answer or self._cause_of_death(process.returncode, late.is_set(), seconds)
        if isinstance(answer, BaseException):
            raise answer
        return answer

    def _cause_of_death(self, status: int, late: bool, seconds: float) -> BaseException:
        if self._closed:
            return asyncio.CancelledError()
        if late:
            return Unreadable("timeout", f"not read within {seconds:g} s")
        if status == IDLE_STATUS:
            return Unreadable(KILLED, "its reader ended just as it was asked")
        if status in _KILLED_STATUSES:
            return Unreadable(KILLED, f"its reader was killed from outside (status {status})")
        return Unreadable("broken", f"the reader crashed or ran out of memory (status {status})")


def _expire(process: subprocess.Popen[bytes], late: threading.Event) -> None:
    late.set()
    process.kill()
