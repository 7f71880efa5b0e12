"""Adds a page's script-written content to it, and finds the next page of its list."""

from __future__ import annotations

import re
from dataclasses import replace

from focused import urls
from focused.extract import attached
from focused.extract.scripted import labels, needs, sources
from focused.extract.scripted.dates import date_in_code
from focused.extract.scripted.needs import Need, Signs
from focused.job.lists import Trouble
from focused.records import LIST, Body, Link, Page, Region, Via
from focused.scripts import data, paging, postbacks
from focused.scripts.engine import Outcome, Task
from focused.scripts.filling import Filled, Filling
from focused.scripts.tools import Findings, Tools, Turn, credited, read_markup, with_links
from focused.text.decode import decode
from focused.text.duplicates import digest

_NEXT_ANCHOR = "下一页"  # the usual anchor of a next-page link, which the ranking has learned
_RECORDS = re.compile(r"<script[^<>]{0,200}xml[^<>]{0,200}>(.*?)(?:</script>|\Z)", re.DOTALL | re.IGNORECASE)


async def complete_page(
    tools: Tools, body: Body, plain: Page, signs: Signs, turn: Turn | None, now: int
) -> Findings:
    """`turn` is given for a page that a postback has fetched. Raises Unreadable."""
    markup, number = decode(body.data, body.content_type)[0], turn.number if turn else 1
    findings = Findings(plain, signs.pages or (turn.pages if turn else None), number)
    if Need.RECORDS in signs.needs:
        markup, stored = _with_records(markup)
        page = with_links(await read_markup(tools, markup, plain), replace(plain, listed=""))
        findings = _after_data(replace(findings, page=page), stored, Turn(1, plain.url, size=stored.size), "")
        if stored.rows:
            signs = replace(signs, needs=signs.needs & ~(Need.CONTENT | Need.PAGER))
    if signs.needs & needs.RUN:
        task = Task(turn.action if turn else plain.url, markup, now, number)
        task = replace(task, wants_state=Need.CONTENT in signs.needs)
        filling = Filling(tools, findings.page, signs, task)
        if filled := await filling.fill():
            findings = _after_run(replace(findings, page=filled.page), filling, filled, body, turn, now)
            findings = replace(
                findings, trouble=findings.trouble or _trouble(findings, filling, filled, signs)
            )
        else:
            findings = replace(findings, trouble=trouble_by_signs(signs))
        if Need.CONTENT in signs.needs:
            is_filled = filled is not None and Need.CONTENT not in filled.unmet
            is_empty = not is_filled and len(findings.page.listed) < needs.FEW_WORDS
            findings = replace(findings, is_empty=is_empty)
    page = findings.page
    if not page.published and needs.may_have_date(page) and (day := date_in_code(signs.code)):
        page = replace(page, published=day)
    if page is plain:
        return findings
    page = replace(page, robots_tags=plain.robots_tags, attachments=attached.listing(page))
    return replace(findings, page=credited(page, plain))


async def complete_data(
    tools: Tools, body: Body, plain: Page, turn: Turn | None, shown_by: str, may_be_article: bool
) -> Findings | None:
    """Reads a response that may be a JSON or XML list. `shown_by` is the markup of `turn.page`, or ""."""
    text = decode(body.data, body.content_type)[0]
    value = data.parse(text)
    if value is None and turn is None:
        return None
    content_type = "application/xml" if text.lstrip().startswith("<") else "application/json"
    if turn is None and may_be_article and (markup := data.find_article([value])):
        return Findings(replace(await read_markup(tools, markup, plain), content_type=content_type))
    listed = data.find_list(text if value is None else value)
    if turn is None and listed.size < 2 and not (listed.rows and listed.next):
        return None
    turn = turn or Turn(1, plain.url, size=listed.size)
    if not listed.size and turn.number <= (turn.pages or 0) and data.may_be_an_error(text):
        return Findings(plain, turn.pages, turn.number, trouble=Trouble.NO_DATA)
    page = await read_markup(tools, listed.markup, plain, turn.page)
    if shown_by and turn.replaces and (drawn := await _drawn(tools, turn, shown_by, text)):
        page = drawn
    page = replace(page, url=plain.url, text="", markdown="", order="", kind=LIST, published=None)
    page = replace(page, content_type=content_type)
    findings = Findings(credited(page, Page(plain.url)), turn.pages, turn.number)
    own = digest(" ".join(link.url for link in page.links)).hex()
    if not page.links or own == turn.digest:
        return replace(findings, trouble=Trouble.ROWS if listed.unaddressed and not page.links else None)
    return _after_data(findings, listed, replace(turn, digest=own), plain.url)


