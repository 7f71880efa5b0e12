// Offers the pages nearest the threshold for marking.

import { h, update } from "../dom.js";
import { count } from "../format.js";
import { t } from "../language.js";
import { action, empty, jobHref } from "../parts.js";
import { steadyEntries } from "./entries.js";

const LIMIT = 10;

export function review(live) {
  const progress = h("p.small");
  const query = { order: "uncertain", limit: LIMIT };
  const list = steadyEntries(live, query, { excerpt: "p.excerpt", none: () => empty("noReview") });
  const intro = h("p.soft", { tabindex: -1 }, t("review.text"));
  async function next() {
    await list.renew();
    intro.focus();
  }
  const href = jobHref(live.name, "pages", { order: "marked" });
  live.watch((job) =>
    update(progress, t("review.count", count(job.marked)), " ", h("a", { href }, t("review.marked"))),
  );
  return h(
    "div.stack",
    h("div", intro, progress),
    list.element,
    h("div", action("button", t("review.next"), next)),
  );
}
