"""Runs a page's scripts in QuickJS, against the stand-in for a browser in `stand_in/`.

The engine has no files and no network. A run is a pure function of its task, so one that lacked a
script or some data is simply made again, with them.
"""

from __future__ import annotations

import json
import re
import time
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property
from pkgutil import get_data
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser

from focused import urls
from focused.errors import Unreadable
from focused.extract.scripted import labels

STEP_SECONDS = 0.4  # of processor time, for one script, timer or handler
RUN_SECONDS = 3.0
MEMORY = 96 * 1024**2
_OWN_SECONDS = 2.0  # for the stand-in to parse or write out a page
_MOST_OVERRUNS = 3
_LIMITS = {"mostNodes": 200_000, "mostCharacters": 2_000_000}
_MOST_MARKUP = 6_000_000

_PARTS = ("markup", "selectors", "nodes", "window", "libraries", "visit")
_TOO_MUCH = "the script makes too much"
_OVERRUN = re.compile(rf"interrupted|out of memory|^null|Failed obtaining|{_TOO_MUCH}")
_DECLARED = re.compile(r"\b(?:let|const)\s+([A-Za-z_$][\w$]*)\s*=\s*[\[{]")
_SCRIPT = re.compile(r"<script.*?(?:</script>|\Z)", re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Task:
    url: str
    markup: str
    now: int  # milliseconds since the epoch
    number: int = 1  # of this page in its list
    answers: dict[str, str] = field(default_factory=dict)  # response bodies, by URL as the page wrote it
    inert: tuple[str, ...] = ()  # the globals of libraries that were not loaded
    wants_state: bool = False
    skipped: tuple[str, ...] = ()  # the code of scripts that exceeded a limit


class Effect(NamedTuple):
    """What a script would have done: go, get, post, script, body-script, file or postback."""

    kind: str
    target: str  # an address as the page spells it, or the event target of a postback
    argument: str = ""
    button: str = ""


class Control(NamedTuple):
    """An element without a URL, and the effects of clicking it."""

    number: int  # the element has the attribute data-control-NUMBER
    label: str
    tag: str
    place: str  # the ids and classes of the element and its surroundings
    effects: tuple[Effect, ...]


@dataclass(frozen=True)
class Outcome:
    base: str
    markup: str  # the page once it has loaded
    effects: tuple[Effect, ...]
    controls: tuple[Control, ...]
    rows: tuple[tuple[str, ...], ...]  # address, anchor and context of the entries that a pager drew later
    missing: tuple[str, ...]  # globals that were used and not defined
    state: tuple[str, ...]  # the page's own globals, as JSON
    skipped: tuple[str, ...]
    seconds: float

    @cached_property
    def pages(self) -> int | None:
        """As stated by the pager that the scripts have drawn."""
        return labels.stated_pages(_SCRIPT.sub("", self.markup))


class Engine:
    """Runs tasks. `Sandbox` calls it in a child process."""

    def read(self, task: Task) -> Outcome:
        """If a script exceeds a limit, the page is run again without it. Raises Unreadable."""
        tree = LexborHTMLParser(task.markup)
        stated = tree.css_first("base[href]")
        base = (stated and urls.resolve(stated.attributes["href"] or "", task.url)) or task.url
        given = asdict(task) | _LIMITS | _wording() | {"base": base, "markup": tree.html or ""}
        given |= {"wantsState": task.wants_state, "declared": _DECLARED.findall(task.markup)[:50]}
        started, skipped = time.process_time(), set(task.skipped)
        while len(skipped) <= _MOST_OVERRUNS:
            run = _Run(json.dumps(given), skipped, started + RUN_SECONDS)
            if (culprit := run.visit()) is None:
                return _outcome(run.report(), base, tuple(skipped), time.process_time() - started)
            skipped.add(culprit)
        raise Unreadable("timeout", "too many scripts pass the limits of time or memory")


class _Run:
    def __init__(self, task: str, skipped: set[str], deadline: float) -> None:
        import quickjs  # only the child process needs it

        self._fault = (quickjs.JSException, MemoryError, TimeoutError, UnicodeError)
        self._skipped, self._deadline, self._overruns = skipped, deadline, 0
        self._context = quickjs.Context()
        self._context.set_memory_limit(MEMORY)
        self._context.set_time_limit(_OWN_SECONDS)
        self._order = self._context.eval(_stand_in())(task)

    def visit(self) -> str | None:
        """Runs the scripts. Returns the code of one that exceeded a limit, which invalidates this run."""
        while (
            time.process_time() < self._deadline and self._overruns < _MOST_OVERRUNS and self._own("advance")
        ):
            self._context.set_time_limit(STEP_SECONDS)
            code = ""
            try:
                code = self._order("run")
                if code and code not in self._skipped:
                    self._context.eval(code.replace("\0", ""))
                self._keep_promises()
            except self._fault as error:
                if not (isinstance(error, MemoryError) or _OVERRUN.search(str(error))):
                    self._own("error", str(error)[:200])
                elif code:
                    return code
                else:
                    self._overruns += 1
        return None

    def _keep_promises(self) -> None:
        deadline = time.process_time() + STEP_SECONDS
        while self._context.execute_pending_job():
            if time.process_time() > deadline:
                raise TimeoutError("interrupted")

    def report(self) -> dict[str, Any]:
        return json.loads(_SURROGATE.sub("\ufffd", self._own("report") or "{}"))

    def _own(self, *order: str) -> Any:
        """Calls the stand-in's own code, with extra time and memory in case the page used them up."""
        self._context.set_time_limit(_OWN_SECONDS)
        self._context.set_memory_limit(2 * MEMORY)
        try:
            return self._order(*order)
        except self._fault:
            return None
        finally:
            self._context.set_memory_limit(MEMORY)


@cache
def _stand_in() -> str:
    code = b"\n".join(get_data(__name__, f"stand_in/{part}.js") or b"" for part in _PARTS).decode()
    return f"(function (given) {{ const task = JSON.parse(given), TOO_MUCH = {_TOO_MUCH!r};\n{code}\n}})"


def _wording() -> dict[str, Any]:
    patterns = {"next": labels.NEXT, "pager": labels.PAGER, "unsafe": labels.UNSAFE}
    return {name: each.pattern for name, each in patterns.items()} | {"shortestTitle": labels.SHORTEST_TITLE}


def _outcome(report: dict[str, Any], base: str, skipped: tuple[str, ...], seconds: float) -> Outcome:
    """Converts every value to its expected type, since page scripts can tamper with the report."""
    if not 0 < len(markup := _text(report.get("markup", ""))) <= _MOST_MARKUP:
        raise Unreadable("timeout", "the scripts pass the limits of time or memory")
    controls = (
        Control(
            int(one["number"]), _text(one["label"]), _text(one["tag"]), _text(one["place"]), _effects(one)
        )
        for one in report["controls"]
    )
    rows = ((_text(href), _text(anchor), _text(context)) for href, anchor, context in report["rows"])
    missing, state = (tuple(dict.fromkeys(map(_text, report[key]))) for key in ("missing", "state"))
    effects = _effects(report)
    return Outcome(base, markup, effects, tuple(controls), tuple(rows), missing, state, skipped, seconds)


def _effects(holder: dict[str, Any]) -> tuple[Effect, ...]:
    return tuple(dict.fromkeys(Effect(*map(_text, each)) for each in holder["effects"][:1000]))


def _text(value: object) -> str:
    return _SURROGATE.sub("\ufffd", str(value))
