"""Takes addresses into the frontier: seeds, the targets of redirects, and the links of a page."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from focused import urls
from focused.frontier.admission import TRAP, hop
from focused.frontier.frontier import URGENT
from focused.frontier.mirrors import MIRROR
from focused.frontier.seen_cache import SeenCache
from focused.job.parts import Parts
from focused.job.result import Found
from focused.ranking.strategy import FIXED
from focused.records import Link, Page, Queued, Ranked, Refusal, Sighting, Via
from focused.scope import since
from focused.siterules.rules import RULE
from focused.store.links import Entry, Known, State

_RANKED_STATES = (State.QUEUED, State.WAITING, State.HELD)
_MOST_MENTIONS = 15  # of one address on one page, besides the last
# They ask less of a seed or a redirect's target.
_RULES_OF_THE_WAY = (RULE, "pattern", "redirects", TRAP, MIRROR, since.TOO_OLD)


class Outlinks:
    def __init__(self, parts: Parts) -> None:
        self._links, self._visits, self._frontier = parts.store.links, parts.store.visits, parts.frontier
        self._admission, self._paths, self._events = parts.admission, parts.paths, parts.events
        self._seen = SeenCache()

    def seed(self, addresses: Iterable[str]) -> None:
        self._seen = SeenCache()  # A seed may widen the domains.
        self._hurry(
            [Entry(key := urls.key(url), url, urls.host(url), 0, via=Via.SEED, seed=key) for url in addresses]
        )

    def sample(self, url: str) -> Entry | None:
        """Queue it, unless it has been fetched. It is no seed: the ranking learns from where it lies."""
        key = urls.key(url)
        if (old := self._links.get(key)) is None:
            self._add([Entry(key, url, urls.host(url), 1, URGENT, via=Via.SEED, seed=key)])
        elif old.visited:
            return None
        else:
            self._links.move([key], State.QUEUED)
        return self._links.get(key)

    def redirect(self, source: Entry, url: str) -> int:
        """The target stands in for its source: it takes its depth, anchor and referrer, and goes next."""
        target = source._replace(key=urls.key(url), url=url, host=urls.host(url), visited=0, trap=None)
        self._hurry(
            [target._replace(via=Via.REDIRECT, hops=hop(source.hops, Via.REDIRECT), moved_from=source.key)]
        )
        if self.never_answered(target.key):
            self._links.change(target.key, visited=0)
            self._frontier.requeue([(target.key, target.host, URGENT)])
        return target.key

    def never_answered(self, key: int) -> bool:
        """Whether it is a seed that was closed only to give its other scheme a turn."""
        link = self._links.known([key]).get(key)
        return link is not None and link.rule == "redirect" and not self._visits.get(key)

    def sitemaps(self, near: Entry, addresses: Iterable[str]) -> None:
        """Queue the sitemaps named by the robots.txt that was read for `near`."""
        found = {urls.key(url): url for each in addresses if (url := urls.resolve(each, near.url))}
        known = self._links.known(found)
        common = Entry(
            0, "", "", near.depth + 1, via=Via.SITEMAP, hops=hop(near.hops, Via.SITEMAP), seed=near.seed
        )
        self._add(
            [
                self._admission.admit(common._replace(key=key, url=url, host=urls.host(url)))
                for key, url in found.items()
                if key not in known
            ]
        )

    def find(self, source: Entry, page: Page, tunnel: int) -> Found:
        """Look a page's links up, and put the new ones through the limits. It writes nothing."""
        old_pages = since.later_pages(page, self._admission.options.since)
        return self._find(source, page, tunnel, _mentions(page, source.key), old_pages)

    def find_in_batches(self, source: Entry, page: Page, tunnel: int, size: int) -> Iterator[Found]:
        old_pages = since.later_pages(page, self._admission.options.since)
        mentions = list(_mentions(page, source.key).items())
        for start in range(0, len(mentions) or 1, size):
            yield self._find(source, page, tunnel, dict(mentions[start : start + size]), old_pages)

    def find_again(self, found: Found, source: Entry, tunnel: int) -> Found:
        return self._find(source, found.page, tunnel, found.mentions, found.old_pages)

    def _find(
        self,
        source: Entry,
        page: Page,
        tunnel: int,
        mentions: dict[int, tuple[Link, ...]],
        old_pages: dict[int, Refusal],
    ) -> Found:
        uncached, outside = self._seen.sift(mentions, source.depth, tunnel)
        known = self._links.known(uncached)
        self._seen.note(known.values())
        sightings, refused = [], {}
        for key in uncached:
            link = (links := mentions[key])[0]
            depth = _depth(source, link)
            if old := known.get(key):
                if self._may_rank(old):
                    sightings.append(Sighting(key, old.host, min(depth, old.depth), links, Queued(*old[:7])))
            elif refusal := self._admission.refusal(
                link.url, depth, hop(source.hops, link.via)
            ) or old_pages.get(key):
                refused[key] = refusal
            else:
                sightings.append(Sighting(key, urls.host(link.url), depth, links))
        return Found(source, page, tunnel, mentions, old_pages, known, sightings, refused, outside)

    def merge(
        self, found: Found, ranks: list[Ranked], fixed: Mapping[int, float], tunnel: int, trap: int | None
    ) -> tuple[list[int], list[Entry]]:
        """Store a page's links. Returns the keys that it leads to, and the entries that are new."""
        source, mentions, known = found.source, found.mentions, found.known
        better = []
        for key, old in known.items():
            if (depth := _depth(source, mentions[key][0])) < old.depth or tunnel < old.tunnel:
                better.append((old, depth, tunnel))
            if old.rule == TRAP and trap is None and old.state == State.HELD:
                self._paths.reconsider(key, untrap=True)
        if self._admission.options.since:
            self._review_old_pages(found)
        by_key = self._settle(found.sightings, ranks, fixed)
        self._rerank(source, [ranked for key, ranked in by_key.items() if key in known], known)
        fresh = [
            _entry(source, seen.links[0], by_key[seen.key], tunnel)
            for seen in found.sightings
            if seen.known is None
        ]
        state, rule, detail = self._admission.holding(tunnel, trap)
        if state != State.QUEUED:
            fresh = [entry._replace(state=state, rule=rule, detail=detail, trap=trap) for entry in fresh]
        refused = [
            _entry(source, mentions[key][0], Ranked(key, 0.0, b"", None), tunnel)._replace(
                state=State.REFUSED, rule=refusal.rule, detail=refusal.detail
            )
            for key, refusal in found.refused.items()
        ]
        self._add(fresh + refused)
        self._paths.improve(better)
        if fixed:
            self._frontier.strategy.notice(self._frontier.get(fixed))
        unreachable = found.outside | {entry.key for entry in refused if entry.rule != "depth"}
        unreachable.update(
            key for key, old in known.items() if old.state == State.REFUSED and old.rule != "depth"
        )
        return [key for key in mentions if key not in unreachable], fresh

    def _review_old_pages(self, found: Found) -> None:
        """A list's page is refused by the newest of the pages that lead to it."""
        keys = [key for key, old in found.known.items() if old.rule == since.TOO_OLD and not old.visited]
        refusals = found.old_pages
        for key in keys:
            if (new := refusals.get(key)) is None:
                self._paths.reconsider(key, untrap=True)
            elif (old := self._links.get(key)) and since.reached(old.detail) < since.reached(new.detail):
                self._links.move([key], State.REFUSED, since.TOO_OLD, new.detail)

    def _may_rank(self, link: Known) -> bool:
        waiting = link.state in _RANKED_STATES and not link.visited and link.priority < URGENT
        return waiting and not self._frontier.is_leased(link.key)

    def _settle(
        self, sightings: list[Sighting], ranks: list[Ranked], fixed: Mapping[int, float]
    ) -> dict[int, Ranked]:
        """A priority that a user's middleware set holds. A new link that nobody ranked goes at 0."""
        offered, final, kept = {ranked.key: ranked for ranked in ranks}, {}, []
        for key, _, _, links, old in sightings:
            if key in fixed:
                final[key] = Ranked(key, fixed[key], FIXED, links[0])
            elif old is None:
                final[key] = offered.get(key) or Ranked(key, 0.0, b"", None)
            elif old.evidence == FIXED:
                kept.append(old)
            elif key in offered:
                final[key] = offered[key]
        if kept:
            self._frontier.strategy.notice(kept)
        return final

    def _rerank(self, source: Entry, ranks: list[Ranked], known: dict[int, Known]) -> None:
        ranked_now = self._links.rank((ranked.priority, ranked.evidence, ranked.key) for ranked in ranks)
        for key, priority, _, link in ranks:
            if link and key in ranked_now:
                words = {"anchor": link.anchor, "label": link.label, "context": link.context}
                path = {"source": source.key, "seed": source.seed, "hops": hop(source.hops, link.via)}
                self._links.change(key, region=link.region.value, **words, **path)
            if known[key].state == State.QUEUED:
                self._frontier.offer(known[key].host, priority)

    def _hurry(self, entries: list[Entry]) -> None:
        known = self._links.known(entry.key for entry in entries)
        self._add(
            [
                self._admission.admit(each._replace(priority=URGENT))
                for each in entries
                if each.key not in known
            ]
        )
        for entry in entries:
            if old := known.get(entry.key):
                if not old.visited and old.priority < URGENT:
                    self._links.change(old.key, priority=URGENT)
                    self._frontier.offer(old.host, URGENT)
                self._paths.improve([(old, entry.depth, entry.tunnel)])
                is_new_start = entry.depth == 0 < old.depth
                if is_new_start or (old.state == State.REFUSED and old.rule in _RULES_OF_THE_WAY):
                    self._links.change(old.key, hops=entry.hops)
                    self._paths.reconsider(old.key, untrap=True)
                if is_new_start:
                    self._visits.change(old.key, leads_on=1)

    def _add(self, entries: list[Entry]) -> None:
        self._links.add(entries)
        for entry in entries:
            if entry.state == State.QUEUED:
                self._frontier.offer(entry.host, entry.priority)
        self._events.write_refused([entry for entry in entries if entry.state == State.REFUSED])


def _mentions(page: Page, own_key: int) -> dict[int, tuple[Link, ...]]:
    """A page's links by address, with a redirect first where there is one."""
    mentions: dict[int, tuple[Link, ...]] = {}
    redirect, media = Via.REDIRECT, Via.MEDIA
    for key, link in zip(page.link_keys, page.links, strict=True):
        if link.via is redirect:
            mentions[key] = (link, *mentions.get(key, ()))
        elif link.via is not media and not page.nofollow:
            mentions[key] = (*mentions[key][:_MOST_MENTIONS], link) if key in mentions else (link,)
    mentions.pop(own_key, None)
    return mentions


def _depth(source: Entry, link: Link) -> int:
    return source.depth + (link.via is not Via.REDIRECT)


def _entry(source: Entry, first: Link, ranked: Ranked, tunnel: int) -> Entry:
    link, depth = ranked.link or first, _depth(source, first)
    return Entry(
        *(ranked.key, first.url, urls.host(first.url), depth, ranked.priority, ranked.evidence, source.key),
        tunnel=tunnel,
        via=str(first.via),
        hops=hop(source.hops, first.via),
        seed=source.seed,
        anchor=link.anchor,
        label=link.label,
        context=link.context,
        region=str(link.region),
    )
