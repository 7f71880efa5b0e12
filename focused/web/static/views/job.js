// The frame of a job's views: its state, its controls, the orders that wait, and the tabs.

import { h, update } from "../dom.js";
import { count, moment } from "../format.js";
import { sentence, t } from "../language.js";
import { LiveJob } from "../live.js";
import { action, failure, jobHref, stateBadge, stateOf, toast } from "../parts.js";
import { change, changes } from "./changes.js";
import { frontier } from "./frontier.js";
import { hosts } from "./hosts.js";
import { overview } from "./overview.js";
import { page } from "./page.js";
import { pages } from "./pages.js";
import { review } from "./review.js";
import { steer } from "./steer.js";

const TABS = new Map(Object.entries({ overview, pages, review, changes, hosts, frontier, steer }));
// The detail views, and the tab that each belongs to.
const DETAILS = new Map(Object.entries({ page: [page, pages], change: [change, changes] }));

export function job({ path: [, name, tab], values, signal }) {
  const [view, under = view] = DETAILS.get(tab) ?? [TABS.get(tab) ?? overview];
  const line = h("p.small.soft.activity"); // of a fixed height, so that nothing below it moves
  const [badge, buttons, notices] = [h("span", { role: "status" }), h("div.row"), h("div.stack.tight")];
  const live = new LiveJob(name, signal, (error) => {
    body.hidden = error.status === 404 || !live.latest;
    update(notices, failure(error));
  });
  const body = h("div", view(live, values));
  live.watch((now, before) => {
    body.hidden = false;
    update(badge, stateBadge(live.starting ? "starting" : stateOf(now)));
    update(buttons, controls(live, now));
    update(line, waiting(now, before) ?? activity(now));
    line.title = line.textContent;
    update(notices, !live.starting && ending(now));
  });
  const heading = h("div.row.apart", h("div.row", h("h1", name), badge), buttons);
  return h("div.stack", h("div.stack.tight", heading, line), notices, tabs(name, under), body);
}

function tabs(name, current) {
  const link = ([tab, view]) =>
    h(
      "a",
      { href: jobHref(name, view === overview ? "" : tab), "aria-current": view === current && "page" },
      t(`tab.${tab}`),
    );
  return h("nav.tabs", { "aria-label": t("job") }, [...TABS].map(link));
}

// Pause and Resume have separate places, so a double click cannot undo itself.
// The last button keeps the focus when the state changes.
function controls(live, { state, alive, stopping, pending }) {
  const last = { "data-key": "last" };
  if (live.starting || state === "starting")
    return h("button", { ...last, "aria-disabled": "true" }, t("starting"));
  if (state === "finished" && !pending.length)
    return action("button", t("recrawl"), () => live.start("new"), { ...last, title: t("recrawl.hint") });
  if (!alive) return action("button.primary", t("startAgain"), () => live.start(), last);
  function button(kind, { idle, undo, key = kind } = {}) {
    async function work() {
      await live.order(kind);
      toast(t(`${kind}.asked`, live.name), undo && (() => live.order(undo)));
    }
    const disabled = idle || stopping || pending.some((each) => each.kind === kind);
    return action("button", t(`order.${kind}`), work, {
      "data-key": key,
      "aria-disabled": disabled && "true",
    });
  }
  return [
    button("pause", { idle: state === "paused", undo: "resume" }),
    button("resume", { idle: state !== "paused", undo: "pause" }),
    button("checkpoint"),
    button("stop", { key: "last" }),
  ];
}

function activity(job) {
  const { state, alive, idle, reason, updated, turned_away: hosts } = job;
  if (state === "running" && !job.stopping) {
    if (idle || !hosts.length) return idle ? sentence(idle) : t("activity.running");
    return t("turnedAway", hosts.join(t("comma")));
  }
  if (alive) return t(`activity.${stateOf(job)}`);
  if (state === "stopped" && reason?.startsWith("restored")) return sentence(reason);
  if (state === "stopped" && reason && reason !== "shutdown") return t("stopped.text", t(`reason.${reason}`));
  return state !== "killed" && updated && t("ended", moment(updated));
}

function ending({ state, reason }) {
  if (state === "failed") return h("p.notice.bad", sentence(reason));
  return state === "killed" && h("p.notice.warn", t("killed.text"));
}

function waiting({ pending, alive }, before) {
  // A running job carries out orders quickly, so only those that stay pending are shown.
  const stays = !alive || JSON.stringify(pending[0]) === JSON.stringify(before?.pending[0]);
  if (!pending.length || !stays) return null;
  const counts = new Map();
  for (const { kind, host } of pending) {
    const name = [t(`order.${kind}`), host].filter(Boolean).join(" ");
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const names = [...counts].map(([name, times]) => name + (times > 1 ? ` × ${count(times)}` : ""));
  return h("span.waiting", t(alive ? "pending.alive" : "pending.resting", names.join(t("comma"))));
}
