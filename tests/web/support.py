"""A real `scrapy serve` process on loopback, and a real Chromium to look at it."""

import http.client
import json
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from playwright.sync_api import sync_playwright

from focused.job.folder import JobFolder
from tests.support.process import ROOT, environment, setting_flags
from tests.support.waiting import PATIENCE, wait_for


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Console:
    def __init__(self, *words, env=None, **settings):
        self.process = subprocess.Popen(
            [
                sys.executable,
                "-m",
                "scrapy",
                "serve",
                "--port",
                "0",
                *map(str, words),
                *setting_flags(settings),
            ],
            cwd=ROOT,
            env=environment(**({"FOCUSED_TOKEN": ""} | (env or {}))),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        first = self.process.stdout.readline()
        found = re.search(r"http://127\.0\.0\.1:(\d+)/", first)
        assert found, first + self.process.stdout.read()
        self.url, self.port = found[0], int(found[1])

    def request(self, method, path, body=None, headers=()):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            connection.request(method, path, body, dict(headers))
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())
        finally:
            connection.close()

    def get(self, path, headers=(), **query):
        return self.request("GET", f"/api/{quote(path)}?{urlencode(query, doseq=True)}", headers=headers)

    def post(self, path, headers=(), **body):
        headers = {"Content-Type": "application/json"} | dict(headers)
        return self.request("POST", f"/api/{quote(path)}", json.dumps(body), headers)

    def job(self, name):
        return self.get(f"jobs/{name}").json

    def until(self, name, **wanted):
        """The job, once its fields have these values."""
        return wait_for(lambda: (job := self.job(name)) | wanted == job and job)

    def order(self, name, kind, **fields):
        answer = self.post(f"jobs/{name}/orders", kind=kind, **fields)
        assert answer.status == 202, answer.body
        return answer.json

    def close(self):
        if self.process.returncode is None:
            self.process.terminate()
            output = self.process.communicate(timeout=PATIENCE)[0]
            assert self.process.returncode == 0 and "Traceback" not in output, output


def stop_crawls(root):
    """Crawls outlive their console, so whoever started them ends them."""
    for folder in JobFolder.all_in(root):
        wait_for(lambda folder=folder: not folder.running or _order_stop(folder))


def _order_stop(folder):
    with folder.open_store() as store:
        store.notes.order("stop")


@contextmanager
def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert path, "these tests need Chromium on PATH; make test installs it"
    flags = [
        "--disable-background-networking",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=flags)
        yield browser
        browser.close()


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def download(page, name):
    with page.expect_download() as started:
        press(page, name, "link")
    return started.value.path().read_text(encoding="utf-8-sig")
