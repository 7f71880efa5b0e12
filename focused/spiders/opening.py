"""Checks everything that the user gave and opens the job, before any request is made."""

from __future__ import annotations

import difflib
import logging
import os
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, default_settings

from focused import values
from focused.addon import ADDED_FORMATS
from focused.config.access import with_cookies_in
from focused.config.options import PREFIX, BadSetting, Options, ScrapyOptions
from focused.config.plan import Plan, read_plan
from focused.downloadermiddlewares.base import LimitMiddleware
from focused.downloadermiddlewares.domain import DomainLimitMiddleware
from focused.engine.context import options_of, scope_of
from focused.engine.ignored import ignored_settings
from focused.engine.internals import downloader_middlewares, referrer_policy
from focused.engine.reading import reading_of
from focused.errors import InputError
from focused.export.parquet import require_pyarrow
from focused.job.folder import JobFolder
from focused.job.folder.mounts import network_warning
from focused.job.folder.writers import open_writers
from focused.job.job import Job
from focused.network import tls
from focused.network.inputs import fetch_input
from focused.network.resolver import load_hosts
from focused.scope.limits import Limit, Scope, first_refusal
from focused.store import Damaged, StoreError
from focused.topic import Topic, TopicSpec

_PATH_SETTINGS = ("JOBDIR", "FOCUSED_JOBS", "FOCUSED_HOSTS", "FOCUSED_REGION_ADDRESSES", "DELTAFETCH_DIR")
_DELTAFETCH_DEFAULTS = {"DELTAFETCH_ENABLED": False, "DELTAFETCH_RESET": False}
_BAD_LINES_SHOWN = 10


def open_job(crawler: Crawler, arguments: Mapping[str, Any]) -> Job:
    settings = crawler.settings
    given = {"topic": settings.get("FOCUSED_TOPIC"), "words": settings.get("FOCUSED_WORDS")}
    given = {name: value for name, value in given.items() if value}
    # scrapyd adds arguments of its own, such as _job.
    given |= {name: value for name, value in arguments.items() if not name.startswith("_")}
    plan = read_plan(given, settings["FOCUSED_JOBS"], partial(fetch_input, settings))
    apply_topic_settings(settings, plan.spec)
    options, scrapy = options_of(crawler), ScrapyOptions.from_settings(settings)
    load_hosts(options.hosts)
    reading_of(crawler)
    _check_feeds(settings)
    limits = enabled_limits(crawler)
    _check_seeds(plan, scope_of(crawler), limits)
    topic = Topic(plan.spec)
    with ExitStack() as undo:
        folder = _hold_folder(settings["JOBDIR"], options, plan)
        undo.callback(folder.release)
        store = undo.enter_context(folder.open_store())
        try:
            folder.describe(
                plan, _chosen(settings), [str(name) for name in settings if on_command_line(settings, name)]
            )
            writers = open_writers(folder, store, options)
            job = Job(folder, store, plan, topic, options, scrapy, scope_of(crawler), limits, writers)
        except Damaged:
            raise
        except (OSError, StoreError) as error:
            raise InputError(f"the job's folder cannot be written: {error}", folder.path) from None
        crawler.signals.connect(undo.pop_all().close, signals.engine_stopped, weak=False)
    for name in map(str, settings):
        # Only a warning, since another component may really have a setting of that name.
        if on_command_line(settings, name) and (mistake := _misspelling(name)):
            job.run.notify(f"-s: {mistake}", logging.WARNING)
    for warning in ignored_settings(settings):
        job.run.notify(warning, logging.WARNING)
    if not store.shared and (on_network := network_warning(folder.path)):
        job.run.notify(on_network, logging.WARNING)
    problems = plan.seeds.problems
    for problem in problems[:_BAD_LINES_SHOWN]:
        job.run.notify(f"Skipped {problem}", logging.WARNING)
    if rest := problems[_BAD_LINES_SHOWN:]:
        lines = ", ".join(str(problem.line) for problem in rest if problem.line)
        job.run.notify(f"Skipped {f'lines {lines}' if lines else f'{len(rest)} cells'} too.", logging.WARNING)
    return job


def enabled_limits(crawler: Crawler) -> list[Limit]:
    """The limit middlewares that are on. The job asks them early, so that it builds no refused request."""
    limits: list[Limit] = []
    for cls in downloader_middlewares(crawler.settings):
        if isinstance(cls, type) and issubclass(cls, LimitMiddleware):
            with suppress(NotConfigured):
                limits.append(cls.from_crawler(crawler))
    # Most refused links are outside the domains, and no shorter path would let those in.
    return sorted(limits, key=lambda limit: not isinstance(limit, DomainLimitMiddleware))


def _hold_folder(path: str | None, options: Options, plan: Plan) -> JobFolder:
    if path or options.store:  # Workers must agree on a shared job's name, so it has no date in it.
        folder = JobFolder(path or Path(options.jobs, plan.name))
    else:
        folder = JobFolder.for_plan(Path(options.jobs), plan)
    if options.store or folder.shared:
        return folder.join(options.store)
    folder.hold()
    return folder


