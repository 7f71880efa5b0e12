"""The downloader middleware that hands each request to its site's session."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse

from focused.config.access import Login
from focused.engine.context import bad_value, host_of, job_of, options_of, refuse
from focused.engine.meta import FOREIGN, JAR, LEASE, SUBREQUEST
from focused.login import detection
from focused.login.account import OWNER, Account
from focused.login.cookie_auth import CookieSession
from focused.login.http_auth import HeaderSession
from focused.login.session import Session
from focused.network.subrequests import deliver
from focused.store.links import State
from focused.values import BadValue

_TRIED_AGAIN = (detection.LOGIN, detection.CAPTCHA)
_HOSTS_CACHED = 20_000


class Logins:
    def __init__(self, crawler: Crawler, stated: Mapping[str, Login]) -> None:
        self._crawler, self._sites, self._job = crawler, options_of(crawler).sites, job_of(crawler)
        self._sessions = {domain: _open(crawler, domain, login) for domain, login in stated.items()}
        self._session_at = lru_cache(_HOSTS_CACHED)(self._find_session)
        crawler.signals.connect(self._requeue, signals.spider_opened)
        crawler.signals.connect(self._note_failure, signals.spider_idle)

    async def process_request(self, request: Request) -> Response | None:
        if request.meta.get(SUBREQUEST) != OWNER and (session := self._session_for(request)):
            entry = request.meta[LEASE].entry if LEASE in request.meta else None
            if refusal := detection.logout_refusal(
                request.url, *((entry.anchor, entry.label) if entry else ())
            ):
                raise refuse(self._crawler, request, refusal)
            await session.prepare(request)
            if answer := session.in_place_of(request):
                return answer
        if JAR in request.meta:
            request.meta["dont_merge_cookies"] = True
            request.headers.pop("Cookie", None)
            request.meta[JAR].add_cookie_header(request)
        return None

    async def process_response(self, request: Request, response: Response) -> Response:
        if JAR in request.meta:
            request.meta[JAR].extract_cookies(response, request)
        deliver(OWNER, request, response)
        if not (session := self._session_for(request)):
            return response
        # Without a jar, the response came from a subrequest that was already reviewed.
        if JAR in request.meta:
            response = await session.review(request, response)
        return response if SUBREQUEST in request.meta else _masked(response, session)

    def masked(self, request: Request, response: Response) -> Response:
        """Masks secrets in a body that was made after this middleware ran, such as a rendered page."""
        return _masked(response, session) if (session := self._session_for(request)) else response

    def _session_for(self, request: Request) -> Session | None:
        if request.meta.get(FOREIGN):
            return None
        return self._session_at(host_of(request)) if request.url.startswith("http") else None

    def _find_session(self, host: str) -> Session | None:
        stating = [domain for domain in self._sites.domains(host) if "login" in self._sites.written[domain]]
        return self._sessions.get(stating[-1]) if stating else None

    def _requeue(self) -> None:
        job = self._job
        if job and any(job.store.tallies().get(State.REFUSED.tally(rule)) for rule in _TRIED_AGAIN):
            for entries in job.store.links.batches(State.REFUSED):
                stopped = [
                    (each.key, each.host, each.priority) for each in entries if each.rule in _TRIED_AGAIN
                ]
                job.frontier.requeue(stopped)

    def _note_failure(self) -> None:
        """Fails the job if login failures prevented every fetch, as when no seed is reachable."""
        troubles = [session.trouble for session in self._sessions.values() if session.trouble]
        if self._job and troubles and not self._job.store.tallies().get("fetched"):
            self._job.run.fail(troubles[0])


def _open(crawler: Crawler, domain: str, login: Login) -> Session:
    try:
        account = Account.of(domain, login)
    except BadValue as error:
        raise bad_value(crawler, ("sites", domain, "login", *error.keys), error.cause) from None
    except ValueError as error:
        raise bad_value(crawler, ("sites", domain, "login"), error) from None
    return (HeaderSession if login.by_http else CookieSession)(crawler, account)


def _masked(response: Response, session: Session) -> Response:
    """Replaces secrets with stars. Some pages echo the session cookie or the password."""
    body, headers = response.body, response.headers
    for secret in session.account.secrets_in(session.jar):
        mask = b"*" * len(secret)
        if isinstance(response, TextResponse) and secret in body:
            body = body.replace(secret, mask)
        for name, values in headers.items():
            if any(secret in value for value in values):
                headers.setlist(name, [value.replace(secret, mask) for value in values])
    return response if body is response.body else response.replace(body=body)
