// The frame of a job's views: its state, its controls, the orders that wait, and the tabs.

import { get, jobPath, poll, post } from "../api.js";
import { h, update } from "../dom.js";
import { count } from "../format.js";
import { sentence, t } from "../language.js";
import { action, failure, jobHref, stateBadge, toast } from "../parts.js";
import { frontier } from "./frontier.js";
import { hosts } from "./hosts.js";
import { overview } from "./overview.js";
import { page } from "./page.js";
import { pages } from "./pages.js";
import { review } from "./review.js";
import { steer } from "./steer.js";

const TABS = new Map(Object.entries({ overview, pages, review, hosts, frontier, steer }));
const LIVE_SECONDS = 1;
const LIST_SECONDS = 3;
const RESTING_SECONDS = 10;

let lastShown; // so that the frame does not blink between a job's tabs

export function job({ path: [, name, tab], values, signal }) {
  const view = tab === "page" ? page : (TABS.get(tab) ?? overview);
  const [badge, buttons, notices] = [h("span", { role: "status" }), h("div.row"), h("div.stack.tight")];
  const body = h("div");
  const [watchers, refreshers] = [[], []];
  let latest;
  let starting = false;

  function show(data) {
    const changed = latest && (data.state !== latest.state || data.pending.length !== latest.pending.length);
    // A running job takes an order within moments, so only one that stays is worth a line that moves the page.
    const stays = !data.alive || JSON.stringify(data.pending[0]) === JSON.stringify(latest?.pending[0]);
    latest = lastShown = data;
    body.hidden = false;
    update(badge, stateBadge(starting ? "starting" : data.state));
    update(buttons, !starting && controls(data, order, start));
    update(notices, !starting && ending(data), stays && waiting(data));
    for (const watcher of watchers) watcher(data);
    if (changed) for (const refresher of refreshers) refresher();
  }

  function fail(error) {
    body.hidden = error.status === 404 || !latest;
    update(notices, failure(error));
  }

  async function order(kind, fields = {}) {
    await post(jobPath(name, "orders"), { kind, ...fields });
    await Promise.all([refresh, ...refreshers].map((each) => each()));
  }

  async function start(recrawl) {
    starting = true;
    show(latest);
    await post(jobPath(name, "start"), { recrawl }).finally(() => ((starting = false), refresh()));
  }

  /** Keep `element` showing what `render` makes of one of the job's routes. */
  function follow(element, route, query, render, seconds = LIST_SECONDS) {
    const load = () => get(jobPath(name, route), typeof query === "function" ? query() : query);
    const pace = () => (latest && !latest.alive ? RESTING_SECONDS : seconds);
    const refresher = poll(signal, pace, load, (data) => update(element, render(data)), (error) => update(element, failure(error)));
    refreshers.push(refresher);
    return refresher;
  }

  const pace = () => (latest?.alive ? LIVE_SECONDS : LIST_SECONDS);
  const refresh = poll(signal, pace, () => get(jobPath(name)), show, fail);
  const watch = (watcher) => watchers.push(watcher);
  body.append(view({ name, values, signal, order, follow, watch, alive: () => latest?.alive, state: () => latest?.state }));
  if (lastShown?.name === name) show(lastShown);
  return h(
    "div.stack",
    h("div.row.apart", h("div.row", h("h1", name), badge), buttons),
    notices,
    tabs(name, view === page ? pages : view),
    body,
  );
}

function tabs(name, current) {
  const link = ([tab, view]) =>
    h("a", { href: jobHref(name, view === overview ? "" : tab), "aria-current": view === current && "page" }, t(`tab.${tab}`));
  return h("nav.tabs", { "aria-label": t("job") }, [...TABS].map(link));
}

function controls({ state, alive, pending }, order, start) {
  if (state === "starting") return null;
  if (state === "finished" && !pending.length) return action("button", t("recrawl"), () => start("new"), { title: t("recrawl.hint") });
  if (!alive) return action("button.primary", t("startAgain"), () => start());
  const button = (kind, after) =>
    action("button", t(`order.${kind}`), () => order(kind).then(after), {
      "aria-disabled": pending.some((each) => each.kind === kind) && "true",
    });
  return [
    button(state === "paused" ? "resume" : "pause"),
    button("checkpoint", () => toast(t("checkpoint.asked"))),
    button("stop", () => toast(t("stop.asked"))),
  ];
}

function ending({ state, reason }) {
  if (state === "failed") return h("p.notice.bad", sentence(reason));
  if (state === "killed") return h("p.notice.warn", t("killed.text"));
  return state === "stopped" && reason && reason !== "shutdown" && h("p.notice", t("stopped.text", t(`reason.${reason}`)));
}

function waiting({ pending, alive }) {
  if (!pending.length) return null;
  const counts = new Map();
  for (const { kind } of pending) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  const names = [...counts].map(([kind, times]) => t(`order.${kind}`) + (times > 1 ? ` × ${count(times)}` : ""));
  return h("p.notice.warn", t(alive ? "pending.alive" : "pending.resting", names.join(t("comma"))));
}
