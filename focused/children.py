"""Starts the processes that work beside a crawl, and carries messages to and from them.

`multiprocessing` would import the parent's `__main__` again, or fork its locks.
"""

from __future__ import annotations

import json
import os
import pickle
import signal
import struct
import sys
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING, Any

if TYPE_CHECKING:
    import subprocess

# The path comes first, since this package may be in an egg that only the parent knows of.
_BOOTSTRAP = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); from {} import serve; serve(*sys.argv[2:])"
)
# Each thread of these libraries has buffers of its own.
_FRUGAL = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}
_LENGTH = struct.Struct("<Q")  # A message is its length, and then a pickle.


def spawn(module: str, *arguments: str, quiet: bool = True) -> subprocess.Popen[bytes]:
    """Call a module's `serve` in a new interpreter, with pipes to and from it."""
    import subprocess  # which no child needs

    path = json.dumps(list(map(str, sys.path)))
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _BOOTSTRAP.format(module), path, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL if quiet else None,
        env=os.environ | _FRUGAL,
        # Ctrl-C goes to the terminal's whole group, and the parent wants to finish what it has begun.
        process_group=0,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def pipes_to_parent() -> tuple[IO[bytes], IO[bytes]]:
    """For a child to call once: where its messages come from, and where its answers go."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not get among the answers.
    return sys.stdin.buffer, answers


def framed(message: object) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return _LENGTH.pack(len(data)) + data


def send(pipe: IO[bytes], message: object) -> None:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    pipe.writelines((_LENGTH.pack(len(data)), data))  # Joining them would copy a large body once more.
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    """Waits for a message. Raises EOFError or UnpicklingError if the other end has gone."""
    pipe.read(_LENGTH.size)
    return pickle.load(pipe)


def take_messages(received: bytearray) -> Iterator[Any]:
    """For a reader that cannot wait: removes each whole message from what has come so far."""
    while len(received) >= _LENGTH.size:
        end = _LENGTH.size + _LENGTH.unpack_from(received)[0]
        if len(received) < end:
            return
        message = pickle.loads(received[_LENGTH.size : end])
        del received[:end]
        yield message
