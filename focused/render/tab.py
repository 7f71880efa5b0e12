"""Shows one fetched page to the browser, answers what it asks for, and reads the result.

Requests are caught with the DevTools protocol, since Playwright's own routes let redirects and
preflights pass unseen, and switch the same-origin policy off.
"""

from __future__ import annotations

import asyncio
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic
from typing import TYPE_CHECKING, Any

from focused import urls
from focused.records import Reply
from focused.render.browser import BrowserFailed, first_line
from focused.render.detection import FEW_WORDS

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, CDPSession, Page

MAX_SECONDS = 120.0  # for one page, including the delays between its requests
MAX_REQUESTS = 100
MAX_REPEATS = 3  # of the same request, so that a page which polls still settles

_LOOK_INTERVAL = 0.1
_QUIET_LOOKS = 5
_QUIET_LOOKS_IF_EMPTY = 30  # its text may be waiting for a timer
_MAX_IDLE_LOOKS = 100  # for a page that never stops changing
_MAX_CHARACTERS = 8_000_000

_FETCHED_KINDS = frozenset({"Document", "Script", "XHR", "Fetch", "Preflight"})
_FETCHED_METHODS = frozenset({"GET", "HEAD", "POST", "OPTIONS"})
_NO_CONTENT = Reply(204)  # A 204 cancels a navigation, and leaves the page in place.
# Bundlers give up on a view whose style sheet fails to load.
_NO_STYLE = Reply(200, ((b"Content-Type", b"text/css"), (b"Access-Control-Allow-Origin", b"*")))
_FRAMING = frozenset({b"content-length", b"content-encoding", b"transfer-encoding"})

_DISARM = """
for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport", "SharedWorker"])
    delete window[name];
window.open = () => null;
"""
_MEASURE = "() => [document.body?.innerText.length ?? 0, document.links.length]"
_READ = """([target, limit]) => {
    const root = document.documentElement, head = document.head ?? root;
    const add = (tag, properties) => head.prepend(Object.assign(document.createElement(tag), properties));
    root.querySelectorAll("noscript").forEach(node => node.remove());
    add("base", {href: document.baseURI});  // A router may have changed the address.
    const markup = root.outerHTML.slice(0, limit);
    return "<!doctype html>" + (target ? markup.replace(/<base /, found => target + found) : markup);
}"""


@dataclass(frozen=True, slots=True)
class Ask:
    """A request that the browser wants made."""

    url: str
    method: str
    headers: dict[str, str]
    body: bytes
    kind: str  # as the DevTools protocol names it: Script, XHR and so on


Fetch = Callable[[Ask], Awaitable[Reply | None]]


class ScriptsHung(Exception):
    """The page kept the browser too busy to be read."""