def apply_topic_settings(settings: BaseSettings, spec: TopicSpec) -> Options:
    """Lay a topic file's settings over the project's and under the command line's, and check them all."""
    for name, value in spec.settings.items():
        if mistake := _misspelling(name):
            raise InputError(mistake, spec.source, spec.line_of("settings", name))
        if name in _PATH_SETTINGS and isinstance(value, str) and spec.source:
            value = str(spec.source.parent / Path(value).expanduser())
        if isinstance(settings[name], BaseSettings) and isinstance(value, dict):
            value = dict(settings[name]) | value
        settings.set(name, value, "spider")
    if spec.sites:
        try:
            sites = values.table(settings["FOCUSED_SITES"] or {})
        except ValueError as error:
            raise InputError(f"setting FOCUSED_SITES: {error}") from None
        priority = max(settings.getpriority("FOCUSED_SITES") or 0, SETTINGS_PRIORITIES["spider"])
        folder = spec.source.parent if spec.source else Path()
        own = {domain: with_cookies_in(folder, table) for domain, table in spec.sites.items()}
        merged = own | sites if priority > SETTINGS_PRIORITIES["spider"] else sites | own
        settings.set("FOCUSED_SITES", merged, priority)
    try:
        ScrapyOptions.from_settings(settings)
        _check_types(settings)
        _check_policies(settings)
        return Options.from_settings(settings)
    except BadSetting as error:
        name, *inner = error.keys
        if name == "FOCUSED_SITES" and inner and inner[0] in spec.sites:
            cause = error.cause.replace(f"setting {name}", "sites")
            raise InputError(cause, spec.source, spec.line_of("sites", *inner)) from None
        if name in spec.settings and settings.getpriority(name) == SETTINGS_PRIORITIES["spider"]:
            raise InputError(error.cause, spec.source, spec.line_of("settings", name)) from None
        raise


def on_command_line(settings: BaseSettings, name: Any) -> bool:
    return settings.getpriority(name) == SETTINGS_PRIORITIES["cmdline"]


def _misspelling(name: str) -> str | None:
    """Any component may have settings of its own, so only near misses count."""
    known = [each for each in dir(default_settings) if each.isupper()]
    known += [PREFIX + field.upper() for field in Options.__dataclass_fields__]
    if name in known or name.startswith(PREFIX):
        return None
    close = [each for each in (name.upper(), PREFIX + name.upper()) if each in known]
    close = close or difflib.get_close_matches(name.upper(), known, n=1, cutoff=0.9)
    hint = f"did you mean {close[0]}?" if close else "settings are written in capitals"
    return f"unknown setting {name}; {hint}" if close or not name.isupper() else None


def _check_types(settings: BaseSettings) -> None:
    """Each of Scrapy's components would find out for itself, with a traceback."""
    for name, default in (vars(default_settings) | _DELTAFETCH_DEFAULTS).items():
        if isinstance(default, int | float) and (value := settings.get(name)) is not None:
            is_flag = isinstance(default, bool)
            try:
                settings.getbool(name) if is_flag else settings.getfloat(name)
            except (TypeError, ValueError):
                cause = f"expected {'true or false' if is_flag else 'a number'}, not {value!r}"
                raise BadSetting(values.BadValue((name,), cause)) from None


def _check_policies(settings: BaseSettings) -> None:
    """Else the first request would find out."""
    tls.lenient_context(settings)
    try:
        referrer_policy(settings)
    except (RuntimeError, ImportError, NameError, KeyError):
        cause = f"expected a policy such as same-origin, not {settings['REFERRER_POLICY']!r}"
        raise BadSetting(values.BadValue(("REFERRER_POLICY",), cause)) from None


def _check_seeds(plan: Plan, scope: Scope, limits: list[Limit]) -> None:
    for seed in plan.seeds.seeds:
        scope.add_seed(seed.url)
    refusals = [first_refusal(limits, seed.url, 0) for seed in plan.seeds.seeds]
    if all(refusals):
        raise InputError(f"every seed is outside the limits; {plan.seeds.seeds[0].url}: {refusals[0]}")


def _check_feeds(settings: BaseSettings) -> None:
    """Scrapy would find out only at the first item, and crawl on."""
    for name, feed in settings.getdict("FEEDS").items():
        uri, kind = str(name), feed.get("format") or Path(name).suffix.removeprefix(".")
        if kind == "parquet":
            require_pyarrow()
        if kind in ADDED_FORMATS and not feed.get("overwrite") and Path(uri).is_file():
            raise InputError(f"nothing can be added to a file in the format {kind}; use -O", uri)
        if len(urlsplit(uri).scheme) <= 1 and "%(" not in uri:
            path = Path(uri).absolute()
            nearest = next(each for each in (path, *path.parents) if os.path.lexists(each))
            if nearest.is_dir() == (nearest == path) or not os.access(nearest, os.W_OK):
                raise InputError("the items cannot be written to this file", uri)


def _chosen(settings: BaseSettings) -> dict[str, Any]:
    """Every setting of focused, and those of Scrapy's that are not its defaults."""
    chosen = {name: value for name, value in settings.copy_to_dict().items() if settings.getpriority(name)}
    defaults = {PREFIX + name.upper(): value for name, value in vars(Options()).items() if name != "sites"}
    return dict(sorted((defaults | {str(name): value for name, value in chosen.items()}).items()))
