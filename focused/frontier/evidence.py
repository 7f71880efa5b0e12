"""What one host's latest answers show: that it is healthy, or that it may be turning the crawler away.

A ban and a closed section look alike, as one answer at many addresses. A *witness* tells them
apart: a page that has worked, and is asked for again. This module only remembers and counts.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from focused.frontier.answers import BLANK, Kind

_ALIKE_REFUSALS = 3  # such as 403, before a witness is asked
_ALIKE_OTHERS = 5  # Dead links come in runs.
_MOST_DOUBLINGS = 3  # of those, on a host where such runs have turned out to be ordinary
_DISTINCT_PAGES = 3  # however short, which no block page would be
_REMEMBERED = 200
_MARKS_REMEMBERED = 8
_RECENT_WITNESSES = 3
_NOTED = ("ban", "ban_marks", "lone", "rate_limit")


class Seen(NamedTuple):
    """An answer that nothing has yet shown to be the host's real one."""

    key: int
    kind: str
    mark: str
    is_spent: bool  # it closed its link, which a ban must undo
    is_first: bool  # no page was stored for the link before
    is_real: bool = False  # a full page that no other address has given so far
    beside: tuple[object, ...] = ()  # the leases then in flight, whose answers may be older than this one

    @property
    def may_be_a_limit(self) -> bool:
        """Dead links, redirects and pages without text lie scattered over every site."""
        is_notice = self.kind == Kind.PAGE and not self.is_real and self.mark != BLANK
        return self.is_spent and (is_notice or self.kind == Kind.STATUS)


@dataclass(slots=True)
class Doubt:
    """An answer that would replace or remove a stored page, and so awaits a second look."""

    kind: str
    mark: str
    beside: tuple[object, ...]
    looks: int = 1
    is_vouched: bool = False  # the host has since been seen to be healthy


@dataclass(slots=True)
class Scattered:
    """One refusal that comes between real answers: from closed pages, or from a rate limit that is no 429."""

    due: int  # the `times` at which one of its links is asked for again
    times: int = 0
    links: dict[int, Seen] = field(default_factory=dict)  # by key, the latest last


