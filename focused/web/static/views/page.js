// One address: its stored text, what became of it, and why.

import { query } from "../api.js";
import { h } from "../dom.js";
import { count, moment, readable, score, signed } from "../format.js";
import { said, sentence, t } from "../language.js";
import { addSeeds } from "../orders.js";
import {
  action,
  address,
  badge,
  bars,
  card,
  empty,
  facts,
  failure,
  outcomeBadge,
  outside,
  pageHref,
} from "../parts.js";
import { content } from "./content.js";
import { markButtons, titleOf, traits } from "./entries.js";

const REASONS_SHOWN = 10;
const SECONDS = 10; // Finding a link's place means counting the queue before it.

export function page(live, values) {
  const view = h("div");
  const render = (it) =>
    h(
      "div.with-side",
      verdict(live, it),
      text(live.name, it),
      h("div.stack", it.priority != null && priority(it), path(live, it.chain)),
    );
  const fail = (error) => (error.status === 404 && error.field ? unknown(live, values.url) : failure(error));
  live.follow(view, "page", { url: values.url }, render, SECONDS, fail);
  return view;
}

function unknown(live, url) {
  const search = h("a.button", { href: `#/search${query({ q: url, job: live.name })}` }, t("unknown.search"));
  const add = action("button.primary", t("unknown.seed"), () => addSeeds(live, url));
  return empty("unknown", address(url), h("div.row", add, search));
}

function files(job, { attachments }) {
  const file = ({ url, name }) => h("li", h("a", { href: pageHref(job, url) }, name || readable(url)));
  return (
    attachments?.length > 0 &&
    h("div.stack.tight.excerpt", h("h3", t("attachments")), h("ul", attachments.map(file)))
  );
}

function text(job, { url, item, listed, content: nodes }) {
  const heading = h("h2", item ? titleOf(item) : t("noText.title"));
  const about =
    item &&
    facts(
      ...traits(item),
      item.published && t("published", item.published),
      item.content_type,
      item.language,
      t("fetchedAt", moment(item.fetched_at)),
    );
  return h(
    "article.card.stack",
    h("div.stack.tight", heading, h("p.small.excerpt", outside(url, readable(url))), about),
    item?.parent &&
      h("p.excerpt", t("parent"), h("a", { href: pageHref(job, item.parent) }, readable(item.parent))),
    item ? (nodes ? content(nodes, item.title) : h("div.prose", item.text)) : h("p.soft", t("noText.text")),
    item && files(job, item),
    listed && h("div.stack.tight", h("h3", t("listed")), h("div.prose.soft", listed)),
  );
}

function verdict(live, it) {
  const state = it.state !== "done" && badge(t(`link.${it.state}`), it.state === "queued" ? "good" : "warn");
  return card(
    t("verdict"),
    it.item && markButtons(live, { ...it.item, url: it.url, mark: it.mark }),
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
            score(it.relevance, it.threshold),
            it.threshold,
          ),
        ),
    ),
    it.item &&
      (it.reasons.length ? shares(it.reasons.slice(0, REASONS_SHOWN)) : h("p.small.soft", t("noWords"))),
    it.mark?.pending && h("p.small.soft", t("mark.pending")),
  );
}

const shares = (reasons) =>
  bars(
    reasons.map(([reason, share]) => [said(reason), share]),
    signed,
  );

function priority(it) {
  return card(
    t("priority.is", score(it.priority)),
    it.priority_reasons.length ? shares(it.priority_reasons) : h("p.small.soft", t("noReasons")),
  );
}

function path(live, chain) {
  const hop = ({ url, anchor, via, relevance }) =>
    h(
      "li",
      h("a", { href: pageHref(live.name, url) }, anchor || t(`via.${via}`)),
      address(url),
      relevance != null && facts(t("relevance.is", score(relevance, live.latest?.threshold))),
    );
  return card(t("path"), h("ol.path", chain.map(hop)));
}