def trouble_by_signs(signs: Signs) -> Trouble | None:
    """Why the list may be incomplete, for a page whose scripts were not run."""
    if Need.PAGER in signs.needs:
        return Trouble.PAGER
    if Need.ROWS in signs.needs:
        return Trouble.ROWS
    is_list = Need.RECORDS in signs.needs or (Need.CONTENT in signs.needs and signs.has_gap)
    return Trouble.EMPTY if is_list else None


def _with_records(markup: str) -> tuple[str, data.Listed]:
    """Replaces each XML script element with its records. Also returns the longest list."""
    stores = [data.Listed()]

    def unpacked(script: re.Match[str]) -> str:
        stores.append(data.find_list(data.parse(f"<store>{re.sub(r'<[?][^<>]*>', '', script[1])}</store>")))
        return stores[-1].markup

    return _RECORDS.sub(unpacked, markup), max(stores, key=lambda each: (bool(each.next), each.size))


async def _drawn(tools: Tools, turn: Turn, markup: str, text: str) -> Page | None:
    """The entries that the list's own page draws when it is given this data."""
    encoding, _, markup = markup.partition("\n")
    plain = await read_markup(tools, markup, Page(turn.page, encoding=encoding))
    task = Task(turn.page, markup, turn.now, answers={turn.replaces: text})
    filled = await Filling(tools, plain, Signs(Need.CONTENT, has_gap=True), task).fill()
    if filled is None or filled.unmet:
        return None
    known = {link.url for link in plain.links}
    links = tuple(link for link in filled.page.links if link.url not in known)
    listed = "\n".join(link.anchor for link in links if link.region is Region.CONTENT)
    return replace(filled.page, links=links, listed=listed)


def _after_run(
    findings: Findings, filling: Filling, filled: Filled, body: Body, turn: Turn | None, now: int
) -> Findings:
    page, outcome, number = filled.page, filled.outcome, findings.number or 1
    findings = replace(findings, pages=findings.pages or outcome.pages)
    if findings.next or outcome.rows:
        return findings
    if link := filling.next_link(filled):
        return replace(findings, next=link.url)
    if effect := postbacks.next_postback(outcome.controls, number):
        own = digest(f"{page.listed}\n{page.text if len(page.listed) < needs.FEW_WORDS else ''}").hex()
        is_last = (turn and turn.digest == own) or number >= (findings.pages or number + 1)
        sent = replace(body, url=turn.action) if turn else body
        if page.listed and not is_last and (found := postbacks.submission(sent, effect, number + 1)):
            url, (_, action, form) = found
            return _leading(findings, url, Turn(number + 1, sent.url, findings.pages, own, action, form))
        return replace(findings, pages=number) if is_last else findings
    return _after_requests(findings, filling, filled, now)


