import asyncio
import importlib
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from focused.errors import Unreadable
from focused.extract import Reader
from focused.extract.sandbox import Sandbox
from focused.records import Body
from tests.support.documents import docx, pdf, zipped
from tests.support.pages import on
from tests.support.process import ROOT, environment
from tests.support.waiting import wait_for
from tests.support.web import in_turn

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc, or limits that Linux enforces")

PLUGIN = """
import os, pathlib, re, time
from focused.extract import Extractor
from focused.records import Page

class Orders(Extractor):
    heavy = True

    def accepts(self, body):
        return body.data.startswith(b"do ")

    def extract(self, body):
        order, _, path = body.data[3:].decode().partition(" ")
        print("noise", flush=True)
        os.write(2, b"noise")
        if path:
            pathlib.Path(path).write_text(str(os.getpid()))
        if order == "hang":
            re.match("(a+)+$", "a" * 99 + "b")  # holds the interpreter lock
        if order == "crash":
            os.abort()
        if order == "perish" or (order == "stumble" and not os.path.exists(path + ".once")):
            pathlib.Path(path + ".once").touch()
            os.kill(os.getpid(), 9)
        if order == "swell":
            bytearray(2 << 30)
        if order == "fail":
            raise KeyError("oops")
        while order == "meet" and len(os.listdir(os.path.dirname(path))) < 2:
            time.sleep(0.01)  # until the sandbox's time limit at most
        return Page(body.url, "text/x-order", text=str(os.getpid()))
"""
PARENT = """
import asyncio, sys
sys.path.insert(0, sys.argv[1])
from focused.extract import Reader
from focused.extract.sandbox import Sandbox
from focused.records import Body
from orders_plugin import Orders

sandbox = Sandbox(Reader([Orders()]))
asyncio.run(sandbox.read(Body("http://a.test/", sys.argv[2].encode())))
print(sys.modules["focused"].__file__, flush=True)
sys.stdin.read()
"""


@pytest.fixture
def egg(tmp_path):
    path = tmp_path / "project.egg"
    sources = {file.relative_to(ROOT).as_posix(): file.read_bytes() for file in ROOT.glob("focused/**/*.py")}
    path.write_bytes(zipped(sources | {"orders_plugin.py": PLUGIN}))
    return path


@pytest.fixture
def start(tmp_path, monkeypatch):
    (tmp_path / "orders_plugin.py").write_text(PLUGIN)
    monkeypatch.syspath_prepend(tmp_path)
    reader, started = Reader([importlib.import_module("orders_plugin").Orders()]), []

    def start(**limits):
        started.append(Sandbox(reader, **limits))
        return started[-1]

    yield start
    for sandbox in started:
        sandbox.close()


def body(data):
    return Body("http://a.test/file", data if isinstance(data, bytes) else data.encode())


def read(sandbox, data):
    return asyncio.run(sandbox.read(body(data)))


def noted_pid(path):
    return int(wait_for(lambda: path.exists() and path.read_text()))


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


def test_gives_the_page_that_the_reader_would(start):
    sandbox = start()
    for data in (pdf("招生简章"), docx("录取名单", links=[("http://b.test/", "详情")])):
        assert read(sandbox, data) == Reader().read(body(data))


@linux_only
def test_an_idle_worker_ends_and_another_takes_the_next_body(start, monkeypatch):
    monkeypatch.setattr("focused.extract.sandbox._IDLE_SECONDS", 1.0)
    sandbox = start()
    pid = int(read(sandbox, "do tell").text)
    wait_for(lambda: has_ended(pid))
    assert int(read(sandbox, "do tell").text) != pid


def test_the_script_engine_starts_without_the_crawl_or_its_readers():
    code = "import sys, focused.extract.sandboxed, focused.scripts.engine; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], env=environment(), text=True).split()
    assert not {"asyncio", "numpy", "scrapy", "focused.extract.reader"}.intersection(loaded)


