"""Runs a page's scripts until its `Need`s are met, fetching as few files as possible."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from html import escape

from focused import urls
from focused.errors import Unreadable
from focused.extract.scripted import labels, needs, sources
from focused.extract.scripted.needs import Need, Signs
from focused.records import Link, Page, Via
from focused.scripts import data, postbacks
from focused.scripts.engine import Control, Effect, Outcome, Task
from focused.scripts.tools import Tools, read_markup, with_links

MOST_FILES = 5  # for one page
MOST_DATA = 8
_MOST_RUNS = 16
_MOST_SECONDS = 4.0  # of engine time, after which no further run starts
_MOST_INERT = 6
_KEPT_SHARE = 0.8  # of the text; if less survives the run, the scripts broke the page

_MARK = re.compile(r"<(\w+) data-control-(\d+)")
_JSON_SCRIPT = re.compile(
    r"<script[^<>]{0,200}json[^<>]{0,200}>([^<]*+(?:<(?!/script)[^<]*+)*+)", re.IGNORECASE
)
_NAMED = {Need.PAGER: sources.PAGER_FILE, Need.MENU: sources.MENU_FILE, Need.CONTENT: sources.LIST_FILE}


@dataclass
class Filled:
    page: Page
    outcome: Outcome
    unmet: Need
    lists: dict[str, data.Listed] = field(default_factory=dict)  # by the request, as the page spells it


class Filling:
    def __init__(self, tools: Tools, plain: Page, signs: Signs, task: Task) -> None:
        self._tools, self._plain, self._signs, self._task = tools, plain, signs, task
        self._asked = {"get": set(task.answers), "script": set[str]()}

    async def fill(self) -> Filled | None:
        """None if the scripts cannot be run at all."""
        filled, seconds = None, 0.0
        with suppress(Unreadable):
            for _ in range(_MOST_RUNS):
                outcome = await self._tools.run(self._task)
                self._task, seconds = replace(self._task, skipped=outcome.skipped), seconds + outcome.seconds
                filled = await self._read(outcome)
                if seconds > _MOST_SECONDS or not await self._supply(filled):
                    break
        return filled

    @property
    def lacks_pager(self) -> bool:
        """Whether the page calls a pager's function that none of its scripts has defined."""
        return any(map(sources.PAGER_FILE.search, self._task.inert))

    def has_only_errors(self, filled: Filled) -> bool:
        return all(data.may_be_an_error(self._task.answers[href]) for href in filled.lists)

    def resolve(self, href: str, outcome: Outcome) -> str | None:
        is_address = href.strip() and not href.lstrip().startswith("#") and sources.is_finished(href)
        return urls.resolve(href, outcome.base, self._plain.encoding or "utf-8") if is_address else None

    def turning(self, outcome: Outcome) -> list[Control]:
        """The controls whose label marks them as the next page."""
        following = self._task.number + 1
        return [
            control
            for control in outcome.controls
            if labels.NEXT.match(control.label) or labels.number_of(control.label) == following
        ]

    def next_link(self, filled: Filled) -> Link | None:
        """The next page's link, unless clicking the pager sends a request instead of navigating."""
        kinds = {each.kind for control in self.turning(filled.outcome) for each in control.effects}
        return None if kinds and "go" not in kinds else needs.next_link(filled.page, self._task.number)

    async def _supply(self, filled: Filled) -> bool:
        """Adds the cheapest missing data, script or library stub to the task. Returns whether it did."""
        outcome, unmet, task = filled.outcome, filled.unmet, self._task
        if Need.CONTENT in self._signs.needs:
            requests = [each for each in self._unasked(outcome, "get") if sources.is_data(each[1])]
            if await self._fetch(requests, "get", MOST_DATA):
                return True
        own = [each for each in self._unasked(outcome, "script", "body-script") if self._is_own(each[1])]
        at_hand = [each for each in own if unmet and self._tools.is_at_hand(each[1])]
        if await self._fetch(at_hand, "script", 4 * MOST_FILES):
            return True
        for script in own:
            if self._is_named(*script, unmet) and await self._fetch([script], "script", MOST_FILES):
                return True
        missing = tuple(name for name in outcome.missing if name not in task.inert)
        if unmet and missing and len(task.inert) < _MOST_INERT:
            self._task = replace(task, inert=task.inert + missing)
            return True
        if Need.CONTENT in unmet and len(filled.page.listed) >= needs.FEW_WORDS:
            # The page already has a list, so fetch no more for its content.
            filled.unmet = unmet = unmet & ~Need.CONTENT
        if unmet & ~Need.MENU or (unmet and len(filled.page.links) < needs.FEW_LINKS):
            for script in own if self._lacks_code(filled) else ():
                if await self._fetch([script], "script", MOST_FILES):
                    return True
        return False

    def _unasked(self, outcome: Outcome, *kinds: str) -> list[tuple[Effect, str]]:
        asked = self._asked["get"] | self._asked["script"]
        effects = (each for each in outcome.effects if each.kind in kinds and each.target not in asked)
        found = [(each, url) for each in effects if (url := self.resolve(each.target, outcome))]
        return sorted(found, key=lambda each: each[0].kind != "body-script")

    async def _fetch(self, wanted: list[tuple[Effect, str]], kind: str, most: int) -> bool:
        answers = {}
        for effect, url in wanted:
            if len(self._asked[kind]) < most and effect.target not in self._asked[kind]:
                self._asked[kind].add(effect.target)
                url = sources.without_noise(url, self._task.now)
                if (text := await self._tools.fetch(url, kind == "script")) is not None:
                    answers[effect.target] = text
        if answers:  # A new script may define a global that was assumed to be a library's.
            inert = () if kind == "script" else self._task.inert
            self._task = replace(self._task, answers=self._task.answers | answers, inert=inert)
        return bool(answers)

    def _is_own(self, url: str) -> bool:
        return sources.is_own_script(url, urls.host(self._plain.url))

    def _is_named(self, effect: Effect, url: str, unmet: Need) -> bool:
        if Need.MENU in unmet and effect.kind == "body-script" and not needs.has_menu(self._plain):
            return True
        return any(need in unmet and name.search(sources.file_name(url)) for need, name in _NAMED.items())

    def _lacks_code(self, filled: Filled) -> bool:
        """Whether the need is clear enough to fetch script files whose names give no hint."""
        outcome, unmet = filled.outcome, filled.unmet
        clicked = (each for control in self.turning(outcome) for each in control.effects)
        if any(each.kind == "post" for each in (*outcome.effects, *clicked)):
            return False
        is_paged = (self._signs.pages or 0) > 1 or bool(self.turning(outcome))
        is_shell = needs.is_empty(filled.page) and not needs.has_menu(filled.page)
        return bool(
            unmet & (Need.ROWS | Need.MENU)
            or (Need.PAGER in unmet and (is_paged or self.lacks_pager))
            or (Need.CONTENT in unmet and (self._signs.has_gap or (is_shell and self._task.inert)))
        )

    async def _read(self, outcome: Outcome) -> Filled:
        plain = self._plain
        addresses = {each.number: url for each in outcome.controls if (url := self._address(each, outcome))}
        page = await read_markup(self._tools, _addressed(outcome.markup, addresses), plain)
        is_whole = len(page.text) + len(page.listed) >= _KEPT_SHARE * (len(plain.text) + len(plain.listed))
        page = with_links(page, replace(plain, listed="")) if is_whole else with_links(plain, page)
        page = with_links(page, Page(plain.url, links=tuple(self._loose_links(outcome, page))))
        if outcome.rows:
            rows = data.Listed([data.row(*each) for each in outcome.rows if sources.is_finished(each[0])])
            page = with_links(page, await read_markup(self._tools, rows.markup, plain, outcome.base))
        filled = Filled(page, outcome, Need(0))
        if Need.CONTENT in self._signs.needs:
            await self._read_data(filled)
        filled.unmet = self._unmet(filled, addresses)
        return filled

    def _address(self, control: Control, outcome: Outcome) -> str | None:
        """The URL that a click leads to. For a list entry, that may be a request for its article's data."""
        for kind in ("go", "file", "get") if _is_entry(control) else ("go",):
            for effect in control.effects:
                url = self.resolve(effect.target, outcome) if effect.kind == kind else None
                if url and url != self._plain.url and (kind != "get" or sources.is_data(url)):
                    return sources.without_noise(url, self._task.now)
        return None

    def _loose_links(self, outcome: Outcome, page: Page) -> list[Link]:
        """Links that the page opens without a click, and those of drop-down options."""
        moves = Via.REDIRECT if needs.is_empty(page) and len(page.links) < needs.FEW_LINKS else Via.SCRIPT
        links = [
            Link(url, via=moves if each.kind == "go" else Via.SCRIPT)
            for each in outcome.effects
            if each.kind in ("go", "file") and (url := self.resolve(each.target, outcome))
        ]
        chosen = ((each, self._address(each, outcome)) for each in outcome.controls if each.tag == "option")
        return links + [Link(url, each.label, via=Via.SCRIPT) for each, url in chosen if url]

    async def _read_data(self, filled: Filled) -> None:
        """Reads by its field names any data that the scripts did not fully render."""
        outcome, plain, answers = filled.outcome, self._plain, self._task.answers
        loaded = {each: answers[each] for each in answers if each not in self._asked["script"]}
        values = {href: data.parse(text) or text for href, text in loaded.items()}
        state = [data.parse(text) for text in (*outcome.state, *_JSON_SCRIPT.findall(self._task.markup))]
        filled.lists = {href: data.find_list(value) for href, value in values.items()}
        if not needs.is_article(filled.page) and len(filled.page.listed) < needs.FEW_WORDS:
            parsed = [value for value in values.values() if not isinstance(value, str)]
            if markup := data.find_article([*parsed, *state], plain.title):
                article = await read_markup(self._tools, markup, plain, outcome.base)
                if len(article.text) > len(filled.page.text):
                    filled.page = with_links(article, replace(filled.page, listed=""))
                    return
        drawn = {link.url for link in filled.page.links} - {link.url for link in plain.links}
        for listed in (*filled.lists.values(), data.find_list(state)):
            if listed.rows:
                other = await read_markup(self._tools, listed.markup, plain, outcome.base)
                # If the scripts built different URLs from this data, trust theirs.
                if not self._has_entries(filled.page) or any(link.url in drawn for link in other.links):
                    filled.page = with_links(filled.page, other)

    def _has_entries(self, page: Page) -> bool:
        known = {link.url for link in self._plain.links if link.anchor}
        return any(len(each.anchor) >= labels.SHORTEST_TITLE and each.url not in known for each in page.links)

    def _unmet(self, filled: Filled, addresses: dict[int, str]) -> Need:
        page, outcome, met = filled.page, filled.outcome, Need(0)
        asks = any(each.kind == "get" for control in self.turning(outcome) for each in control.effects)
        if (
            asks
            or outcome.rows
            or needs.has_pager(page)
            or self.next_link(filled)
            or postbacks.next_postback(outcome.controls, self._task.number)
            or self._task.number >= (self._signs.pages or outcome.pages or self._task.number + 1)
        ):
            met |= Need.PAGER
        if any(_is_entry(each) and each.number in addresses for each in outcome.controls):
            met |= Need.ROWS
        files = any(each.kind == "file" for each in outcome.effects)
        if files or self._has_entries(page) or len(page.text) > len(self._plain.text) + needs.FEW_WORDS:
            met |= Need.CONTENT
        return self._signs.needs & needs.RUN & ~met


def _is_entry(control: Control) -> bool:
    return len(control.label) >= labels.SHORTEST_TITLE and not labels.PAGER.match(control.label)


def _addressed(markup: str, addresses: dict[int, str]) -> str:
    """Writes each control's URL into an attribute that the HTML reader treats as a link."""

    def addressed(mark: re.Match[str]) -> str:
        url, name = addresses.get(int(mark[2][:9])), "href" if mark[1] == "a" else "data-href"
        return f'<{mark[1]} {name}="{escape(url)}"' if url else f"<{mark[1]}"

    return _MARK.sub(addressed, markup)
