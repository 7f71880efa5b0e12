"""The download handler for http and https."""

from __future__ import annotations

import asyncio
import ssl
from base64 import b64encode
from functools import cached_property, lru_cache
from ipaddress import ip_address
from time import monotonic
from typing import Any
from urllib.parse import unquote_to_bytes

import aiohttp
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import (
    DownloadConnectionRefusedError,
    DownloadFailedError,
    ResponseDataLossError,
    StopDownload,
    UnsupportedURLSchemeError,
)
from scrapy.http import Headers, Response
from yarl import URL

from focused.engine.context import host_of, is_file_request, options_of, refuse, too_large
from focused.engine.internals import has_receivers, responsetypes
from focused.engine.meta import ROBOTS, SUBREQUEST
from focused.network import tls
from focused.network.faults import CertificateError
from focused.network.lenient_parser import Head
from focused.network.raw_headers import header_text
from focused.network.session import Exchange, IdleConnections, current, open_session
from focused.network.subrequests import OCR
from focused.network.transfer import CONNECT_TIMEOUT, MEDIA_MARK_BYTES, Handler, starts_like_media
from focused.records import Refusal

_MEDIA_TYPES = (b"image/", b"audio/", b"video/")
# What OpenSSL says when the port does not speak TLS or hangs up, which no opt-out would mend.
_NOT_TLS = ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE", "PACKET_LENGTH_TOO_LONG", "UNEXPECTED_EOF")

_parse_address = lru_cache(1024)(ip_address)


