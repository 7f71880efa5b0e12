"""Names what went wrong with a download, whichever handler made it."""

from __future__ import annotations

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from scrapy import exceptions


class CertificateError(Exception):
    """No trusted TLS connection could be made. Trying again would change nothing."""


class Throttled(exceptions.DownloadFailedError):
    """A request that a page needs, to be rendered or to log in, met a host that asked for fewer requests."""


_FAULTS: tuple[tuple[type[BaseException], str], ...] = (
    (CertificateError, "certificate"),
    (exceptions.CannotResolveHostError, "dns"),
    (exceptions.DownloadConnectionRefusedError, "connect"),
    (exceptions.DownloadTimeoutError, "timeout"),
    (exceptions.ResponseDataLossError, "broken"),
    (exceptions.DownloadFailedError, "broken"),
    (TimeoutError, "timeout"),
    (ConnectionRefusedError, "connect"),
    (ConnectionError, "broken"),
)


def fault_of(exception: BaseException) -> str:
    """One of dns, connect, timeout, certificate, broken and error. RobotsUnreachable goes by its cause."""
    cause = getattr(exception, "cause", None) or exception
    return next((fault for kind, fault in _FAULTS if isinstance(cause, kind)), "error")


def is_passing_fault(status: int) -> bool:
    return status == 429 or status >= 500


def retry_after(header: str | bytes | None) -> float | None:
    """The seconds that a Retry-After header asks for, or None if it says nothing that can be read."""
    value = (header.decode("latin-1") if isinstance(header, bytes) else header or "").strip()
    if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", value):
        return float(value)
    try:
        moment = parsedate_to_datetime(value)
        return max(0.0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
    except (ValueError, OverflowError, IndexError):
        return None


class RobotsUnreachable(Exception):
    """robots.txt gave a 429, a 5xx or no answer, so nothing on its origin may be fetched for now."""

    def __init__(
        self, cause: BaseException | None = None, status: int | None = None, retry_after: str | None = None
    ) -> None:
        super().__init__(cause, status, retry_after)
        self.cause, self.status, self.retry_after = cause, status, retry_after

    def __str__(self) -> str:
        if self.status:
            return f"robots.txt answered {self.status}"
        return f"robots.txt could not be fetched: {str(self.cause) or type(self.cause).__name__}"
