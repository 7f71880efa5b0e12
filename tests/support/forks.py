"""Starts `scrapy` as a fork of a process that has imported it, since imports are most of a short crawl.

The fork runs the command from its first line to the interpreter's exit. `multiprocessing`'s fork server
would skip that exit, and bring pytest's `__main__` and path along.
"""

import atexit
import gc
import json
import os
import pkgutil
import runpy
import select
import signal
import subprocess
import sys
from collections import deque
from contextlib import suppress
from importlib import import_module

# Each with the modules directly under it. One that is missing here costs only time.
_PRELOADED = (
    *(
        "scrapy.cmdline",
        "scrapy.commands",
        "scrapy.core.engine",
        "scrapy.extensions.feedexport",
        "scrapy.extensions.telnet",
        "uvloop",
    ),
    *("focused.commands", "focused.downloadermiddlewares", "focused.extensions", "focused.spidermiddlewares"),
    *("focused.network", "focused.reports", "focused.scheduler", "focused.scripts", "focused.spiders"),
    "focused.search.upkeep",
)
# Forks share their parent's hash seed. Two parents take turns, so that a job's next run has another.
_FEWEST_PARENTS = 2
_idle = deque()


class Fork:
    """As much of a Popen as `process.scrapy` needs. Every fork must be given the same `env`."""

    def __init__(self, words, cwd, env, output):
        self.returncode = None
        self._parent = _idle.popleft() if len(_idle) >= _FEWEST_PARENTS else _start_parent(env)
        self._parent.stdin.write(json.dumps([words, str(cwd), output]).encode() + b"\n")
        self.pid = int(self._parent.stdout.readline())

    def poll(self):
        if self.returncode is None and select.select([self._parent.stdout], [], [], 0)[0]:
            self.wait()
        return self.returncode

    def wait(self):
        if self.returncode is None:
            self.returncode = int(self._parent.stdout.readline())
            _idle.append(self._parent)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _start_parent(env):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    parent = subprocess.Popen([sys.executable, __file__], env=env, **pipes)
    atexit.register(parent.communicate)
    return parent


def _await_order():
    """Answers each order with a process id and then an exit status. Returns only in a fork."""
    for line in sys.stdin.buffer:
        if not (pid := os.fork()):
            return json.loads(line)
        print(pid, flush=True)
        print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)
    os._exit(0)


def _run(words, cwd, output):
    with open(os.devnull) as nothing, open(output, "a") as file:  # noqa: PTH123
        for source, target in ((nothing, 0), (file, 1), (file, 2)):
            os.dup2(source.fileno(), target)
    os.chdir(cwd)
    sys.path.insert(0, cwd)
    sys.argv[1:] = words
    runpy.run_module("scrapy", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    del sys.path[0]  # this file's folder
    for name in _PRELOADED:
        for module in pkgutil.iter_modules(getattr(import_module(name), "__path__", []), f"{name}."):
            import_module(module.name)
    import_module("focused.text.segment").words("招生简章")  # loads the dictionaries
    gc.freeze()
    _run(*_await_order())
