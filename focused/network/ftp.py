"""The download handler for ftp: files, and directories as HTML pages."""

from __future__ import annotations

import asyncio
import ftplib
import socket
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address
from time import monotonic
from typing import Any
from urllib.parse import unquote_to_bytes

from scrapy import Request
from scrapy.exceptions import (
    DownloadConnectionRefusedError,
    DownloadFailedError,
    NotSupported,
    ResponseDataLossError,
)
from scrapy.http import Headers, Response

from focused.engine.context import Refused, host_of, is_file_request, refuse, too_large
from focused.engine.internals import responsetypes, urlparse_cached
from focused.engine.meta import ROBOTS
from focused.network import listing
from focused.network.threads import in_daemon_thread
from focused.network.transfer import CONNECT_TIMEOUT, Handler, starts_like_media
from focused.records import Refusal

_WIRE = "latin-1"  # one character a byte, so that names pass through ftplib unchanged
_PIECE = 256 * 1024


@dataclass(frozen=True)
class _Answer:
    status: int
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)


class FtpHandler(Handler):
    lazy = True

    async def download_request(self, request: Request) -> Response:
        if request.meta.get("proxy"):
            raise NotSupported("FTP cannot go through a proxy, and is not sent around it")
        addresses = await self.resolver.addresses_for(request, host_of(request) or "")
        visit = _Visit(request, self.max_size(request), self.timeout(request), self.local_address)
        user, password = self._credentials(request)
        try:
            async with asyncio.timeout(self.timeout(request)):
                answer = await in_daemon_thread(lambda: visit.run(addresses, user, password))
        except Refused as refused:
            raise refuse(self.crawler, request, refused.refusal) from None
        except TimeoutError as error:
            if visit.address:
                raise self.timed_out(request) from error
            raise DownloadConnectionRefusedError(f"no connection to {host_of(request)} in time") from error
        except (OSError, EOFError, ftplib.Error) as error:
            raise DownloadFailedError(f"the FTP session broke off: {str(error) or 'no reply'}") from error
        finally:
            visit.interrupt()
        request.meta["download_latency"] = visit.latency
        headers = Headers(answer.headers)
        return responsetypes.from_args(headers=headers, url=request.url, body=answer.body)(
            request.url,
            status=answer.status,
            headers=headers,
            body=answer.body,
            ip_address=ip_address(visit.address),
            protocol="FTP",
        )

    def _credentials(self, request: Request) -> tuple[bytes, bytes]:
        parts, settings = urlparse_cached(request), self.crawler.settings
        if parts.username:
            return unquote_to_bytes(parts.username), unquote_to_bytes(parts.password or "")
        return (
            request.meta.get("ftp_user", settings["FTP_USER"]).encode(),
            request.meta.get("ftp_password", settings["FTP_PASSWORD"]).encode(),
        )


