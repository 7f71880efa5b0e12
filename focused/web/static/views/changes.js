// What is new, changed and gone, and the differences in one page's text.

import { jobPath } from "../api.js";
import { h } from "../dom.js";
import { count, moment } from "../format.js";
import { said, t } from "../language.js";
import { address, badge, choices, empty, facts, jobHref, pageHref, pager } from "../parts.js";
import { titleOf } from "./entries.js";

const LIMIT = 20;
const SECONDS = 10;
const PERIODS = ["", "7d", "30d", "36500d"];
const TONES = { new: "good", changed: "warn", gone: "bad" };
const TAGS = { same: "span", removed: "del", added: "ins" };
const SIGNS = { "- ": "del", "+ ": "ins" };

const about = (it) => h("div.row", badge(t(`change.${it.change}`), TONES[it.change]), facts(moment(it.at)));

export function changes(live, values) {
  const since = PERIODS.includes(values.since) ? values.since : "";
  const offset = Number(values.offset) || 0;
  const href = (period, at) => jobHref(live.name, "changes", { since: period, offset: at });
  const remark = (line) =>
    h("p.small.excerpt", SIGNS[line.slice(0, 2)] ? h(SIGNS[line.slice(0, 2)], line) : said(line));
  const entry = (it) =>
    h(
      "li.stack.tight",
      { "data-key": it.id },
      h("h3", h("a", { href: jobHref(live.name, "change", { id: it.id }) }, titleOf(it))),
      address(it.url),
      it.remarks.map(remark),
      about(it),
    );
  const list = h("div.stack");
  const render = ({ total, counts, changes: found }) =>
    found.length
      ? [
          h("p.small.soft", t("changes.count", ...Object.keys(TONES).map((kind) => count(counts[kind])))),
          h("ul.card.flush.entries", found.map(entry)),
          pager(offset, LIMIT, offset + LIMIT < total, (at) => href(since, at)),
        ]
      : empty("noChanges");
  live.follow(list, "changes", { since, limit: LIMIT, offset }, render, SECONDS);
  const periods = choices(PERIODS.map((each) => [href(each), t(`since.${each || "run"}`), each === since]));
  const feed = h("a", { href: `api/${jobPath(live.name, "feed")}`, title: t("feed.hint") }, t("feed"));
  return h("div.stack", h("div.row.apart", periods, feed), list);
}

export function change(live, { id }) {
  const view = h("div");
  const render = (it) =>
    h(
      "article.card.stack",
      h(
        "div.stack.tight",
        h("h2", h("a", { href: pageHref(live.name, it.url) }, titleOf(it))),
        address(it.url),
        about(it),
      ),
      it.reason && h("p", said(it.reason)),
      it.differences
        ? h(
            "div.prose",
            it.differences.map(([kind, text]) => h(TAGS[kind], text)),
          )
        : h("p.soft", t("noDifferences")),
    );
  live.follow(view, "change", { id }, render, SECONDS);
  return view;
}
