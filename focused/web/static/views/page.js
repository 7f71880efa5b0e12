// One address: its stored text, what became of it, and why.

import { h } from "../dom.js";
import { count, moment, readable, score, signed } from "../format.js";
import { said, sentence, t } from "../language.js";
import { address, badge, bars, card, facts, outcomeBadge, outside, pageHref } from "../parts.js";
import { markButtons, titleOf } from "./entries.js";

const REASONS_SHOWN = 10;
const SECONDS = 10; // Finding a link's place means counting the queue before it.

export function page(live, values) {
  const view = h("div");
  const give = (url, relevant) => live.order("mark", { url, relevant });
  const render = (it) =>
    h(
      "div.with-side",
      text(it),
      h("div.stack", verdict(it, give), it.priority != null && priority(it), path(live.name, it.chain)),
    );
  live.follow(view, "page", { url: values.url }, render, SECONDS);
  return view;
}

function text({ url, item, listed }) {
  const heading = h("h2", item ? titleOf(item) : t("noText.title"));
  const about =
    item &&
    facts(
      item.published && t("published", item.published),
      item.content_type,
      item.language,
      t("fetchedAt", moment(item.fetched_at)),
    );
  return h(
    "article.card.stack",
    h("div.stack.tight", heading, h("p.small.excerpt", outside(url, readable(url))), about),
    item ? h("div.prose", item.text) : h("p.soft", t("noText.text")),
    listed && h("div.stack.tight", h("h3", t("listed")), h("div.prose.soft", listed)),
  );
}

function verdict(it, give) {
  const state = it.state !== "done" && badge(t(`link.${it.state}`), it.state === "queued" ? "good" : "warn");
  return card(
    t("verdict"),
    h(
      "div.stack.tight",
      h("div.row", state, it.rule && outcomeBadge(it.rule)),
      it.detail && h("p.small.soft.excerpt", sentence(it.detail)),
      it.place && h("p.small.soft", t("place", count(it.place))),
      it.item &&
        h(
          "p",
          t(
            it.threshold == null ? "relevance.is" : "relevance.against",
            score(it.item.relevance),
            it.threshold,
          ),
        ),
    ),
    it.item && (it.reasons.length ? shares(it.reasons) : h("p.small.soft", t("noWords"))),
    it.item && markButtons(it.url, it.mark, give),
    it.mark?.pending && h("p.small.soft", t("mark.pending")),
  );
}

const shares = (reasons) =>
  bars(
    reasons.slice(0, REASONS_SHOWN).map(([reason, share]) => [said(reason), share]),
    signed,
  );

function priority(it) {
  return card(
    t("priority.is", score(it.priority)),
    it.priority_reasons.length ? shares(it.priority_reasons) : h("p.small.soft", t("noReasons")),
  );
}

function path(job, chain) {
  const hop = ({ url, anchor, via, relevance }) =>
    h(
      "li",
      h("a", { href: pageHref(job, url) }, anchor || t(`via.${via}`)),
      address(url),
      relevance != null && facts(t("relevance.is", score(relevance))),
    );
  return card(t("path"), h("ol.path", chain.map(hop)));
}