class _Visit:
    """One session for one request. Everything but `interrupt` blocks, and runs in a thread."""

    def __init__(self, request: Request, limit: int, timeout: float | None, local_address: Any) -> None:
        parts = urlparse_cached(request)
        self._port, self._url = parts.port or ftplib.FTP_PORT, request.url.partition("#")[0].partition("?")[0]
        self._path = unquote_to_bytes(parts.path) or b"/"
        self._limit, self._timeout, self._is_robots = limit, timeout, bool(request.meta.get(ROBOTS))
        self._refuses_media = not (self._is_robots or is_file_request(request))
        # ftplib opens passive connections to the control connection's peer, whatever address PASV names.
        self._ftp = ftplib.FTP(source_address=local_address, encoding=_WIRE)
        self._data: socket.socket | None = None
        self._interrupted = False
        self.address, self.latency = "", 0.0

    def run(self, addresses: tuple[str, ...], user: bytes, password: bytes) -> _Answer:
        started = monotonic()
        try:
            self._connect(addresses)
            self.latency = monotonic() - started
            if any(control in self._path + user + password for control in b"\r\n\0"):
                return _Answer(400)
            self._ftp.login(user.decode(_WIRE), password.decode(_WIRE))
            return self._get()
        except ftplib.error_perm as error:
            return _Answer(401 if str(error).startswith("530") else 403, _said(error))
        except ftplib.error_temp as error:
            return _Answer(503, _said(error))
        finally:
            with suppress(OSError, AttributeError):
                self._ftp.putcmd("QUIT")
            self._ftp.close()

    def interrupt(self) -> None:
        """Wake the thread from whatever it waits on."""
        self._interrupted = True
        for connection in filter(None, (self._data, self._ftp.sock)):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _connect(self, addresses: tuple[str, ...]) -> None:
        patience = min(self._timeout or CONNECT_TIMEOUT, CONNECT_TIMEOUT)
        failure: Exception | None = None
        for address in addresses:
            if self._interrupted:
                break
            try:
                self.address = address
                self._ftp.connect(address, self._port, patience)
            except (OSError, EOFError) as error:
                self.address, failure = "", error
                self._ftp.close()
            else:
                assert self._ftp.sock
                self._ftp.sock.settimeout(self._timeout)
                self._ftp.timeout = self._timeout
                if not self._interrupted:
                    return
        raise DownloadConnectionRefusedError(
            f"no connection to port {self._port} of {addresses[0]}: {failure}"
        )

    def _get(self) -> _Answer:
        self._ftp.voidcmd("TYPE I")
        home = self._home()
        for spelling in _spellings(self._path):
            path = (home + spelling).decode(_WIRE)
            try:
                if not path.endswith("/"):
                    with suppress(ftplib.error_perm):
                        return _Answer(200, self._transfer(f"RETR {path}"))
                self._ftp.cwd(path)
            except ftplib.error_perm:
                continue
            if not path.endswith("/"):
                return _Answer(301, headers={"Location": f"{self._url}/"})
            return _Answer(
                200, listing.render(spelling, self._list()), {"Content-Type": "text/html; charset=utf-8"}
            )
        return _Answer(404)

    def _home(self) -> bytes:
        """Paths start from the login directory (RFC 1738), which is not always the root."""
        with suppress(ftplib.error_perm):
            return self._ftp.pwd().encode(_WIRE).rstrip(b"/")
        return b""

    def _list(self) -> list[listing.Entry]:
        with suppress(ftplib.error_perm):
            return listing.read_mlsd(self._transfer("MLSD"))
        try:
            return listing.read_nlst(self._transfer("NLST"))
        except (ftplib.error_perm, ftplib.error_temp) as error:
            if str(error).startswith(("450", "550")):  # how old servers say that a directory is empty
                return []
            raise

    def _transfer(self, command: str) -> bytes:
        self._data, expected = self._ftp.ntransfercmd(command)
        pieces: list[bytes] = []
        size = 0
        with self._data as data:
            while not self._interrupted and (piece := data.recv(_PIECE)):
                if (
                    not pieces
                    and command.startswith("RETR")
                    and self._refuses_media
                    and starts_like_media(piece)
                ):
                    raise Refused(Refusal("media", "by its first bytes"))
                pieces.append(piece)
                size += len(piece)
                if self._limit and self._is_robots and size > self._limit:
                    return b"".join(pieces)
                if self._limit and not self._is_robots and max(size, expected or 0) > self._limit:
                    pieces.clear()
                    raise Refused(too_large(self._limit))
        try:
            self._ftp.voidresp()
        except (ftplib.Error, EOFError, ConnectionError) as error:
            raise ResponseDataLossError(f"the transfer broke off after {size} bytes: {error}") from error
        return b"".join(pieces)


def _spellings(path: bytes) -> list[bytes]:
    """A seed or a web page writes a Chinese path in UTF-8, where the server may know it in GBK."""
    with suppress(UnicodeError):
        return list(dict.fromkeys((path, path.decode().encode("gbk"))))
    return [path]


def _said(error: Exception) -> bytes:
    return str(error).encode(_WIRE, "replace")