class HttpHandler(Handler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._verify = crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")
        self._fail_on_loss = crawler.settings.getbool("DOWNLOAD_FAIL_ON_DATALOSS")
        self._sites = options_of(crawler).sites
        self._idle = IdleConnections()
        self._session: aiohttp.ClientSession | None = None

    async def download_request(self, request: Request) -> Response:
        host = host_of(request) or ""
        try:
            url = URL(request.url.partition("#")[0], encoded=True)
            options = self._options(request, url, host)
        except ValueError as error:
            raise UnsupportedURLSchemeError(f"cannot request {request.url}: {error}") from error
        proxy = options.get("proxy")
        addresses = await (
            self.resolver.resolve(proxy.raw_host) if proxy else self.resolver.addresses_for(request, host)
        )
        self._session = self._session or open_session(self.local_address)
        timeout, now, started = self.timeout(request), asyncio.get_running_loop().time(), monotonic()
        patience = min(timeout or CONNECT_TIMEOUT, CONNECT_TIMEOUT)
        exchange = Exchange(addresses, self._idle, asyncio.timeout(patience), timeout and now + timeout)
        current.set(exchange)
        try:
            async with (
                exchange.deadline,
                self._session.request(request.method, url, allow_redirects=False, **options) as reply,
            ):
                request.meta["download_latency"] = monotonic() - started
                return await self._receive(request, reply, exchange)
        except TimeoutError as error:
            if exchange.wire:
                raise self.timed_out(request) from error
            raise DownloadConnectionRefusedError(f"no connection to {host} within {patience:g} s") from error
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise _translate(error, host, self._verifies(host)) from error

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    def _options(self, request: Request, url: URL, host: str) -> dict[str, Any]:
        headers = [
            (name.decode("latin-1"), header_text(value))
            for name, values in request.headers.items()
            for value in values
            if name != b"Proxy-Authorization"
        ]
        options: dict[str, Any] = {"headers": headers, "data": request.body or None}
        if url.scheme == "https":
            options["ssl"] = self._verifying if self._verifies(host) else self._lenient
        if written := request.meta.get("proxy"):
            proxy = URL(written if "://" in written else f"http://{written}")
            if proxy.scheme not in ("http", "https") or not proxy.raw_host:
                raise ValueError("the proxy must be an http or https address")
            options["proxy"] = proxy.with_user(None)
            if credentials := request.headers.get(b"Proxy-Authorization") or _basic(proxy):
                # Inside a tunnel the header would reach the site, so there it goes with CONNECT alone.
                field = ("Proxy-Authorization", credentials.decode("latin-1"))
                if url.scheme == "https":
                    options["proxy_headers"] = [field]
                else:
                    headers.append(field)
        return options

    def _verifies(self, host: str) -> bool:
        return self._verify and self._sites.policy(host).verify_tls

    @cached_property
    def _verifying(self) -> ssl.SSLContext:
        return tls.verifying_context(self.crawler.settings)

    @cached_property
    def _lenient(self) -> ssl.SSLContext:
        return tls.lenient_context(self.crawler.settings)

    async def _receive(self, request: Request, reply: aiohttp.ClientResponse, exchange: Exchange) -> Response:
        head = exchange.wire.head if exchange.wire else None
        if head is None:
            raise DownloadFailedError(f"the server answered {reply.status} before it was asked")
        headers = Headers(head.fields)
        chunks: list[bytes] = []
        flags, stop = [], None
        try:
            self._announce(signals.headers_received, request, headers=headers, body_length=head.length)
            await self._read_body(request, reply, head, headers, chunks)
        except StopDownload as stopped:
            flags, stop = ["download_stopped"], stopped
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, ConnectionError) as error:
            if request.meta.get("download_fail_on_dataloss", self._fail_on_loss):
                raise ResponseDataLossError(
                    f"the body broke off after {sum(map(len, chunks))} bytes"
                ) from error
            flags = ["dataloss"]
        body = b"".join(chunks)
        response = responsetypes.from_args(headers=headers, url=request.url, body=body)(
            request.url,
            status=head.status,
            headers=headers,
            body=body,
            flags=flags,
            certificate=exchange.certificate,
            ip_address=_parse_address(exchange.peer) if exchange.peer else None,
            protocol=head.protocol,
        )
        if stop and stop.fail:
            stop.response = response
            raise stop
        return response

    async def _read_body(
        self,
        request: Request,
        reply: aiohttp.ClientResponse,
        head: Head,
        headers: Headers,
        chunks: list[bytes],
    ) -> None:
        limit, size = self.max_size(request), 0
        is_robots = request.meta.get(ROBOTS)  # of which the start is wanted, however long the rest
        has_body = request.method != "HEAD" and head.status not in (204, 304)
        if limit and has_body and not is_robots and (head.length or 0) > limit:
            raise refuse(self.crawler, request, too_large(limit))
        stated = (headers.get(b"Content-Type") or b"").lower()
        is_wanted = is_robots or request.meta.get(SUBREQUEST) == OCR
        may_be_media = stated.startswith(_MEDIA_TYPES) and head.status == 200 and not is_wanted
        may_be_media = may_be_media and not is_file_request(request)
        while chunk := await reply.content.readany():
            chunks.append(chunk)
            size += len(chunk)
            self._announce(signals.bytes_received, request, data=chunk)
            if may_be_media and size >= MEDIA_MARK_BYTES:
                may_be_media = False
                if starts_like_media(b"".join(chunks)):
                    raise refuse(self.crawler, request, Refusal("media", stated.decode("latin-1")))
            if limit and size > limit:
                if is_robots:
                    return
                chunks.clear()  # the traceback would keep them alive
                raise refuse(self.crawler, request, too_large(limit))

    def _announce(self, signal: object, request: Request, **arguments: Any) -> None:
        """Send one of Scrapy's signals of progress, whose receivers may stop the download."""
        if not has_receivers(self.crawler, signal):
            return
        results = self.crawler.signals.send_catch_log(
            signal, request=request, spider=self.crawler.spider, **arguments
        )
        for _, result in results:
            if isinstance(stop := getattr(result, "value", None), StopDownload):
                raise stop


def _basic(proxy: URL) -> bytes | None:
    if not proxy.raw_user:
        return None
    return b"Basic " + b64encode(unquote_to_bytes(f"{proxy.raw_user}:{proxy.raw_password or ''}"))


def _translate(error: Exception, host: str, verifying: bool) -> Exception:
    if isinstance(error, aiohttp.ClientSSLError):
        cause = error.__cause__ or error
        reason = getattr(cause, "verify_message", None) or getattr(cause, "reason", None) or str(cause)
        if verifying and not reason.startswith(_NOT_TLS):
            return CertificateError(
                f"no trusted TLS connection to {host} ({reason}); to crawl it anyway, "
                f'put verify_tls = false under [sites."{host}"] in the topic file'
            )
        return DownloadConnectionRefusedError(f"no TLS connection to {host}: {reason}")
    if isinstance(error, aiohttp.ClientConnectorError):
        reason = error.os_error.strerror or str(error.os_error) or "it hung up"
        return DownloadConnectionRefusedError(f"no connection to {error.host}:{error.port}: {reason}")
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return DownloadConnectionRefusedError(f"the proxy answered {error.status} for {host}")
    if isinstance(error, aiohttp.InvalidURL | aiohttp.NonHttpUrlClientError):
        return UnsupportedURLSchemeError(str(error))
    return DownloadFailedError(str(error) or type(error).__name__)
