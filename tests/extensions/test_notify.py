"""Digests, sent to a real webhook and a real mail server."""

import email
import email.policy
import json
import signal
import socket
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller

from focused.config.secrets import addresses, without_secrets
from tests.support.crawl import ONE_BY_ONE
from tests.support.pages import TOPIC, off, on
from tests.support.web import Reply

SECRET = "s3cr3t-t0ken"


@pytest.fixture
def mail():
    messages = []

    async def take(server, session, envelope):
        messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = Controller(
        SimpleNamespace(handle_DATA=take), "127.0.0.1", port, server_hostname="mail.test", ready_timeout=60
    )
    server.start()
    yield SimpleNamespace(
        messages=messages, address=f"mailto://127.0.0.1:{port}?from=job@uni.test&to=a@uni.test,b@uni.test"
    )
    server.stop()


@pytest.fixture
def hook(web):
    site = web.serve({f"/{SECRET}": "ok"}, "hook.test")
    site.notify = f"json://127.0.0.1:{site.port}/{SECRET}"
    site.taken = lambda: [json.loads(hit.body) for hit in site.hits if hit.status == 200]
    return site


def test_each_address_hears_of_each_change_once_also_after_a_failure(web, job, hook, mail):
    site = web.serve({"/": off("/", ["/a", "/b", "/c"])} | {path: on(path) for path in ("/a", "/b", "/c")})
    job.crawl(
        site.url(), topic=f'{TOPIC}[settings]\nFOCUSED_NOTIFY = [\n"{hook.notify}",\n"{mail.address}"]\n'
    )
    assert not hook.hits and not mail.messages

    site.pages |= {"/": off("/", ["/new"]), "/new": on("new"), "/a": on("rewritten"), "/b": None}
    hook.pages[f"/{SECRET}"] = Reply(status=500)
    job.crawl(arguments=["recrawl=all"], LOG_LEVEL="DEBUG")
    assert [each["To"] for each in mail.messages] == ["a@uni.test", "b@uni.test"]
    message = mail.messages[0]
    assert message["Subject"] == "job: 1 new, 1 changed, 1 gone"
    text = message.get_body(("plain",)).get_content()
    assert all(site.url(path) in text for path in ("/new", "/a", "/b")) and site.url("/c") not in text
    assert "A digest was not sent" in job.run.output and "500" in job.run.output
    assert SECRET not in job.run.output
    assert not [
        path for path in job.path.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()
    ]

    hook.pages[f"/{SECRET}"] = "ok"
    job.crawl()
    (digest,) = hook.taken()
    assert digest["title"] == message["Subject"] and site.url("/new") in digest["message"]
    assert len(mail.messages) == 2


def test_what_a_killed_recrawl_found_is_sent_by_the_next_and_a_continuous_one_sends_as_it_goes(
    web, job, hook
):
    site = web.serve({"/": off("/", ["/a"]), "/a": on("a")})
    job.crawl(site.url())
    site.pages |= {"/": off("/", ["/new"]), "/new": on("new", ["/slow"]), "/slow": Reply(delay=5)}
    given = ONE_BY_ONE | {"FOCUSED_NOTIFY": "${HOOK}", "env": {"HOOK": hook.notify}}
    job.crawl(arguments=["recrawl=new"], until=lambda: "/slow" in site.paths, stop=signal.SIGKILL, **given)
    assert not hook.hits

    site.pages["/slow"] = on("slow")
    job.crawl(
        arguments=["recrawl=continuous"],
        FOCUSED_REVISIT=1,
        until=lambda: "/slow" in str(hook.taken()),
        **given,
    )
    sent = "".join(digest["message"] for digest in hook.taken())
    assert [sent.count(site.url(path)) for path in ("/a", "/new", "/slow")] == [0, 1, 1]
    assert job.folder.config()["settings"]["FOCUSED_NOTIFY"] == "${HOOK}"


def test_a_wrong_address_stops_the_start_and_is_not_repeated(web, job):
    site = web.serve({"/": on(1)})
    job.crawl(site.url(), FOCUSED_NOTIFY=f"nosuch://{SECRET}", ok=False)
    assert job.run.code and "FOCUSED_NOTIFY: address 1 is none that Apprise knows" in job.run.last_line
    assert SECRET not in job.run.output + (job.path / "config.json").read_text() and not site.hits


@pytest.mark.parametrize(
    "written", ["a://x?to=b,c, d://y", "a://x?to=b,c\nd://y", '["a://x?to=b,c", "d://y"]']
)
def test_addresses_are_parted_only_where_another_begins(written):
    assert addresses(written) == ("a://x?to=b,c", "d://y")


@pytest.mark.parametrize(
    "value", ['"a://k"', "'a://k'", '"""\na://k"""', '[ # one\n "a://[::1]/k", # it\'s\n "${B}"\n]']
)
def test_a_topic_files_copy_holds_no_address(value):
    assert without_secrets(f"FOCUSED_NOTIFY = {value}\nX = [1]\n") == 'FOCUSED_NOTIFY = "***"\nX = [1]\n'
