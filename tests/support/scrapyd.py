"""A real scrapyd on loopback, and copies of the checkout to build from, so that none litters it."""

import json
import os
import shutil
import socket
import subprocess
import sys
from base64 import b64encode
from contextlib import suppress
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from tests.support.process import ROOT, Run, environment
from tests.support.waiting import wait_for

_SOURCES = (
    "setup.py",
    "pyproject.toml",
    "MANIFEST.in",
    "requirements.txt",
    "scrapy.cfg",
    "README.md",
    "LICENSE",
)
_PATIENCE = 180


def copy_checkout(folder):
    for name in ("focused", "seeds"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in _SOURCES:
        shutil.copy(ROOT / name, folder)
    return folder


def outside(installed=None, **extra):
    """The environment of somebody who has no checkout. `installed` is the target of a `pip install`."""
    paths = [ROOT / "tests/support/guard", *([installed] if installed else [])]
    return environment(PYTHONPATH=os.pathsep.join(map(str, paths)), **extra)


def python(*words, cwd, env=None, ok=True):
    done = subprocess.run(
        [sys.executable, *map(str, words)],
        cwd=cwd,
        env=env or outside(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=_PATIENCE * 2,
    )
    assert done.returncode == 0 or not ok, done.stdout
    return Run(done.returncode, done.stdout)


def install_wheel(folder):
    """Builds the wheel and installs it alone, without a network. Returns where it went."""
    source, alone = copy_checkout(folder / "source"), ("--no-deps", "--no-index", "--no-cache-dir")
    python("-m", "pip", "wheel", *alone, "--no-build-isolation", "-w", folder, source, cwd=folder)
    python("-m", "pip", "install", *alone, "--target", "installed", *folder.glob("*.whl"), cwd=folder)
    return folder / "installed"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Scrapyd:
    """It runs in `folder`. `login` is a user and a password that it asks for."""

    def __init__(self, folder, installed=None, login=("", "")):
        self.folder, self.jobs, self._installed, self._login = folder, folder / "jobs", installed, login
        port = free_port()
        self.url = f"http://127.0.0.1:{port}/"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "scrapyd.conf").write_text(
            f"[scrapyd]\nbind_address = 127.0.0.1\nhttp_port = {port}\npoll_interval = 0.2\n"
            f"items_dir = items\njobs_to_keep = 50\nusername = {login[0]}\npassword = {login[1]}\n"
        )
        with (folder / "scrapyd.log").open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "scrapyd"], cwd=folder, env=outside(installed), stdout=log, stderr=log
            )
        try:
            wait_for(self._answers, _PATIENCE, every=0.1)
        except BaseException:
            self._process.kill()
            raise

    def _answers(self):
        assert self._process.poll() is None, self.own_log
        with suppress(OSError):
            return self.get("daemonstatus")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        try:
            for job in self.get("listjobs")["running"]:
                self.post("cancel", project=job["project"], job=job["id"], signal="KILL")
        finally:
            self._process.kill()
            self._process.wait()

    def get(self, action, **fields):
        return self._ask(f"{action}.json?{urlencode(fields)}")

    def post(self, action, **fields):
        return self._ask(f"{action}.json", urlencode(fields, doseq=True).encode())

    def _ask(self, path, form=None):
        headers = {"Authorization": f"Basic {b64encode(':'.join(self._login).encode()).decode()}"}
        with build_opener(ProxyHandler({})).open(
            Request(self.url + path, form, headers), None, _PATIENCE
        ) as reply:
            answer = json.load(reply)
        assert answer["status"] == "ok", answer
        return answer

    def deploy(self, project, target, *words):
        """Makes this node a target of the project's scrapy.cfg, and runs scrapyd-deploy there."""
        config = project / "scrapy.cfg"
        if f"[deploy:{target}]" not in (text := config.read_text()):
            login = "username = {}\npassword = {}\n".format(*self._login) if self._login[0] else ""
            config.write_text(f"{text}\n[deploy:{target}]\nurl = {self.url}\n{login}")
        run = python("-m", "scrapyd_client.deploy", target, *words, cwd=project, env=outside(self._installed))
        assert '"status": "ok"' in run.output, run.output  # Its status is 0 even if the node refused the egg.

    def schedule(self, settings, project="focused", **arguments):
        pairs = [
            f"{name}={json.dumps(each) if isinstance(each, dict) else each}"
            for name, each in settings.items()
        ]
        return self.post("schedule", project=project, spider="topic", setting=pairs, **arguments)["jobid"]

    def wait(self, job):
        """Returns the job's log once its process has ended."""
        wait_for(lambda: self.get("status", job=job)["currstate"] == "finished", _PATIENCE, every=0.1)
        return next(self.folder.glob(f"logs/*/topic/{job}.log")).read_text(encoding="utf-8")

    def items(self, job):
        text = "".join(
            path.read_text(encoding="utf-8") for path in self.folder.glob(f"items/*/topic/{job}.jl")
        )
        return [json.loads(line) for line in text.split("\n")[:-1]]

    @property
    def own_log(self):
        return (self.folder / "scrapyd.log").read_text(encoding="utf-8")
