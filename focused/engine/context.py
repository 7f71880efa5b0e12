"""What a crawl's components ask of it: its job, options and scope, and how to refuse, retry and warn."""

from __future__ import annotations

import logging
from collections.abc import Callable
from functools import wraps
from typing import Self, TypeVar

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.retry import get_retry_request
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http.request import NO_CALLBACK

from focused import urls
from focused.config.options import Options
from focused.config.plan import read_spec
from focused.engine.internals import DefaultSpider, urlparse_cached
from focused.engine.meta import LEASE, ROBOTS, SAMPLE, SUBREQUEST
from focused.errors import InputError
from focused.job.job import Job
from focused.records import Refusal
from focused.scope import robots
from focused.scope.limits import Scope
from focused.topic import Topic

logger = logging.getLogger(__name__)

T = TypeVar("T")

_NETWORK_SCHEMES = frozenset({"http", "https", "ftp"})


class Refused(IgnoreRequest):
    """A limit stopped the request. It is not a fault, and trying again would change nothing."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal)
        self.refusal = refusal


def refuse(crawler: Crawler, request: Request, refusal: Refusal) -> Refused:
    """Count a refusal and make its exception. That of robots.txt is counted for the page that waits on it."""
    if crawler.stats and not request.meta.get(ROBOTS):
        crawler.stats.inc_value(f"focused/refused/{refusal.rule}")
    return Refused(refusal)


def too_large(limit: int) -> Refusal:
    return Refusal("too-large", f"the body is beyond DOWNLOAD_MAXSIZE = {limit} bytes")


def host_of(request: Request) -> str | None:
    """The host that the request goes to, or None for such as `data:` and `file:`."""
    parts = urlparse_cached(request)
    return (parts.hostname or "") if parts.scheme in _NETWORK_SCHEMES else None


def is_file_request(request: Request) -> bool:
    """Whether it is the download of a media pipeline, or of another component that is not the suite's."""
    return request.callback is NO_CALLBACK and not request.meta.keys() & {ROBOTS, SUBREQUEST}


def may_leave_domains(crawler: Crawler, request: Request) -> bool:
    """`allow_offsite` lifts the domain limit. Scrapy's other exemptions lift it unless the user stated it."""
    meta = request.meta
    if meta.get("allow_offsite"):
        return True
    if LEASE in meta or options_of(crawler).domains:
        return False
    if is_file_request(request) or type(crawler.spider) is DefaultSpider:  # that of `fetch` and `shell`
        return True
    # The redirects of start requests and of retries inherit dont_filter, though nobody chose their target.
    return request.dont_filter and not meta.get("redirect_times") and SUBREQUEST not in meta


def per_crawler(make: Callable[[Crawler], T]) -> Callable[[Crawler], T]:
    """Call `make` once for a crawler. The result is kept on the crawler, so that the two go together."""
    name = f"{make.__module__}.{make.__name__}"

    @wraps(make)
    def shared(crawler: Crawler) -> T:
        kept = vars(crawler)
        if name not in kept:
            kept[name] = make(crawler)
        return kept[name]

    return shared


def job_of(crawler: Crawler) -> Job | None:
    """The topic spider's job. Any other spider has none."""
    job = getattr(crawler.spider, "job", None)
    return job if isinstance(job, Job) else None


class Component:
    """A component that is made from the crawler alone."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)  # type: ignore[call-arg]


class JobComponent:
    """A component that serves only a job, and is turned off for a spider without one."""

    def __init__(self, crawler: Crawler, job: Job) -> None:
        self._crawler, self._job = crawler, job

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if (job := job_of(crawler)) is None:
            raise NotConfigured
        return cls(crawler, job)


def scrapy_retries(crawler: Crawler, request: Request) -> bool:
    """A job does its own retrying, and a sample that fails is reported at once."""
    return job_of(crawler) is None and SAMPLE not in request.meta


def another_try(crawler: Crawler, request: Request, reason: str) -> Request | None:
    """A retry by Scrapy's settings, for a fault that its retry middleware does not get to see."""
    is_wanted = crawler.settings.getbool("RETRY_ENABLED") and not request.meta.get("dont_retry")
    if not (is_wanted and scrapy_retries(crawler, request)):
        return None
    assert crawler.spider
    return get_retry_request(request, spider=crawler.spider, reason=reason)


