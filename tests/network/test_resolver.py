import asyncio
import json
import subprocess
import sys

import pytest

from focused.errors import InputError
from focused.network.resolver import Resolver, load_hosts
from tests.support.process import environment


def test_reads_a_hosts_file_as_people_save_it(tmp_path):
    path = tmp_path / "hosts"
    path.write_bytes("# 校园网\r\n10.0.0.1\tA.test  大学.test # 主页\r\n\r\n::1 a.test.\r\n".encode("gbk"))
    hosts = load_hosts(str(path))
    assert hosts == {"a.test": ("10.0.0.1", "::1"), "xn--pss25c.test": ("10.0.0.1",)}
    assert asyncio.run(Resolver(hosts).resolve("a.test.")) == ("10.0.0.1", "::1")


@pytest.mark.parametrize(
    "line", ["a.test 10.0.0.1", "10.0.0.1", "10.0.0.1 http://a.test/", "10.0.0.1 *.a.test"]
)
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "hosts").write_text(f"10.0.0.1 good.test\n{line}\n")
    with pytest.raises(InputError, match="hosts, line 2: expected"):
        load_hosts(tmp_path / "hosts")


def test_reads_a_table_and_names_its_bad_entry(tmp_path):
    assert load_hosts({"a.test": "10.0.0.1", "b.test": ["::1"]}) == {
        "a.test": ("10.0.0.1",),
        "b.test": ("::1",),
    }
    for bad in ("10.0.0", "", 7):
        with pytest.raises(InputError, match=r"FOCUSED_HOSTS: a\.test: expected"):
            load_hosts({"a.test": bad})
    with pytest.raises(InputError, match="no such file"):
        load_hosts(tmp_path / "missing")


# Runs in a process of its own, whose name service gives a new address every time and never answers for one.
_LOOK_UPS = """
import asyncio, json, socket, threading
from focused.network.resolver import Resolver

asked = []

def name_service(host, *args, **kwargs):
    asked.append(host)
    if host == "stuck.test":
        threading.Event().wait()
    if host == "none.test":
        raise socket.gaierror(socket.EAI_NONAME, "not known")
    return [(0, 0, 0, "", (f"127.0.0.{asked.count(host)}", 0))]

async def ask(resolver, host):
    try:
        return (await resolver.resolve(host))[0]
    except Exception as error:
        return f"{type(error).__name__}: {error}"

async def twice(resolver, host, between=None):
    await asyncio.gather(ask(resolver, host), ask(resolver, host))
    if between:
        await ask(resolver, between)
    return await ask(resolver, host)

async def main():
    print(json.dumps({
        "cached": await twice(Resolver(), "a.test"),
        "expired": await twice(Resolver(lifetime=0), "b.test"),
        "uncached": await twice(Resolver(size=0), "c.test"),
        "evicted": await twice(Resolver(size=1), "d.test", "e.test"),
        "missing": await twice(Resolver(), "none.test"),
        "stuck": await twice(Resolver(timeout=0.05), "stuck.test"),
        "asked": [asked.count("none.test"), asked.count("stuck.test")],
    }))

socket.getaddrinfo = name_service
asyncio.run(main())
"""


def test_caches_shares_and_gives_up_look_ups_and_still_exits():
    run = subprocess.run(
        [sys.executable, "-c", _LOOK_UPS], env=environment(), capture_output=True, timeout=60
    )
    assert not run.stderr
    assert json.loads(run.stdout) == {
        "cached": "127.0.0.1",
        "expired": "127.0.0.2",
        "uncached": "127.0.0.2",
        "evicted": "127.0.0.2",
        "missing": "CannotResolveHostError: no address for none.test: not known",
        "stuck": "CannotResolveHostError: no address for stuck.test: no answer within DNS_TIMEOUT = 0.05 s",
        "asked": [1, 1],
    }
