"""`scrapy explain JOB URL` and `scrapy explain --topic FILE PAGE`"""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from scrapy.exceptions import UsageError

from focused.command import BaseCommand, add_topic_options
from focused.errors import InputError, printable

if TYPE_CHECKING:
    from focused.config.options import Options
    from focused.records import Page
    from focused.topic import Topic

_TEXT_SHOWN = 200


class Command(BaseCommand):
    default_settings: ClassVar[dict[str, Any]] = {"LOG_LEVEL": "ERROR"}
    usage = "JOB URL | --topic FILE PAGE [--url URL] | --words WORDS PAGE"
    summary = "Say why a job kept, dropped or did not fetch a URL, or try a topic on one page"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add_topic_options(parser)
        parser.add_argument(
            "--url", metavar="URL", help="where a saved PAGE came from, so that its site's rules apply"
        )

    def handle(self, args: list[str], opts: argparse.Namespace) -> None:
        from focused.spiders.samples import is_address

        if opts.url and (len(args) != 1 or is_address(args[0])):
            raise UsageError("--url goes with a saved file")
        if (opts.topic or opts.words) and len(args) == 1:
            lines = self._try_topic(opts.topic, opts.words, args[0], opts.url)
        elif not (opts.topic or opts.words) and len(args) == 2:
            lines = self._explain(*args)
        else:
            raise UsageError("expected a job and an address, or --topic FILE and a file or address")
        print(*lines, sep="\n")

    def _explain(self, job: str, address: str) -> list[str]:
        from focused.reports import explain
        from focused.reports.fields import field_lines

        with self.find_job([job, address]).open_store() as store:
            if entry := explain.find(store, address):
                stored = store.pages.get(entry.key)
                fields = field_lines(stored.page) if stored else ()
                return [*explain.lines(explain.explain(store, entry)), *map(printable, fields)]
        raise InputError("no page that the job has read links to this address", address)

    def _try_topic(self, file: str | None, words: str | None, place: str, origin: str | None) -> list[str]:
        from focused.config.plan import check_scheme, read_spec
        from focused.reports.trial import trial_lines
        from focused.spiders.opening import apply_topic_settings
        from focused.spiders.samples import fetch_pages, is_address, read_saved
        from focused.topic import Topic

        check_scheme(place, Path(place))
        spec = read_spec(file, words)
        if not (spec.stated or spec.sites):
            raise InputError("this topic is learned from the seed pages, so only a crawl can try it", file)
        options, topic = apply_topic_settings(self.settings, spec), Topic(spec)
        saved = None if is_address(place) else read_saved(self.settings, Path(place), _address(origin))
        fetched = fetch_pages(self.settings, spec.addresses if saved else [place, *spec.addresses])
        for url in spec.addresses:
            topic.teach(fetched[url][0], url in spec.relevant)
        page, body = saved or fetched[place]
        lines = [*_verdict_lines(page, topic, options), *_page_lines(page)]
        if options.sites:
            lines += trial_lines(page, body, options.sites)
        return list(map(printable, lines))


def _address(origin: str | None) -> str | None:
    from focused import urls

    url = origin and urls.resolve(origin if "://" in origin else f"http://{origin}")
    if origin and not url:
        raise InputError("--url expects an address such as https://example.edu.cn/info/1.htm", origin)
    return url


def _verdict_lines(page: Page, topic: Topic, options: Options) -> list[str]:
    from focused import urls
    from focused.job.outcomes import unwanted
    from focused.reports.explain import verdict_lines
    from focused.topic.relevance import judge

    verdict, ruling, _ = judge(page, topic, options.sites.policy(urls.host(page.url)))
    if not (ruling or topic.spec.stated):
        return ["Only a crawl can judge it, as this topic is learned from the seed pages."]
    is_kept = (page.text or page.listed) and verdict.relevance >= options.threshold
    fate = "It would be kept." if is_kept else "It would be dropped."
    if is_kept and (refusal := unwanted(page, options)):
        fate = f"It would be dropped: {refusal.detail}."
    return [fate, f"By rule: {ruling}"] if ruling else [fate, *verdict_lines(verdict, options.threshold)]


def _page_lines(page: Page) -> list[str]:
    text, language, published = page.whole_text, page.language, page.published
    return [
        f"Title: {page.title}",
        f"Type: {page.content_type}, language {language or 'unknown'}, published {published or 'unknown'}",
        f"Text: {text[:_TEXT_SHOWN]}{'…' if len(text) > _TEXT_SHOWN else ''}",
    ]
