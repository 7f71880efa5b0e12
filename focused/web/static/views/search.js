// Searches one job or all of them. The query is in the URL, so it can be bookmarked.

import { get, query } from "../api.js";
import { h, update } from "../dom.js";
import { count, readable, score } from "../format.js";
import { field, select, valuesOf } from "../forms.js";
import { t } from "../language.js";
import { empty, facts, failure, outside, pageHref, pager } from "../parts.js";
import { titleOf } from "./entries.js";

const LIMIT = 10;
const SLOW = 2000; // milliseconds, after which the wait is explained
const TYPES = ["html", "pdf", "doc", "xls", "ppt", "attachment", "image"];
const FILTERS = ["job", "site", "type", "after", "before"];

const searchHref = (values) => `#/search${query(values)}`;

export function search({ values, reload }) {
  const asked = Object.fromEntries(["q", ...FILTERS].map((name) => [name, values[name]]));
  const offset = Number(values.offset) || 0;
  const waiting = h("p.soft", t("searching"));
  const results = h("div.stack", asked.q ? waiting : empty("noQuery"));
  if (asked.q) {
    setTimeout(() => update(waiting, t("indexing")), SLOW);
    get("search", { ...asked, limit: LIMIT, offset }).then(
      (found) => update(results, listed(found, asked, offset)),
      (error) => update(results, failure(error)),
    );
  }
  return h("div.narrow.stack", h("h1", t("search")), question(asked, reload), results);
}

function question(asked, reload) {
  function onsubmit(event) {
    event.preventDefault();
    const href = searchHref(valuesOf(event.currentTarget));
    if (location.hash === href) reload();
    else location.hash = href;
  }
  const box = h("input", {
    type: "search",
    name: "q",
    value: asked.q,
    required: true,
    autofocus: !asked.q,
    "aria-label": t("search"),
  });
  const filters = h(
    "div.filters",
    field("job", t("job"), jobChoice(asked.job)),
    field(
      "site",
      t("site"),
      h("input", { value: asked.site, placeholder: "example.edu.cn", autocapitalize: "off" }),
    ),
    field(
      "type",
      t("type"),
      select([["", t("any")], ...TYPES.map((type) => [type, t(`type.${type}`)])], asked.type),
    ),
    field("after", t("after"), h("input", { type: "date", value: asked.after })),
    field("before", t("before"), h("input", { type: "date", value: asked.before })),
  );
  return h(
    "form.stack.tight",
    { role: "search", onsubmit },
    h("div.inline", box, h("button.primary", t("search"))),
    h("details", { open: FILTERS.some((name) => asked[name]) }, h("summary.small", t("filters")), filters),
  );
}

function jobChoice(chosen) {
  const choice = select([["", t("allJobs")], ...(chosen ? [[chosen, chosen]] : [])], chosen);
  const others = ({ jobs }) =>
    jobs.filter(({ name }) => name !== chosen).map(({ name }) => new Option(name, name));
  get("jobs").then(
    (data) => choice.append(...others(data)),
    () => {},
  ); // A search will meet the same fault, and show it.
  return choice;
}

function listed({ total, undated, hits }, asked, offset) {
  const anyDate = h("a", { href: searchHref({ ...asked, after: null, before: null }) }, t("undated.show"));
  const hidden = undated > 0 && h("p.notice", t("undated", count(undated)), " ", anyDate);
  if (!hits.length) return [hidden, empty("noHits")];
  return [
    hidden,
    h("p.soft", { role: "status" }, t(total === 1 ? "oneHit" : "hits", count(total))),
    h("ol.card.flush.entries", hits.map(hit)),
    pager(offset, LIMIT, offset + LIMIT < total, (at) => searchHref({ ...asked, offset: at })),
  ];
}

function hit(it) {
  return h(
    "li.stack.tight",
    h(
      "h2",
      h(
        "a",
        { href: pageHref(it.job, it.url) },
        it.title ? highlighted(it.title, it.title_highlights) : titleOf(it),
      ),
    ),
    h("p.excerpt", highlighted(it.snippet, it.highlights)),
    h("p.small.excerpt", outside(it.url, readable(it.url))),
    facts(it.job, it.published, it.filename, t("relevance.is", score(it.relevance))),
  );
}

/** The ranges count code points, where JavaScript's own indexes count UTF-16 units. */
function highlighted(text, ranges) {
  const characters = [...text];
  const piece = (start, end) => characters.slice(start, end).join("");
  const marked = ranges.map(([start, end], index) => [
    piece(ranges[index - 1]?.[1] ?? 0, start),
    h("mark", piece(start, end)),
  ]);
  return [marked, piece(ranges.at(-1)?.[1] ?? 0)];
}
