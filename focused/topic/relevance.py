"""Judges a page by the user's mark, else by its site's rules, else by the topic."""

from __future__ import annotations

from typing import NamedTuple

from focused.records import Page, Refusal, Verdict
from focused.siterules.rules import RULE, Rules
from focused.siterules.rulings import rule_on
from focused.topic.topic import Topic

OFF_TOPIC, MARKED = "off-topic", "marked"
OLD_MARK = "marked by the user"  # the reason by which earlier releases replaced a marked page's verdict

_LACKS = "has none of the required words "


class Judgement(NamedTuple):
    verdict: Verdict
    ruling: str = ""  # the reason, if a site's rule decided
    mark: bool | None = None  # the user's, which decides whatever the verdict

    @property
    def worth(self) -> float:
        """The relevance that the crawl goes by."""
        return self.verdict.relevance if self.mark is None else float(self.mark)

    def refusal(self, threshold: float) -> Refusal | None:
        if self.mark is not None:
            return None if self.mark else Refusal(MARKED, "marked as not relevant")
        relevance = self.verdict.relevance
        if relevance >= threshold:
            return None
        if self.ruling:
            return Refusal(RULE, self.ruling)
        if (reason := decision(self.verdict)).startswith(_LACKS):
            return Refusal(OFF_TOPIC, reason)
        return Refusal(
            OFF_TOPIC, f"relevance {shown(relevance, threshold)} is below FOCUSED_THRESHOLD={threshold:g}"
        )


def judge(page: Page, topic: Topic, rules: Rules, mark: bool | None = None, fresh: bool = False) -> Judgement:
    """`fresh`: the page has just been fetched, so it also counts in the topic's statistics."""
    if ruling := rule_on(page, rules, topic.spec.by_rules):
        return Judgement(decided(*ruling), ruling.reason, mark)
    verdict = topic.observe(page) if fresh else topic.judge(page)
    if group := topic.required.lacking(page):
        verdict = decided(0.0, _LACKS + ", ".join(group), verdict)
    return Judgement(verdict, mark=mark)


def decided(relevance: float, reason: str, overruled: Verdict | None = None) -> Verdict:
    """A verdict that the topic's words did not reach. Those of the one that it overrules are still listed."""
    words = overruled.reasons if overruled else ()
    return Verdict(float(relevance), ((f"({reason})", float(relevance or -1)), *words))


def decision(verdict: Verdict) -> str:
    """The reason that was given to `decided`, or empty."""
    first = verdict.reasons[0][0] if verdict.reasons else ""
    return first[1:-1] if first.startswith("(") and first.endswith(")") else ""


def is_topical(verdict: Verdict) -> bool:
    """Whether the topic gave it, and not a mark, a site's rule or a middleware."""
    return not (reason := decision(verdict)) or reason.startswith(_LACKS)


def shown(relevance: float, threshold: float | None) -> str:
    """With two decimals, or as many as it takes to stay on its side of the threshold."""
    cut = threshold or 0.0
    spellings = (f"{relevance:.{places}f}" for places in range(2, 18))
    return next((each for each in spellings if (float(each) < cut) == (relevance < cut)), repr(relevance))
