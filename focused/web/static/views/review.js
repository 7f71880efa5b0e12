// Offers the pages nearest the threshold for marking.

import { h, update } from "../dom.js";
import { count } from "../format.js";
import { t } from "../language.js";
import { empty, toast } from "../parts.js";
import { entries } from "./entries.js";

const LIMIT = 10;

export function review(live) {
  const [list, progress] = [h("div", { tabindex: -1 }), h("p.soft")];
  const marked = new Set();
  let offered = [];

  // The pages on offer stay until they are marked, so that none moves while somebody reads it.
  function render({ pages }) {
    const fresh = pages.filter((page) => !offered.some(({ url }) => url === page.url));
    offered = [...offered, ...fresh].filter(({ url }) => !marked.has(url)).slice(0, LIMIT);
    return offered.length ? entries(live.name, offered, give, "p.excerpt") : empty("noReview");
  }

  async function give(url, relevant) {
    const place = offered.findIndex((page) => page.url === url);
    marked.add(url);
    await live.order("mark", { url, relevant }).catch((error) => {
      marked.delete(url);
      throw error;
    });
    toast(t(relevant ? "marked.relevant" : "marked.irrelevant"));
    const groups = list.querySelectorAll("[role=group]");
    (groups[Math.min(place, groups.length - 1)]?.firstChild ?? list).focus({ preventScroll: true });
  }

  live.follow(list, "pages", { order: "uncertain", limit: LIMIT }, render);
  live.watch((job) => update(progress, t("review.text", count(job.marked))));
  return h("div.stack", progress, list);
}