def test_one_silent_worker_outlives_unreadable_bodies(start, capfd):
    sandbox = start()
    pid = read(sandbox, "do tell").text
    with pytest.raises(Unreadable, match=r"^scanned"):
        read(sandbox, pdf("", picture=True))
    assert read(sandbox, "do tell").text == pid != str(os.getpid())
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("order", "message"),
    [
        ("hang", "timeout: not read within 2 s"),
        ("crash", "broken: the reader crashed"),
        ("fail", "broken: KeyError: 'oops'"),
        pytest.param("swell", "too large: needs more than 1,024 MB", marks=linux_only),
    ],
)
def test_a_disaster_costs_one_body_and_one_worker(start, order, message):
    sandbox = start(seconds=2 if order == "hang" else 60)

    async def three():
        reads = [sandbox.read(body(f"do {each}")) for each in ("tell", order, "tell")]
        return await asyncio.gather(*reads, return_exceptions=True)

    before, failure, after = asyncio.run(three())
    assert isinstance(failure, Unreadable) and str(failure).startswith(message)
    assert before.text != after.text


@linux_only
def test_a_body_whose_reader_is_killed_is_read_again_and_is_never_blamed(start, tmp_path):
    sandbox = start()
    assert read(sandbox, f"do stumble {tmp_path / 'pid'}").content_type == "text/x-order"
    assert (tmp_path / "pid.once").exists()
    with pytest.raises(Unreadable, match=r"^killed"):
        read(sandbox, f"do perish {tmp_path / 'pid'}")


@linux_only
def test_a_crawl_tries_again_at_a_file_whose_reader_is_killed_every_time(job, web, tmp_path):
    (tmp_path / "orders_plugin.py").write_text(PLUGIN)
    orders = in_turn(f"do perish {tmp_path / 'pid'}", "do tell")
    site = web.serve({"/": on("/", ["/file"]), "/file": orders})
    job.crawl(site.url(), import_from=tmp_path, FOCUSED_EXTRACTORS="orders_plugin.Orders")
    assert site.paths.count("/file") == 2 and job.fates()["/file"] == ("done", "kept")  # with its notice


def test_two_workers_read_at_once(start, tmp_path):
    sandbox, room = start(workers=2), tmp_path / "room"
    room.mkdir()

    async def both():
        return await asyncio.gather(*(sandbox.read(body(f"do meet {room / name}")) for name in "ab"))

    assert len({page.text for page in asyncio.run(both())}) == 2


def test_closing_cancels_a_read_rather_than_blame_its_body(start, tmp_path):
    sandbox, note = start(), tmp_path / "pid"

    async def interrupted():
        reading = asyncio.create_task(sandbox.read(body(f"do hang {note}")))
        await asyncio.to_thread(noted_pid, note)
        sandbox.close()
        await reading

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(interrupted())


def test_an_extractor_that_cannot_be_imported_is_named(start, tmp_path):
    sandbox = start()
    (tmp_path / "orders_plugin.py").unlink()
    with pytest.raises(Unreadable, match=r"cannot start.*orders_plugin"):
        read(sandbox, "do tell")


@linux_only
def test_a_worker_ignores_ctrl_c_and_is_replaced_if_killed_while_idle(start):
    sandbox = start()
    pid = int(read(sandbox, "do tell").text)
    os.kill(pid, signal.SIGINT)
    assert int(read(sandbox, "do tell").text) == pid
    os.kill(pid, signal.SIGKILL)
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    assert int(read(sandbox, "do tell").text) != pid


@linux_only
def test_a_worker_holds_none_of_the_parents_locks(start, tmp_path):
    import fcntl

    with (tmp_path / "lock").open("w") as held:
        os.set_inheritable(held.fileno(), True)
        fcntl.flock(held, fcntl.LOCK_EX)
        pid = read(start(), "do tell").text
    assert tmp_path / "lock" not in [each.resolve() for each in Path(f"/proc/{pid}/fd").iterdir()]


@linux_only
@pytest.mark.parametrize("order", ["tell", "hang"])
def test_a_worker_started_from_an_egg_ends_with_its_killed_parent(egg, tmp_path, order):
    note = tmp_path / "pid"
    command = [sys.executable, "-c", PARENT, egg, f"do {order} {note}"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tmp_path, env=environment(), text=True, **pipes) as parent:
        try:
            pid = noted_pid(note)
            assert order == "hang" or parent.stdout.readline().startswith(str(egg))
        finally:
            parent.kill()
    assert wait_for(lambda: has_ended(pid))
