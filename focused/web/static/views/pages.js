// The pages that a job has stored, with ways to search, look up and download them.

import { jobPath, query } from "../api.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { empty, jobHref, pageHref, pager } from "../parts.js";
import { entries } from "./entries.js";

const LIMIT = 20;
const ORDERS = ["best", "latest"];
const FORMATS = ["jsonl", "csv"];

export function pages(live, values) {
  const sorted = ORDERS.includes(values.order) ? values.order : ORDERS[0];
  const offset = Number(values.offset) || 0;
  const list = h("div.stack");
  const give = (url, relevant) => live.order("mark", { url, relevant });
  live.follow(list, "pages", { order: sorted, limit: LIMIT, offset }, (data) => [
    data.pages.length ? entries(live.name, data.pages, give) : empty(`noPages.${sorted}`),
    pager(offset, LIMIT, data.more, (at) => jobHref(live.name, "pages", { order: sorted, offset: at })),
  ]);
  const choice = (each) =>
    h(
      "a",
      { href: jobHref(live.name, "pages", { order: each }), "aria-current": each === sorted && "true" },
      t(`sort.${each}`),
    );
  const download = (format) =>
    h(
      "a.button",
      { href: `api/${jobPath(live.name, "export")}${query({ format })}`, download: true },
      t(`export.${format}`),
    );
  return h(
    "div.stack",
    searchForm(live.name),
    h("div.row.apart", h("div.switch", ORDERS.map(choice)), h("div.row", FORMATS.map(download))),
    list,
  );
}

/** One box for both questions: words are searched for, and an address is explained. */
function searchForm(job) {
  const box = h("input", {
    type: "search",
    name: "q",
    required: true,
    placeholder: t("find.hint"),
    "aria-label": t("find.hint"),
  });
  function onsubmit(event) {
    event.preventDefault();
    const typed = box.value.trim();
    location.hash = /^(https?|ftp):\/\/\S+$/i.test(typed)
      ? pageHref(job, typed)
      : `#/search${query({ q: typed, job })}`;
  }
  return h("form.inline", { role: "search", onsubmit }, box, h("button", t("find")));
}