def _after_requests(findings: Findings, filling: Filling, filled: Filled, now: int) -> Findings:
    """Finds the next page of a list loaded as data: from the pager's request, or else from the data."""

    def address(href: str) -> str:
        return sources.without_noise(filling.resolve(href, filled.outcome) or "", now)

    loaded = {href: listed for href, listed in filled.lists.items() if listed.size}
    asked = [each for control in filling.turning(filled.outcome) for each in control.effects]
    asked += [each for each in filled.outcome.effects if each.target not in filled.lists and loaded]
    shapes = {urls.shape(address(href)) for href in loaded}
    for effect in asked:
        url = address(effect.target) if effect.kind == "get" and effect.target not in filled.lists else ""
        is_its_own = effect not in filled.outcome.effects or (url and urls.shape(url) in shapes)
        if url and is_its_own and sources.is_data(url):
            alike = [href for href in loaded if paging.place_of(address(href)) == paging.place_of(url)]
            first = alike[-1] if alike else max(loaded, key=lambda href: loaded[href].size, default="")
            size = loaded[first].size if first else 0
            pages = findings.pages or (paging.pages_of(loaded[first], size) if first else None)
            if pages == 1:
                return replace(findings, pages=1)
            turn = Turn(max(len(alike), 1) + 1, findings.page.url, pages, size=size, now=now)
            turn = replace(turn, previous=first and address(first), replaces=first or effect.target)
            return _leading(replace(findings, pages=pages), url, turn)
    for href, listed in sorted(loaded.items(), key=lambda each: -each[1].size)[:1]:
        turn = Turn(1, findings.page.url, findings.pages, size=listed.size, replaces=href, now=now)
        return _after_data(findings, listed, turn, address(href))
    return findings


def _after_data(findings: Findings, listed: data.Listed, turn: Turn, url: str) -> Findings:
    """Finds the page after `listed`, which is page `turn.number`. `url` is "" for inline data."""
    size = turn.size or listed.size
    pages = paging.pages_of(listed, size) or turn.pages
    findings = replace(findings, pages=pages)
    following = listed.next and urls.resolve(listed.next, url or turn.page, findings.page.encoding or "utf-8")
    if pages is None:  # Without a page count, go on until a page is short or repeats.
        has_more = listed.has_more if listed.has_more is not None else turn.number > 1 and listed.size >= size
    else:
        has_more = turn.number < pages and listed.has_more is not False
    if not following and has_more and url and not turn.is_named:
        following = paging.following(url, turn.previous, turn.number, size)
    if following and listed.size:
        turn = replace(turn, number=turn.number + 1, pages=pages, size=size)
        turn = replace(turn, previous=url, is_named=bool(listed.next))
        return _leading(findings, following, turn)
    return replace(findings, trouble=Trouble.PAGER) if has_more and pages and not turn.is_named else findings


def _leading(findings: Findings, url: str, turn: Turn) -> Findings:
    page = findings.page
    others = tuple(link for link in page.links if link.url != url)
    page = replace(page, links=(*others, Link(url, _NEXT_ANCHOR, via=Via.SCRIPT, block="pager")))
    return replace(findings, page=page, next=url, turn=turn)


def _trouble(findings: Findings, filling: Filling, filled: Filled, signs: Signs) -> Trouble | None:
    outcome, number = filled.outcome, findings.number or 1
    turning = [
        each for each in filling.turning(outcome) if each.effects or labels.SURE_NEXT.match(each.label)
    ]
    posts = any(each.kind == "post" for control in turning for each in control.effects)
    if Need.CONTENT in filled.unmet and len(filled.page.listed) < needs.FEW_WORDS:
        if any(each.kind == "post" for each in outcome.effects):
            return Trouble.POST
        is_answered = bool(filled.lists) and not any(each.size for each in filled.lists.values())
        if is_answered and signs.has_gap and filling.has_only_errors(filled):
            return Trouble.NO_DATA
        if not is_answered and (signs.has_gap or any(each.kind == "get" for each in outcome.effects)):
            return Trouble.EMPTY
    if Need.ROWS in filled.unmet and len(filled.page.listed) < needs.FEW_WORDS and _has_rows(outcome):
        return Trouble.ROWS
    if findings.next or outcome.rows or needs.has_pager(filled.page):
        return None
    if findings.pages is None:
        has_more = posts or (
            number == 1 and Need.PAGER in filled.unmet and bool(turning or filling.lacks_pager)
        )
    else:
        has_more = number < findings.pages
    return (Trouble.POST if posts else Trouble.PAGER) if has_more else None


def _has_rows(outcome: Outcome) -> bool:
    """Whether several controls have labels long enough to be titles."""
    return sum(len(each.label) >= 2 * labels.SHORTEST_TITLE for each in outcome.controls) > 1
