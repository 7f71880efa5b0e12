"""Reads bodies in other processes, where a hang, a crash or a bomb costs one body and not the crawl.

asyncio's own subprocesses need a loop that Twisted cannot use on Windows, so each worker has a
thread here that waits on its pipes.
"""

from __future__ import annotations

import asyncio
import faulthandler
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import LifoQueue, SimpleQueue
from typing import IO, Any, Generic, NoReturn, Protocol, TypeVar

from focused.children import pipes_to_parent, receive, send, spawn
from focused.errors import Unreadable
from focused.records import Page

KILLED = "killed"  # the reason of an `Unreadable` that says nothing about its body

_TRIES = 3  # at a body whose reader is killed
# SIGHUP, SIGKILL and SIGTERM, none of which a crash gives. Windows has status 1 for a task that was ended.
_KILLED_STATUSES = (1,) if sys.platform == "win32" else (-1, -9, -15)
_START_SECONDS = 120  # imports on a busy machine; not counted against the first body
_GRACE_SECONDS = 5  # after which a worker that nobody stopped stops itself
_MAX_DETAIL = 200
# Characters. Such a text's prints would hold up the crawl, and its worker would keep the memory that it took.
_LONG_TEXT = 500_000
_PR_SET_PDEATHSIG = 1

In = TypeVar("In", contravariant=True)
Out = TypeVar("Out", covariant=True)


class Reader(Protocol[In, Out]):
    def read(self, body: In, /) -> Out: ...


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
            self._process = spawn(__name__)
        try:
            self._ask(_START_SECONDS, (pickle.dumps(self._reader), self._seconds, self._megabytes))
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
        if status in _KILLED_STATUSES:
            return Unreadable(KILLED, f"its reader was killed from outside (status {status})")
        return Unreadable("broken", f"the reader crashed or ran out of memory (status {status})")


def _expire(process: subprocess.Popen[bytes], late: threading.Event) -> None:
    late.set()
    process.kill()


def serve() -> NoReturn:
    """The worker's life. It answers each message with a result, and whether it should now be replaced."""
    messages, answers = pipes_to_parent()
    pickled, seconds, megabytes = receive(messages)
    bodies: SimpleQueue[object] = SimpleQueue()
    threading.Thread(target=_listen, args=(messages, bodies), daemon=True).start()
    _die_with_parent()
    try:
        reader = pickle.loads(pickled)
    except Exception as error:
        send(answers, (Unreadable("broken", f"the reader cannot start: {_describe(error)}"), True))
        os._exit(1)
    _limit_memory(megabytes)
    send(answers, (True, False))
    while True:
        send(answers, _attempt(reader, bodies.get(), seconds, megabytes))


def _listen(messages: IO[bytes], bodies: SimpleQueue[object]) -> None:
    """Always reading, so that the end of the pipe, which is the parent's end, is seen at once."""
    try:
        while True:
            bodies.put(receive(messages))
    finally:
        os._exit(0)


def _attempt(reader: Reader, body: object, seconds: float, megabytes: int) -> tuple[object, bool]:
    faulthandler.dump_traceback_later(seconds + _GRACE_SECONDS, exit=True)  # needs no interpreter lock
    try:
        page = reader.read(body)
        if is_long := isinstance(page, Page) and len(page.text) > _LONG_TEXT:
            from focused.text import duplicates  # brings in numpy

            duplicates.prints(page)
        return page, is_long
    except Unreadable as error:
        return Unreadable(error.reason, error.detail), False
    except MemoryError:
        pass  # answered below, once the traceback has let go of the memory
    except BaseException as error:
        return Unreadable("broken", _describe(error)), True
    finally:
        faulthandler.cancel_dump_traceback_later()
    return Unreadable("too large", f"needs more than {megabytes:,} MB of memory"), True


def _describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:_MAX_DETAIL]


def _die_with_parent() -> None:
    """Native code that holds the interpreter lock keeps `_listen` from running. Linux can do without it."""
    if sys.platform == "linux":
        with suppress(ImportError, OSError, AttributeError):
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))


def _limit_memory(megabytes: int) -> None:
    if sys.platform != "win32":
        import resource

        # Data rather than address space, of which allocators reserve gigabytes that they never touch.
        for kind, most in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, megabytes << 20)):
            with suppress(ValueError, OSError):  # a lower limit stands already, or macOS refuses
                resource.setrlimit(kind, (most, most))
