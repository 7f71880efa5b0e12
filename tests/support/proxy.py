"""A real forward proxy on loopback: proxy.py, in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

from proxy.http.proxy import HttpProxyBasePlugin

from tests.support.process import ROOT, environment
from tests.support.waiting import wait_for


class Loopback(HttpProxyBasePlugin):
    """Finds every name on loopback, and notes each request that has passed authentication."""

    def resolve_dns(self, host, port):
        return "127.0.0.1", None

    def before_upstream_connection(self, request):
        with Path(os.environ["PROXY_LOG"]).open("ab") as log:
            log.write(b"%b %b\n" % (request.method, request.host))
        return request


class ProxyServer:
    def __init__(self, folder, login):
        folder.mkdir()
        self._log, self._port = folder / "requests", folder / "port"
        self._log.touch()
        flags = {
            "hostname": "127.0.0.1",
            "port": 0,
            "port-file": self._port,
            "data-dir": folder,
            "basic-auth": login,
            "plugins": "tests.support.proxy.Loopback",
            "num-acceptors": 1,
            "log-level": "error",
        }
        self._process = subprocess.Popen(
            [sys.executable, "-m", "proxy", *(f"--{name}={value}" for name, value in flags.items())],
            cwd=ROOT,
            env=environment(PROXY_LOG=str(self._log), HOME=str(folder)),
        )

    @property
    def place(self):
        """Host and port, once it listens."""
        return "127.0.0.1:" + wait_for(self._listens_on)

    def _listens_on(self):
        assert self._process.poll() is None, "the proxy did not start"
        return self._port.exists() and self._port.read_text().strip()

    @property
    def requests(self):
        """The method and host of each."""
        return {tuple(line.split()) for line in self._log.read_text().splitlines()}

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._process.terminate()
        self._process.wait()
