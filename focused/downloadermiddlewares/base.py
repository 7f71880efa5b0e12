"""What the limit middlewares share: the refusal, and one set of options and one scope for each crawler."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Self, TypeVar

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.retry import get_retry_request
from scrapy.exceptions import IgnoreRequest

from focused import urls
from focused.job.options import Options
from focused.network.internals import urlparse_cached
from focused.policy.scope import Scope
from focused.records import Refusal

T = TypeVar("T")

ROBOTS = "focused_robots"  # the meta key that marks a request for robots.txt
SAMPLE = "focused_sample"  # and for a page that the user named, or its robots.txt; the value is its host
CHOSEN_PROXY = "focused_proxy"  # and for one whose proxy is our choice, not its spider's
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


def manages_itself(crawler: Crawler) -> bool:
    """Whether the spider names its own seeds and does its own retrying, as the topic spider does."""
    return bool(getattr(crawler.spidercls, "manages_seeds", False))


def another_try(crawler: Crawler, request: Request, reason: str) -> Request | None:
    """A retry by Scrapy's settings, for a fault that its retry middleware does not get to see."""
    if (
        manages_itself(crawler)
        or request.meta.get("dont_retry")
        or not crawler.settings.getbool("RETRY_ENABLED")
    ):
        return None
    assert crawler.spider
    return get_retry_request(request, spider=crawler.spider, reason=reason)


@per_crawler
def options_of(crawler: Crawler) -> Options:
    return Options.from_settings(crawler.settings)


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
    if not manages_itself(crawler):
        _learn_seeds(crawler, scope)
    return scope


def _learn_seeds(crawler: Crawler, scope: Scope) -> None:
    def opened(spider: Spider) -> None:
        domains = filter(None, getattr(spider, "allowed_domains", None) or ())
        for address in (*(f"http://{domain}/" for domain in domains), *getattr(spider, "start_urls", ())):
            if url := urls.resolve(address):
                scope.add_seed(url)

    def scheduled(request: Request) -> None:
        # A redirect inherits the mark, and so does a link whose spider passes its meta on.
        meta = request.meta
        inherited = meta.get("redirect_times") or meta.get("depth")
        if meta.get("is_start_request") and not inherited and host_of(request):
            scope.add_seed(request.url)

    crawler.signals.connect(opened, signals.spider_opened, weak=False)
    crawler.signals.connect(scheduled, signals.request_scheduled, weak=False)


class ScopeMiddleware:
    """Puts one question to the scope about every request. Redirects and retries pass here again."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler, self.scope = crawler, scope_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        host = host_of(request)
        if host is not None and SAMPLE not in request.meta and (refusal := self.refusal(request, host)):
            raise refuse(self.crawler, request, refusal)

    def refusal(self, request: Request, host: str) -> Refusal | None:
        raise NotImplementedError