@dataclass(slots=True)
class Evidence:
    seen: list[Seen] = field(default_factory=list)
    real_answers: int = 0
    was_cut: bool = False  # a restart came amid those, so their run may have been far longer
    doubts: dict[int, Doubt] = field(default_factory=dict)
    replaced: dict[str, set[str]] = field(default_factory=dict)  # by mark: the stored pages that it answered
    erased: list[Seen] = field(default_factory=list)  # the stored pages last believed to have gone or moved
    looked_again: set[int] = field(default_factory=set)  # the refused pages of lists
    ends_tested: set[str] = field(default_factory=set)  # the marks for which the last links had a witness
    lone: str = ""  # what the host's only page last gave in place of itself
    retest: list[Seen] = field(default_factory=list)  # a run that has ended: one link is asked for again
    has_spare_retest: bool = False  # A restart forgets the pace, so its first retest may meet a rate limit.
    ordinary: dict[str, int] = field(default_factory=dict)  # by mark: the runs that were no ban
    scattered: dict[str, Scattered] = field(default_factory=dict)  # by mark, the latest last
    rate_limit: str = ""  # the mark of a refusal that has been seen to pass
    limited: Counter[int] = field(default_factory=Counter)  # by key: how often it has got that refusal
    may_slow: bool = False  # it has passed since the delay last grew, so closed pages do not explain it

    witnesses: dict[int, float] = field(default_factory=dict)  # when each worked, the latest last
    latest_list: int | None = None  # of those. It is asked first, so that no article is fetched twice.
    wants_witness: bool = False
    failed: list[int] = field(default_factory=list)  # the witnesses that did not work, the latest last
    asked: int | None = None  # the key of the probe that is out
    asks: int = 0  # since the last probe that was answered

    ban: str = ""  # what it gives in place of pages, once witnesses have confirmed that
    ban_marks: list[str] = field(default_factory=list)
    awaited: int | None = None  # the witness that the ban began with, if others may work throughout

    noted: dict[str, Any] = field(default_factory=dict)  # what the store holds of all this

    def add(self, seen: Seen) -> None:
        self.seen = [*(each for each in self.seen[-_REMEMBERED:] if each.key != seen.key), seen]

    def add_witness(self, key: int, now: float, is_list: bool = False) -> None:
        self.witnesses.pop(key, None)
        self.witnesses[key] = now
        self.latest_list = key if is_list else self.latest_list
        # The first, most often the home page, stays.
        others = [each for each in list(self.witnesses)[1:] if each != self.latest_list]
        for each in others[:-_RECENT_WITNESSES]:
            del self.witnesses[each]

    def recent_witnesses(self) -> list[int]:
        """The first comes last even if it is a list, since a cached home page may work throughout a ban."""
        keys = list(self.witnesses)
        return sorted(keys[:0:-1], key=lambda key: key != self.latest_list) + keys[:1]

    def latest_gap(self) -> float:
        """The seconds between the last two pages that worked."""
        times = list(self.witnesses.values())[-2:]
        return times[-1] - times[0] if times else 0.0

    def is_novel(self, key: int, mark: str) -> bool:
        return mark not in self.ban_marks and all(each.mark != mark or each.key == key for each in self.seen)

    def has_mark(self, mark: str) -> bool:
        return mark in self.ban_marks or any(each.mark == mark for each in self.seen)

    def is_varied(self) -> bool:
        """Real pages do not count: they are from before the answers that are in question."""
        if len(self.seen) < _DISTINCT_PAGES:
            return False
        marks = Counter(each.mark for each in self.seen if each.kind == Kind.PAGE and not each.is_real)
        return sum(count == 1 for count in marks.values()) >= _DISTINCT_PAGES

    def is_run(self, kind: str, mark: str, doublings_off: int = 0) -> bool:
        """Whether this answer has come at enough addresses to call for a witness."""
        doublings = max(0, min(self.ordinary.get(mark, 0), _MOST_DOUBLINGS) - doublings_off)
        least = _alike(kind) << doublings
        return len(self.seen) >= least and sum(each.mark == mark for each in self.seen) >= least

    def open_end(self) -> str:
        """The last refusal's mark, if it came twice or to a known page, and has had no witness."""
        last = self.seen[-1] if self.seen else None
        if not (last and last.may_be_a_limit) or last.mark in self.ends_tested or last.mark in self.ordinary:
            return ""
        alike = sum(each.may_be_a_limit and each.mark == last.mark for each in self.seen)
        return last.mark if alike > 1 or (last.kind == Kind.STATUS and not last.is_first) else ""

    def refusal_of(self, key: int) -> str:
        """The mark of the refusal that this link was just spent on, if it was."""
        return next((each.mark for each in self.seen if each.key == key and each.may_be_a_limit), "")

    def note_erased(self, seen: Seen) -> None:
        self.erased = [*self.erased[-_REMEMBERED:], seen]

    def take_erased(self, mark: str) -> list[Seen]:
        taken = [each for each in self.erased if each.mark == mark]
        self.erased = [each for each in self.erased if each.mark != mark]
        return taken

    def suspects(self) -> list[Seen]:
        """The spent links, but for those that gave a page of their own."""
        marks = Counter(each.mark for each in self.seen)
        return [
            each
            for each in self.seen
            if each.is_spent
            and (each.kind != Kind.PAGE or marks[each.mark] > 1 or each.mark in self.ban_marks)
        ]

    def vouch(self, key: int, lease: object) -> None:
        for other, doubt in self.doubts.items():
            doubt.is_vouched |= other != key and lease not in doubt.beside

    def clear(self, lease: object) -> None:
        """The host is healthy. It may only just have become so, and so a long run is tested once more."""
        self.real_answers += 1
        if len(self.seen) > 1 and (suspects := self.suspects()):
            (kind, mark), count = Counter((each.kind, each.mark) for each in suspects).most_common(1)[0]
            least = 2 if mark in self.ends_tested else _ALIKE_REFUSALS
            is_strange = count >= least and kind != Kind.MISSING and mark not in self.ordinary
            if is_strange or self.is_run(kind, mark, doublings_off=2) or (self.was_cut and count > 1):
                self.retest = [*self.retest[-_REMEMBERED:], *(each for each in suspects if each.mark == mark)]
        if refusals := [each for each in self.seen if each.may_be_a_limit and lease not in each.beside]:
            self._scatter(refusals)
        self.seen = [each._replace(beside=()) for each in self.seen if lease in each.beside]
        self.wants_witness, self.failed, self.lone, self.was_cut = False, [], "", False
        self.ban, self.ban_marks, self.awaited = "", [], None

    def _scatter(self, refusals: list[Seen]) -> None:
        for mark, kind in {each.mark: each.kind for each in refusals}.items():
            group = self.scattered[mark] = self.scattered.pop(mark, Scattered(_alike(kind)))
            links = [each._replace(beside=()) for each in refusals if each.mark == mark]
            group.times += len(links)
            group.links = {each.key: each for each in [*group.links.values(), *links][-_REMEMBERED:]}
            if group.times >= group.due and not self.retest:
                group.due, self.retest = 2 * group.times, list(group.links.values())
        for mark in list(self.scattered)[:-_MARKS_REMEMBERED]:
            del self.scattered[mark]

    def take_spent(self, mark: str) -> list[Seen]:
        """Every link that was spent on this answer, which has turned out to be false."""
        spent = [each for each in self.seen if each.is_spent and each.mark == mark]
        self.seen = [each._replace(is_spent=False) if each.mark == mark else each for each in self.seen]
        return [*spent, *self.scattered.pop(mark, Scattered(0)).links.values()]

    def forget_refusal(self, key: int) -> None:
        """The link has been fetched again, so its earlier answer no longer needs undoing."""
        for group in self.scattered.values():
            group.links.pop(key, None)

    @property
    def sample(self) -> Seen:
        """The link to retest. Either end of a run may be a link that is really dead."""
        return self.retest[len(self.retest) // 2]

    def note(self) -> dict[str, Any]:
        """What a restart must know. Even the last real page may yet turn out to be a long notice."""
        note: dict[str, Any] = {name: value for name in _NOTED if (value := getattr(self, name))}
        note |= {name: _rows(seen) for name in ("seen", "retest") if (seen := getattr(self, name))}
        if self.scattered:
            note["scattered"] = {
                mark: (group.due, group.times, _rows(group.links.values()))
                for mark, group in self.scattered.items()
            }
        return note

    @classmethod
    def from_note(cls, note: dict[str, Any]) -> Evidence:
        seen, retest = ([Seen(*each) for each in note.get(name, ())] for name in ("seen", "retest"))
        evidence = cls(seen, retest=retest, **{name: note[name] for name in _NOTED if name in note})
        evidence.was_cut = not all(each.is_real for each in seen)
        evidence.has_spare_retest, evidence.noted = True, note
        for mark, (due, times, rows) in note.get("scattered", {}).items():
            evidence.scattered[mark] = Scattered(due, times, {row[0]: Seen(*row) for row in rows})
        return evidence


def _rows(seen: Iterable[Seen]) -> list[tuple[object, ...]]:
    """Without their leases, which end with the run."""
    return [each[:-1] for each in seen]


def _alike(kind: str) -> int:
    return _ALIKE_REFUSALS if kind == Kind.STATUS else _ALIKE_OTHERS
