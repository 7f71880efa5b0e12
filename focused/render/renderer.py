"""Renders a response in the browser, and returns the resulting HTML as a new response."""

from __future__ import annotations

import asyncio
import logging
from contextlib import suppress
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadFailedError
from scrapy.http import HtmlResponse, Response

from focused import urls
from focused.engine.context import job_of, options_of
from focused.engine.internals import is_running
from focused.engine.reading import body_of
from focused.login.logins import Logins
from focused.records import Reply
from focused.render.browser import ANSWER_SECONDS, Browser, BrowserFailed, find_browser
from focused.render.intercept import Downloads, Interceptor
from focused.render.tab import ScriptsHung, Tab
from focused.scope import mobile
from focused.text.decode import decode

logger = logging.getLogger(__name__)

_DESKTOP = {"viewport": {"width": 1366, "height": 768}}
_PHONE = {
    "viewport": {"width": 390, "height": 844},
    "device_scale_factor": 3,
    "is_mobile": True,
    "has_touch": True,
}
# A page keeps its encoding, since its scripts and the queries of its links are in it too.
_LABELS = {"gb18030": "gb18030", "cp950": "big5", "cp932": "shift_jis", "cp949": "euc-kr", "cp1252": "latin1"}
# The fetched HTML can stay the same while its content changes, so recrawls must not be conditional.
_STALE_HEADERS = ("ETag", "Last-Modified", "Content-Length")


class Renderer:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._options = crawler, options_of(crawler)
        self._browser = Browser(find_browser(self._options.browser))
        self._downloads = Downloads(crawler)
        self._patience = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")

    async def render(
        self, request: Request, response: Response
    ) -> tuple[Response, DownloadFailedError | None]:
        """The rendered page, and any temporary failure of its requests. Raises DownloadFailedError."""
        markup, encoding = decode(response.body, body_of(response).content_type)
        encoding = encoding if encoding in _LABELS else "utf-8"
        content_type = f"text/html; charset={_LABELS.get(encoding, encoding)}".encode()
        document = Reply(
            200, ((b"Content-Type", content_type),), markup.encode(encoding, "xmlcharrefreplace")
        )
        interceptor = Interceptor(self._downloads, request)
        try:
            markup = await self._run(request, document, interceptor)
        except BrowserFailed as error:
            self._crawler.stats.inc_value("focused/render/crashes")
            if not self._browser.starts:
                self._give_up(str(error))
            raise DownloadFailedError(f"the browser failed: {error}") from None
        except ScriptsHung:
            self._crawler.stats.inc_value("focused/render/hung")
            logger.warning("The scripts of %s hang, so it is read as it was fetched.", request.url)
            return response, None
        self._crawler.stats.inc_value("focused/render/pages")
        rendered = _rendered(response, markup, encoding, content_type)
        # A script may have put a secret in the page.
        logins = self._crawler.get_downloader_middleware(Logins)
        return logins.masked(request, rendered) if logins else rendered, interceptor.trouble

    async def close(self) -> None:
        await self._browser.close()

    def _give_up(self, cause: str) -> None:
        """Stops the crawl, since a browser that cannot start would use up every page's retries."""
        if job := job_of(self._crawler):
            job.run.stop("no_browser", cause)

    async def _run(self, request: Request, document: Reply, interceptor: Interceptor) -> str:
        async with self._browser.context(**self._profile(request)) as context:
            if not is_running(self._crawler):  # The crawl stopped while this page waited for a tab.
                raise DownloadFailedError("the crawl stopped before the page was rendered")
            with suppress(TimeoutError):  # The tab will hit the same error, and report it.
                async with asyncio.timeout(ANSWER_SECONDS):
                    for cookie in interceptor.cookies():
                        with suppress(Exception):  # The browser is stricter about cookies than the crawler.
                            await context.add_cookies([cookie])
            return await Tab(request.url, document, interceptor.fetch, self._patience).render(context)

    def _profile(self, request: Request) -> dict[str, Any]:
        agent, languages = (
            (request.headers.get(name) or b"").decode("latin-1") for name in ("User-Agent", "Accept-Language")
        )
        is_phone = mobile.applies(urls.host(request.url), self._options.sites, self._options.mobile)
        locale = languages.partition(",")[0].partition(";")[0].strip(" *")
        return {"user_agent": agent or None, "locale": locale or None, **(_PHONE if is_phone else _DESKTOP)}


def _rendered(response: Response, markup: str, encoding: str, content_type: bytes) -> Response:
    headers = response.headers.copy()
    for name in _STALE_HEADERS:
        headers.pop(name, None)
    headers.update({"Content-Type": content_type, "Focused-Rendered": "1"})
    fields = {name: getattr(response, name) for name in Response.attributes}
    body = markup.encode(encoding, "xmlcharrefreplace")
    fields.update(headers=headers, body=body, flags=[*response.flags, "rendered"])
    return HtmlResponse(**fields, encoding=encoding)
