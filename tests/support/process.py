"""Runs `scrapy` as a user does, in a process of its own."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from tests.support.forks import Fork

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Run:
    code: int
    output: str

    @property
    def last_line(self):
        return self.output.strip().splitlines()[-1]


def environment(**extra):
    clean = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    return clean | {"PYTHONPATH": os.pathsep.join([str(ROOT / "tests/support/guard"), str(ROOT)])} | extra


_USUAL_ENVIRONMENT = environment()


def setting_flags(settings):
    flags = []
    for name, value in settings.items():
        if value is not None:
            flags += ["-s", f"{name}={json.dumps(value) if isinstance(value, dict) else value}"]
    return flags


def scrapy(*words, cwd=ROOT, until=None, stop=signal.SIGINT, limit=120, env=None):
    """Run to the end, or send `stop` as soon as `until()` holds."""
    with tempfile.NamedTemporaryFile() as output:
        process = _start(list(map(str, words)), cwd, environment(**(env or {})), output)
        deadline = time.monotonic() + limit
        try:
            while process.poll() is None and time.monotonic() < deadline:
                if until and until():
                    until = None
                    process.send_signal(stop)
                time.sleep(0.01)
        finally:
            hung = process.poll() is None
            process.kill()
            process.wait()
        output.seek(0)
        text = output.read().decode(errors="replace")
    assert not hung, f"still running after {limit} s:\n{text}"
    return Run(process.returncode, text)


def _start(words, cwd, env, output):
    """Variables may act on imports, so a command that has some of its own gets a new interpreter."""
    env.pop("PYTEST_CURRENT_TEST", None)
    if sys.platform == "linux" and env == _USUAL_ENVIRONMENT:
        return Fork(words, cwd, env, output.name)
    command = [sys.executable, "-m", "scrapy", *words]
    return subprocess.Popen(command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output)


def read_items(path):
    lines = path.read_text(encoding="utf-8").split("\n")[:-1] if path.exists() else []
    return [json.loads(line) for line in lines]
