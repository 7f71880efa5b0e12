"""Starts the processes that work beside a crawl.

`multiprocessing` would import the parent's `__main__` again, or fork its locks.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys

# The path comes first, since this package may be in an egg that only the parent knows of.
_BOOTSTRAP = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); from {} import serve; serve(*sys.argv[2:])"
)
# Each thread of these libraries has buffers of its own.
_FRUGAL = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}


def spawn(module: str, *arguments: str) -> subprocess.Popen[bytes]:
    """Call a module's `serve` in a new interpreter, with pipes to and from it."""
    path = json.dumps(list(map(str, sys.path)))
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _BOOTSTRAP.format(module), path, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | _FRUGAL,
        # Ctrl-C goes to the terminal's whole group, and the parent wants to finish what it has begun.
        process_group=0,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
