"""Runs one Chromium, which has no network of its own, and starts it again when it dies."""

from __future__ import annotations

import asyncio
import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from focused.errors import InputError

if TYPE_CHECKING:
    from playwright.async_api import Browser as Chromium
    from playwright.async_api import BrowserContext, Playwright

TABS = 4
_CLOSE_SECONDS = 10.0
ANSWER_SECONDS = 60.0  # Playwright has no time-out of its own for most calls.

PROGRAMS = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "msedge"),
    # The macOS and Windows installers put browsers here, outside PATH.
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
# Traffic that is not intercepted, such as WebSockets, goes to a proxy that cannot be resolved.
_NO_NETWORK = (
    "--proxy-server=http://nowhere.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",  # for the headless shell
    "--disable-quic",
    "--disable-background-networking",
    "--no-pings",
)
_LEAN = ("--disable-gpu", "--blink-settings=imagesEnabled=false", "--js-flags=--max-old-space-size=512")


class BrowserFailed(Exception):
    """The browser or a tab of it died, or would not start."""


def find_browser(setting: str | None) -> str:
    """The program to run. Raises an InputError that says what to install."""
    if not find_spec("playwright"):
        raise InputError("rendering needs Playwright; in the project's folder, run: pip install '.[render]'")
    if setting:
        if path := shutil.which(Path(setting).expanduser()):
            return str(path)
        raise InputError(f"setting FOCUSED_BROWSER: {setting} is not a program; give the path of Chromium")
    if path := next(filter(None, map(shutil.which, PROGRAMS)), None):
        return path
    raise InputError(
        "rendering needs Chromium or Chrome; install one (apt install chromium, or brew install chromium), "
        "or give its path in FOCUSED_BROWSER"
    )


class Browser:
    """A Chromium that is controlled through pipes, so it exits with this process even after a kill."""

    def __init__(self, program: str) -> None:
        self.program, self.starts = program, 0
        self._playwright: Playwright | None = None
        self._chromium: Chromium | None = None
        self._starting, self._tabs = asyncio.Lock(), asyncio.Semaphore(TABS)

    @asynccontextmanager
    async def context(self, **profile: Any) -> AsyncIterator[BrowserContext]:
        """A fresh profile, so that no page sees what another has stored."""
        async with self._tabs:
            chromium = await self.start()
            try:
                async with asyncio.timeout(ANSWER_SECONDS):
                    context = await chromium.new_context(
                        service_workers="block", accept_downloads=False, **profile
                    )
            except Exception as error:  # Playwright raises a bare Exception when its driver is gone.
                await self._discard(chromium)
                raise BrowserFailed(first_line(error)) from None
            try:
                yield context
            finally:
                try:
                    await asyncio.wait_for(context.close(), _CLOSE_SECONDS)
                except Exception:
                    await self._discard(chromium)

    async def start(self) -> Chromium:
        async with self._starting:
            if self._chromium is None or not self._chromium.is_connected():
                await self.close()
                try:
                    self._chromium = await self._launch()
                except Exception as error:
                    raise BrowserFailed(f"{self.program} did not start: {_why_not(error)}") from None
                self.starts += 1
            return self._chromium

    async def close(self) -> None:
        """Stops Playwright's driver, which closes the browser or kills it if it hangs."""
        playwright, self._playwright, self._chromium = self._playwright, None, None
        if playwright:
            with suppress(Exception):
                await asyncio.wait_for(playwright.stop(), _CLOSE_SECONDS)

    async def _discard(self, chromium: Chromium) -> None:
        async with self._starting:
            if self._chromium is chromium:
                await self.close()

    async def _launch(self) -> Chromium:
        from playwright.async_api import async_playwright

        self._playwright = await asyncio.wait_for(async_playwright().start(), ANSWER_SECONDS)
        return await self._playwright.chromium.launch(
            executable_path=self.program,
            args=[*_NO_NETWORK, *_LEAN],
            # Chromium's sandbox does not work as root.
            chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
            handle_sigint=False,  # Ctrl-C lets the pages in flight finish.
            handle_sigterm=False,
        )


def _why_not(error: BaseException) -> str:
    if "sandboxing failed" in str(error) or "No usable sandbox" in str(error):
        return "its sandbox cannot run here; install chromium-sandbox, or allow user namespaces"
    return f"{first_line(error)}; FOCUSED_BROWSER can name another Chromium"


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
