// What a change of words or threshold would do to the stored pages.

import { h } from "../dom.js";
import { count, percent, score } from "../format.js";
import { t } from "../language.js";
import { action, card, chips, facts, pageHref } from "../parts.js";
import { titleOf } from "./entries.js";

const REASONS_SHOWN = 4;

/** `tryThreshold` runs the trial again with another threshold. */
export function trial(live, effect, tryThreshold) {
  const page = (it) =>
    h(
      "li.stack.tight",
      h("a.excerpt", { href: pageHref(live.name, it.url) }, titleOf(it)),
      h(
        "div.row",
        facts(t("relevance.is", score(it.relevance, effect.threshold))),
        chips(it.reasons.slice(0, REASONS_SHOWN)),
      ),
    );
  const flips = (name) =>
    effect[name].total > 0 &&
    h(
      `div.stack.tight.${name}`,
      h("h3", t(`trial.${name}`, count(effect[name].total))),
      h("ul.stack.tight", effect[name].pages.map(page)),
      effect[name].total > effect[name].pages.length && facts(t("trial.first", effect[name].pages.length)),
    );
  return card(
    t("trial"),
    h("p", t("trial.kept", ...[effect.kept, effect.gained.total, effect.lost.total].map(count))),
    live.latest?.alive && h("p.notice", t("trial.running")),
    quality(effect, tryThreshold),
    flips("gained"),
    flips("lost"),
  );
}

function quality(effect, tryThreshold) {
  if (!effect.marks) return facts(t("trial.noMarks"));
  const share = (value) => (value == null ? "–" : percent(value));
  function row(name) {
    const it = effect[name];
    const cells = it && [String(it.threshold), share(it.precision), share(it.recall)];
    return (
      it &&
      h(
        "tr",
        h("th", { scope: "row" }, t(`trial.${name}`)),
        cells.map((cell) => h("td", cell)),
      )
    );
  }
  const headings = ["threshold", "precision", "recall"].map((name) => h("th", { scope: "col" }, t(name)));
  const better = effect.suggested?.threshold;
  return h(
    "div.stack.tight.content",
    h("table", h("thead", h("tr", h("td"), headings)), h("tbody", ["before", "after", "suggested"].map(row))),
    facts(t("trial.marks", count(effect.marks)) + (better == null ? t("trial.fewMarks") : "")),
    better != null &&
      h(
        "div",
        action("button", t("trial.take", better), () => tryThreshold(better), {
          "aria-disabled": better === effect.threshold && "true",
        }),
      ),
  );
}
