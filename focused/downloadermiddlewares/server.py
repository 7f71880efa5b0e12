"""Tells the frontier which server a host is on, so that politeness holds for each address."""

from __future__ import annotations

from scrapy import Request
from scrapy.exceptions import IgnoreRequest

from focused.engine.context import JobComponent
from focused.engine.meta import ADDRESSES, LEASE


class ServerBusy(IgnoreRequest):
    """The link goes back to the queue. Waiting here would keep a connection from other servers."""


class ServerMiddleware(JobComponent):
    """Comes after the address limit, which looks the host up, and before robots.txt is fetched."""

    def process_request(self, request: Request) -> None:
        lease, frontier = request.meta.get(LEASE), self._job.frontier
        host, addresses = request.meta.get(ADDRESSES, (None, ()))
        if not (lease and addresses and host == lease.host.name):
            return
        # The least, since a name server may give them in any order.
        if not frontier.pools.locate(lease, min(addresses), frontier.clock()):
            raise ServerBusy
