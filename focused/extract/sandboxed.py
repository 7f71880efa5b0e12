"""The child's side of `sandbox.py`. It imports little, since its reader may need little."""

from __future__ import annotations

import faulthandler
import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, NoReturn, Protocol, TypeVar

from focused.allocator import return_blocks_over
from focused.children import pipes_to_parent, receive, send
from focused.errors import Unreadable
from focused.records import Page

IDLE_STATUS = 75  # of a worker that has ended for want of work

_GRACE_SECONDS = 5  # after which a worker that nobody stopped stops itself
_MAX_DETAIL = 200
# Characters. Such a text's prints would hold up the crawl, and its worker would keep the memory that it took.
_LONG_TEXT = 500_000
_PR_SET_PDEATHSIG = 1

In = TypeVar("In", contravariant=True)
Out = TypeVar("Out", covariant=True)


class Reader(Protocol[In, Out]):
    def read(self, body: In, /) -> Out: ...


def serve() -> NoReturn:
    """The worker's life. It answers each message with a result, and whether it should now be replaced."""
    messages, answers = pipes_to_parent()
    pickled, seconds, megabytes, idle_seconds = receive(messages)
    bodies: SimpleQueue[object] = SimpleQueue()
    threading.Thread(target=_listen, args=(messages, bodies), daemon=True).start()
    _die_with_parent()
    try:
        reader = pickle.loads(pickled)
    except Exception as error:
        send(answers, (Unreadable("broken", f"the reader cannot start: {_describe(error)}"), True))
        os._exit(1)
    _limit_memory(megabytes)
    return_blocks_over()
    send(answers, (True, False))
    while True:
        try:
            send(answers, _attempt(reader, bodies.get(timeout=idle_seconds), seconds, megabytes))
        except Empty:
            os._exit(IDLE_STATUS)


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
            from focused.text import duplicates

            duplicates.signature_of(page)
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
