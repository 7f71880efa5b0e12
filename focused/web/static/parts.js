// The small parts that several views show.

import { jobPath, query } from "./api.js";
import { h } from "./dom.js";
import { count, readable, signed } from "./format.js";
import { said, sentence, t } from "./language.js";

const TONES = {
  running: "good",
  starting: "good",
  kept: "good",
  paused: "warn",
  stopping: "warn",
  failed: "bad",
  killed: "bad",
  unreadable: "bad",
};
const TOAST_MILLISECONDS = 5000;
const UNDO_MILLISECONDS = 20000;
const busy = new WeakSet();
let toastTimer;

export const jobHref = (job, tab = "", values = {}) => `#/${jobPath(job, tab)}${query(values)}`;
export const pageHref = (job, url) => jobHref(job, "page", { url });

export const badge = (text, tone) => h(tone ? `span.badge.${tone}` : "span.badge", text);
export const stateBadge = (state) => badge(t(`state.${state}`), TONES[state]);
export const outcomeBadge = (rule) => badge(t(`rule.${rule}`), rule === "kept" && "good");
export const stateOf = (job) => (job.stopping ? "stopping" : job.state);
export const card = (title, ...children) => h("section.card.stack", h("h2", title), children);
export const failure = (error) => h("p.notice.bad", { role: "alert" }, sentence(error.message));
export const address = (url) => h("div.address", h("bdi", readable(url)));
export const facts = (...parts) => h("p.small.soft", parts.filter(Boolean).join(" · "));

export function empty(name, ...actions) {
  return h("div.card.empty", h("h2", t(`${name}.title`)), h("p", t(`${name}.text`)), actions);
}

/** A link to a crawled site. No other scheme, such as javascript:, ever reaches an href. */
export function outside(url, text) {
  const attributes = { href: url, target: "_blank", rel: "noopener noreferrer" };
  return /^(https?|ftp):\/\//i.test(url) ? h("a", attributes, text) : h("span", text);
}

export function chips(pairs, format = signed) {
  const chip = ([word, weight]) => h("li.chip", h("bdi", said(word)), h("span", format(weight)));
  return pairs.length > 0 && h("ul.chips", pairs.map(chip));
}

export function bars(pairs, format = count) {
  const largest = Math.max(...pairs.map(([, value]) => Math.abs(value))) || 1;
  const bar = (value) =>
    h(value < 0 ? "meter.against" : "meter", { value: Math.abs(value) / largest, "aria-hidden": "true" });
  return h(
    "ul.bars",
    pairs.map(([label, value]) => h("li", h("span", label), h("b", format(value)), bar(value))),
  );
}

/** `columns` are [heading, cell of a row, whether it is a number]. */
export function table(rows, keyOf, columns) {
  const headings = columns.map(([heading, , number]) =>
    h(number ? "th.number" : "th", { scope: "col" }, heading),
  );
  const cells = (row) =>
    columns.map(([heading, cell, number]) =>
      h(number ? "td.number" : "td", { "data-label": typeof heading === "string" && heading }, cell(row)),
    );
  const body = rows.map((row) => h("tr", { "data-key": keyOf(row) }, cells(row)));
  return h("div.card.flush", h("table", h("thead", h("tr", headings)), h("tbody", body)));
}

export function pager(offset, limit, more, hrefAt) {
  if (!offset && !more) return null;
  return h(
    "nav.row",
    { "aria-label": t("pager") },
    offset > 0 && h("a.button", { href: hrefAt(Math.max(0, offset - limit) || null) }, t("previous")),
    more && h("a.button", { href: hrefAt(offset + limit) }, t("next")),
  );
}

/** Says what was done. With `undo`, it stays for longer and offers to take it back. */
export function toast(text, undo) {
  const [box, source] = [document.getElementById("toast"), document.activeElement];
  async function takeBack() {
    await undo();
    toast(t("undone", text));
    source?.focus({ preventScroll: true });
  }
  box.replaceChildren(h("p", h("span", text), undo && action("button.slim", t("undo"), takeBack)));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => box.replaceChildren(), undo ? UNDO_MILLISECONDS : TOAST_MILLISECONDS);
}

/** A button that shows the error if its action fails. A double tap counts once. */
export function action(kind, text, work, attributes = {}) {
  async function onclick({ currentTarget: button, detail: taps }) {
    if (button.ariaDisabled === "true" || taps > 1 || busy.has(button)) return;
    busy.add(button);
    try {
      await work();
    } catch (error) {
      toast(sentence(error.message));
    } finally {
      busy.delete(button);
    }
  }
  return h(kind, { type: "button", onclick, ...attributes }, text);
}

/** A row of links, one of them current. Each of `options` is [URL, text, is current]. */
export function choices(options) {
  const link = ([href, text, current]) => h("a", { href, "aria-current": current && "true" }, text);
  return h("div.switch", options.map(link));
}
