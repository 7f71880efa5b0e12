// A job's hosts, and what each is waiting for.

import { h } from "../dom.js";
import { count, percent, size } from "../format.js";
import { said, t } from "../language.js";
import { blockButton } from "../orders.js";
import { badge, empty, jobHref, pager, table } from "../parts.js";

const LIMIT = 50;
const SECONDS = 2;

export function hosts(live, values) {
  const list = h("div.stack.hosts");
  let offset = Number(values.offset) || 0;
  let shown = new Map(); // A row keeps its place, though the hosts overtake each other.
  let filter = values.q ?? "";
  function oninput() {
    offset = 0;
    refresh();
  }
  const box = h("input", {
    type: "search",
    name: "filter",
    value: values.q,
    placeholder: t("hosts.filter"),
    "aria-label": t("hosts.filter"),
    oninput,
  });
  // Also read the neighbouring pages of the list, since shown rows may have moved there.
  const start = () => Math.max(0, offset - LIMIT);
  const query = () => ({ q: box.value, limit: 3 * LIMIT, offset: start() });
  const refresh = live.follow(list, "hosts", query, render, SECONDS);

  function render(data) {
    if (filter !== box.value) [filter, shown] = [box.value, new Map()];
    data.hosts.forEach((host, index) => {
      const fits = start() + index >= offset && shown.size < LIMIT;
      if (fits || shown.has(host.host)) shown.set(host.host, host);
    });
    if (!shown.size) return empty(box.value ? "noSuchHost" : "noHosts");
    const queued = (host) => count(host.queued) + (host.queued < data.most_counted ? "" : "+");
    const columns = [
      [t("host"), (host) => [h("h3", host.host), h("div.small.soft.two-lines", doing(live, host))]],
      [t("fetched"), (host) => count(host.fetched), true],
      [t("kept"), (host) => count(host.kept), true],
      [t("harvest"), (host) => (host.fetched ? percent(host.kept / host.fetched) : "–"), true],
      [t("queued"), queued, true],
      [t("downloaded"), (host) => size(host.bytes), true],
      [h("span.unseen", t("order.block")), ({ host }) => blockButton(live, host), true],
    ];
    return [
      table([...shown.values()], (host) => host.host, columns),
      pager(offset, LIMIT, offset + LIMIT < data.total, (at) =>
        jobHref(live.name, "hosts", { q: box.value, offset: at }),
      ),
    ];
  }
  return h("div.stack", box, list);
}

function doing(live, { host, in_flight, wait, trouble, turned_away, queued }) {
  const { blocked, waits } = live.blocking(host);
  if (waits && !live.latest.alive) return badge(t(blocked ? "host.toBlock" : "host.toUnblock"), "warn");
  if (blocked) return badge(t("host.blocked"), "bad");
  if (turned_away)
    return [badge(t("host.turnsAway"), "warn"), wait && ` ${t("host.again", count(wait.seconds))}`];
  if (in_flight) return t("host.fetching", in_flight);
  if (wait) return t("host.waits", count(wait.seconds), said(wait.reason));
  if (trouble) return t("host.aside", said(trouble));
  if (!queued) return t("host.done");
  return t(live.latest?.state === "running" ? "host.ready" : "host.resting");
}
