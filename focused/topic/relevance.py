"""Judges a page by the user's mark, else by its site's rules, else by the topic."""

from __future__ import annotations

from typing import NamedTuple

from focused.records import Page, Refusal, Verdict
from focused.siterules.rules import RULE, Rules
from focused.siterules.rulings import rule_on
from focused.topic.topic import Topic

OFF_TOPIC = "off-topic"


class Judgement(NamedTuple):
    verdict: Verdict
    ruling: str = ""  # the reason, if a site's rule decided

    def refusal(self, threshold: float) -> Refusal | None:
        relevance = self.verdict.relevance
        if relevance >= threshold:
            return None
        if self.ruling:
            return Refusal(RULE, self.ruling)
        return Refusal(OFF_TOPIC, f"relevance {relevance:.2f} is below FOCUSED_THRESHOLD={threshold:g}")


def judge(page: Page, topic: Topic, rules: Rules, mark: bool | None = None, fresh: bool = False) -> Judgement:
    """`fresh`: the page has just been fetched, so it also counts in the topic's statistics."""
    if mark is not None:
        return marked(mark)
    if ruling := rule_on(page, rules, topic.spec.by_rules):
        return Judgement(decided(*ruling), ruling.reason)
    return Judgement(topic.observe(page) if fresh else topic.judge(page))


def marked(relevant: bool) -> Judgement:
    return Judgement(decided(relevant, "marked by the user"))


def decided(relevance: float, reason: str) -> Verdict:
    return Verdict(float(relevance), ((f"({reason})", float(relevance or -1)),))
