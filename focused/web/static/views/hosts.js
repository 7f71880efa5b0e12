// A job's hosts, and what each is waiting for.

import { h } from "../dom.js";
import { count, percent, size } from "../format.js";
import { said, t } from "../language.js";
import { action, badge, empty, jobHref, pager, table } from "../parts.js";

const LIMIT = 50;
const SECONDS = 2;

export function hosts(live, values) {
  const list = h("div.stack");
  let offset = Number(values.offset) || 0;
  function oninput() {
    offset = 0;
    refresh();
  }
  const box = h("input", {
    type: "search",
    value: values.q,
    placeholder: t("hosts.filter"),
    "aria-label": t("hosts.filter"),
    oninput,
  });
  const refresh = live.follow(list, "hosts", () => ({ q: box.value, limit: LIMIT, offset }), render, SECONDS);

  function render(data) {
    if (!data.hosts.length) return empty(box.value ? "noSuchHost" : "noHosts");
    const queued = (host) => count(host.queued) + (host.queued < data.most_counted ? "" : "+");
    const columns = [
      [
        t("host"),
        (host) => [h("h3", host.host), h("div.small.soft", doing(host, live.latest?.state === "running"))],
      ],
      [t("fetched"), (host) => count(host.fetched), true],
      [t("kept"), (host) => count(host.kept), true],
      [t("harvest"), (host) => (host.fetched ? percent(host.kept / host.fetched) : "–"), true],
      [t("queued"), queued, true],
      [t("downloaded"), (host) => size(host.bytes), true],
      [h("span.unseen", t("order.block")), blockButton, true],
    ];
    return [
      table(data.hosts, (host) => host.host, columns),
      pager(offset, LIMIT, offset + LIMIT < data.total, (at) =>
        jobHref(live.name, "hosts", { q: box.value, offset: at }),
      ),
    ];
  }

  function blockButton({ host, blocked }) {
    const kind = blocked ? "unblock" : "block";
    return action("button.slim", t(kind), () => live.order(kind, { host }), {
      "aria-label": `${t(kind)} ${host}`,
    });
  }
  return h("div.stack", box, list);
}

function doing({ blocked, in_flight, wait, trouble, queued }, running) {
  if (blocked) return badge(t("host.blocked"), "bad");
  if (in_flight) return t("host.fetching", in_flight);
  if (wait) return t("host.waits", count(wait.seconds), said(wait.reason));
  if (trouble) return t("host.aside", said(trouble));
  if (!queued) return t("host.done");
  return t(running ? "host.ready" : "host.resting");
}