class Tab:
    def __init__(self, url: str, document: Reply, fetch: Fetch, patience: float) -> None:
        """`fetch` returns None for a failed or refused request. `patience` limits each evaluation."""
        self._url, self._fetch, self._patience = url, fetch, patience
        self._document: Reply | None = document
        self._frame = self._target = ""
        self._asked: Counter[tuple[str, str, bytes]] = Counter()
        self._answering: set[asyncio.Task[None]] = set()
        self._crashed = False

    async def render(self, context: BrowserContext) -> str:
        """The markup once the scripts have run. Raises BrowserFailed or ScriptsHung."""
        try:
            async with asyncio.timeout(MAX_SECONDS):
                page = await self._open(context)
            await self._settle(page)
            return await self._read(page)
        except TimeoutError:
            raise ScriptsHung from None
        except (BrowserFailed, ScriptsHung):
            raise
        except Exception as error:  # Playwright raises a bare Exception when its driver is gone.
            raise BrowserFailed(first_line(error)) from None
        finally:
            for task in self._answering:
                task.cancel()

    async def _open(self, context: BrowserContext) -> Page:
        await context.add_init_script(_DISARM)
        page = await context.new_page()
        page.on("crash", lambda _: setattr(self, "_crashed", True))
        session = await context.new_cdp_session(page)
        self._frame = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        session.on("Fetch.requestPaused", lambda event: self._take(session, event))
        await session.send("Fetch.enable")
        await page.goto(self._url, wait_until="commit", timeout=0)
        return page

    async def _settle(self, page: Page) -> None:
        """Waits until the page stops changing. It counts polls, not time, in case the machine is busy."""
        deadline, before, quiet, idle = monotonic() + MAX_SECONDS, None, 0, 0
        while monotonic() < deadline and idle < _MAX_IDLE_LOOKS:
            await asyncio.sleep(_LOOK_INTERVAL)
            if self._answering:
                await asyncio.wait(self._answering, timeout=deadline - monotonic())
                quiet = 0
                continue
            size = await self._evaluate(page, _MEASURE)
            now = size, self._asked.total()
            quiet, idle, before = (quiet + 1 if now == before else 0), idle + 1, now
            is_filled = self._target or (isinstance(size, list) and size[0] >= FEW_WORDS)
            if quiet >= (_QUIET_LOOKS if is_filled else _QUIET_LOOKS_IF_EMPTY) and not self._answering:
                return

    async def _read(self, page: Page) -> str:
        target = self._target.replace("&", "&amp;").replace('"', "%22")
        refresh = target and f'<meta http-equiv="refresh" content="0;url={target}">'
        markup = await self._evaluate(page, _READ, [refresh, _MAX_CHARACTERS])
        if not isinstance(markup, str):
            raise ScriptsHung
        return markup

    async def _evaluate(self, page: Page, script: str, argument: Any = None) -> Any:
        """None if the page is reloading, or has broken what the script uses."""
        from playwright.async_api import Error

        try:
            return await asyncio.wait_for(page.evaluate(script, argument), self._patience)
        except Error as error:
            if self._crashed or page.is_closed():
                raise BrowserFailed(first_line(error)) from None
            return None

    def _take(self, session: CDPSession, event: dict[str, Any]) -> None:
        task = asyncio.create_task(self._answer(session, event))
        self._answering.add(task)
        task.add_done_callback(self._answering.discard)

    async def _answer(self, session: CDPSession, event: dict[str, Any]) -> None:
        reply = await self._reply(_ask(event), in_window=event.get("frameId") == self._frame)
        name = {"requestId": event["requestId"]}
        with suppress(Exception):  # The tab may have dropped the request, or be gone.
            if reply:
                with suppress(Exception):  # The browser rejects a malformed header.
                    await session.send("Fetch.fulfillRequest", name | _fulfilment(reply))
                    return
            await session.send("Fetch.failRequest", name | {"errorReason": "Aborted"})

    async def _reply(self, ask: Ask, in_window: bool) -> Reply | None:
        if ask.kind == "Stylesheet":
            return _NO_STYLE
        if ask.kind == "Document":
            if document := self._document:
                self._document = None
                return document
            # Frames and navigations become links for the frontier. No form is submitted.
            if not in_window or ask.method != "GET":
                return _NO_CONTENT
            if urls.key(ask.url) != urls.key(self._url.partition("#")[0]):
                self._target = ask.url
                return _NO_CONTENT
        return await self._fetch(ask) if self._admits(ask) else None

    def _admits(self, ask: Ask) -> bool:
        same = ask.method, ask.url, ask.body
        if ask.kind not in _FETCHED_KINDS or ask.method not in _FETCHED_METHODS:
            return False
        if self._asked.total() >= MAX_REQUESTS or self._asked[same] >= MAX_REPEATS:
            return False
        self._asked[same] += 1
        return True


def _ask(event: dict[str, Any]) -> Ask:
    request = event["request"]
    body = b"".join(b64decode(part.get("bytes", "")) for part in request.get("postDataEntries", ()))
    headers = {name.lower(): value for name, value in request["headers"].items()}
    return Ask(request["url"], request["method"], headers, body, event["resourceType"])


def _fulfilment(reply: Reply) -> dict[str, Any]:
    fields = [name + b": " + value for name, value in reply.headers if name.lower() not in _FRAMING]
    return {
        "responseCode": reply.status,
        "responsePhrase": "-",  # Without a phrase, Chromium rejects unknown statuses.
        "binaryResponseHeaders": b64encode(b"\0".join(fields)).decode(),
        "body": b64encode(reply.body).decode(),
    }