@per_crawler
def options_of(crawler: Crawler) -> Options:
    return Options.from_settings(crawler.settings)


def robot_names(crawler: Crawler, request: Request) -> tuple[str, ...]:
    """The names under which a site's rules for robots apply to this request."""
    stated, sent = _user_agents(crawler)
    if stated:
        return (stated,)
    own = request.headers.get(b"User-Agent")
    return robots.names_in(own.decode("latin-1") if own else sent)


@per_crawler
def _user_agents(crawler: Crawler) -> tuple[str | None, str]:
    """ROBOTSTXT_USER_AGENT, and the header that Scrapy gives a request which has none."""
    settings = crawler.settings
    headers = {
        str(name).lower(): value for name, value in settings.getdict("DEFAULT_REQUEST_HEADERS").items()
    }
    sent = headers.get("user-agent") or getattr(crawler.spider, "user_agent", None) or settings["USER_AGENT"]
    return settings["ROBOTSTXT_USER_AGENT"], str(sent or "")


@per_crawler
def scope_of(crawler: Crawler) -> Scope:
    options = options_of(crawler)
    scope = Scope(
        domains=options.domains,
        allow=options.allow,
        deny=options.deny,
        path_depth=options.path_depth,
        depth_limit=crawler.settings.getint("DEPTH_LIMIT"),
        sites=options.sites,
    )
    _learn_seeds(crawler, scope)
    return scope


@per_crawler
def topic_of(crawler: Crawler) -> Topic:
    """The topic as the crawl starts. A component that asks for it is off if there is none."""
    if job := job_of(crawler):
        return job.model.topic
    options = options_of(crawler)
    if not (options.topic or options.words):
        raise NotConfigured
    return Topic(read_spec(options.topic, options.words))


def _learn_seeds(crawler: Crawler, scope: Scope) -> None:
    """A job names its own seeds. Those of another spider are its domains and start requests."""

    def opened(spider: Spider) -> None:
        if job_of(crawler):
            return
        # `scrapy shell` opens its spider without starting a crawl, and the user names each request.
        crawler.signals.connect(
            scheduled if crawler.crawling else named, signals.request_scheduled, weak=False
        )
        domains = filter(None, getattr(spider, "allowed_domains", None) or ())
        for address in (*(f"http://{domain}/" for domain in domains), *getattr(spider, "start_urls", ())):
            if url := urls.resolve(address):
                scope.add_seed(url)

    def scheduled(request: Request) -> None:
        if request.meta.get("is_start_request"):
            named(request)

    def named(request: Request) -> None:
        # A redirect inherits a start request's mark, and so does a link whose spider passes its meta on.
        if not (request.meta.get("redirect_times") or request.meta.get("depth")) and host_of(request):
            scope.add_seed(request.url)

    crawler.signals.connect(opened, signals.spider_opened, weak=False)


def warn(crawler: Crawler, message: str) -> None:
    """A job says it again in its summary."""
    if job := job_of(crawler):
        job.run.notify(message, logging.WARNING)
    else:
        logger.warning("%s", message)


def bad_value(crawler: Crawler, keys: tuple[str, ...], cause: object) -> InputError:
    """`keys` start with "sites" or "settings". The error names their line, if the topic file has them."""
    job, message = job_of(crawler), f"{'.'.join(keys).removeprefix('settings.')}: {cause}"
    if job and keys[:2] in job.plan.spec.lines:
        return InputError(message, job.plan.spec.source, job.plan.spec.line_of(*keys))
    return InputError(message)
