// The pages that a job has stored, with ways to search, look up and download them.

import { jobPath, query } from "../api.js";
import { h, update } from "../dom.js";
import { count } from "../format.js";
import { t } from "../language.js";
import { action, choices, empty, jobHref, pageHref, pager } from "../parts.js";
import { steadyEntries } from "./entries.js";

const LIMIT = 20;
// Each list, and the pages that its downloads hold.
const ORDERS = new Map(Object.entries({ best: "kept", dropped: "dropped", latest: "all", marked: "marked" }));
const FORMATS = ["jsonl", "csv", "parquet", "markdown"];
const ADDRESS =
  /^((https?|ftp):\/\/\S+|([\w-]+\.)+[a-z][a-z\d-]+(:\d+)?([/?#]\S*)?|\d+(\.\d+){3}([:/]\S*)?)$/i;

export function pages(live, values) {
  const order = ORDERS.has(values.order) ? values.order : "best";
  const offset = Number(values.offset) || 0;
  const [lists, total, below] = [h("div"), h("div.row.apart"), h("div")];
  const href = (each, at) => jobHref(live.name, "pages", { order: each, offset: at });
  function onShow({ counts, more }, behind) {
    const renew = action("button.slim", t("renew"), list.renew, { "aria-disabled": !behind && "true" });
    update(total, h("p.small.soft", t(`count.${order}`, count(counts[order]))), renew);
    update(
      below,
      pager(offset, LIMIT, more, (at) => href(order, at)),
    );
  }
  const none = () => empty(`noPages.${order}`);
  const list = steadyEntries(live, { order, limit: LIMIT, offset }, { none, onShow });
  update(lists, choices([...ORDERS.keys()].map((each) => [href(each), t(`sort.${each}`), each === order])));
  return h(
    "div.stack",
    searchForm(live.name),
    h("div.row.apart", lists, downloads(live.name, ORDERS.get(order))),
    h("div.stack.tight", total, list.element),
    below,
  );
}

function downloads(job, pages) {
  function link(format) {
    const [name, href] = [t(`export.${format}`), `api/${jobPath(job, "export")}${query({ format, pages })}`];
    return h("a", { href, download: true, "aria-label": t("download.as", name) }, name);
  }
  return h("div.row.downloads", h("span.soft", t("download")), FORMATS.map(link));
}

/** One box for both uses: it searches for words, and explains a URL. */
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
    location.hash = ADDRESS.test(typed) ? pageHref(job, typed) : `#/search${query({ q: typed, job })}`;
  }
  return h("form.inline", { role: "search", onsubmit }, box, h("button", t("find")));
}
