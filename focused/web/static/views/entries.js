// A list of stored pages that keeps its order while it is shown, and the buttons that mark them.

import { get, jobPath } from "../api.js";
import { h, update } from "../dom.js";
import { count, score } from "../format.js";
import { t } from "../language.js";
import { mark } from "../orders.js";
import { action, address, chips, outcomeBadge, pageHref } from "../parts.js";

const REASONS_SHOWN = 6;
const SETTLE_MILLISECONDS = 1000;

export const titleOf = (page) => page.title || page.filename || t("untitled");

/** What sort of page an item is, in a few words each. */
export const traits = ({ kind, attachments, scanned }) => [
  kind && t(`kind.${kind}`),
  attachments?.length > 0 && t("attachments.count", count(attachments.length)),
  scanned && t("scanned"),
];

export function markButtons(live, page, after) {
  const title = titleOf(page);
  const give = (relevant) => () => mark(live, { ...page, title }, relevant, after);
  const button = (relevant) =>
    action("button.slim", t(relevant ? "relevant" : "irrelevant"), give(relevant), {
      "aria-pressed": String(page.mark?.relevant === relevant),
    });
  return h(
    "div.row",
    { role: "group", "aria-label": t("mark", title) },
    button(true),
    button(false),
    action("button.slim.quiet", t("unmark"), give(null), { "aria-disabled": !page.mark && "true" }),
  );
}

function entry(live, page, excerpt, after) {
  const about = [
    t("relevance.is", score(page.relevance, live.latest?.threshold)),
    ...traits(page),
    page.published,
  ];
  return h(
    "li.entry",
    { "data-key": page.url },
    h(
      "div.stack.tight",
      h("h3", h("a", { href: pageHref(live.name, page.url) }, titleOf(page))),
      address(page.url),
      h(excerpt, page.excerpt),
      h("p.small.soft", about.filter(Boolean).join(" · ")),
      chips(page.reasons.slice(0, REASONS_SHOWN)),
    ),
    h("div.stack.tight", markButtons(live, page, after), h("div.one-line", outcomeBadge(page.outcome))),
  );
}

/**
 * Follows `query` of the job's pages. A page stays in its place, whatever becomes of it, until `renew()`.
 * `onShow` gets each answer, and whether the list has fallen behind it.
 */
export function steadyEntries(live, query, { excerpt = "p.excerpt.clamped", none, onShow = () => {} }) {
  const element = h("div");
  let shown = new Map();
  let latest;

  function render(data) {
    latest = data;
    for (const page of data.pages)
      if (shown.has(page.url) || shown.size < query.limit) shown.set(page.url, page);
    onShow(data, String([...shown.keys()]) !== String(data.pages.map(({ url }) => url)));
    const rows = [...shown.values()].map((page) => entry(live, page, excerpt, () => settle(page.url)));
    return rows.length ? h("ul.card.flush.entries", rows) : none();
  }

  // A marked page may be missing from the response, and a running job applies marks with a delay.
  async function settle(url) {
    const waits = live.latest?.alive && live.latest.pending.some((each) => each.url === url);
    const { rule, mark } = await get(jobPath(live.name, "page"), { url });
    if (live.signal.aborted || !shown.has(url)) return;
    shown.set(url, { ...shown.get(url), outcome: rule, mark });
    update(element, render(latest));
    if (waits) setTimeout(() => settle(url).catch(() => {}), SETTLE_MILLISECONDS);
  }

  const refresh = live.follow(element, "pages", query, render);
  async function renew() {
    await refresh();
    shown = new Map();
    update(element, render(latest));
  }
  return { element, renew };
}
