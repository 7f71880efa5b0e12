// The frame of a job's views: its state, its controls, the orders that wait, and the tabs.

import { h, update } from "../dom.js";
import { count } from "../format.js";
import { sentence, t } from "../language.js";
import { LiveJob } from "../live.js";
import { action, failure, jobHref, stateBadge, toast } from "../parts.js";
import { frontier } from "./frontier.js";
import { hosts } from "./hosts.js";
import { overview } from "./overview.js";
import { page } from "./page.js";
import { pages } from "./pages.js";
import { review } from "./review.js";
import { steer } from "./steer.js";

const TABS = new Map(Object.entries({ overview, pages, review, hosts, frontier, steer }));

export function job({ path: [, name, tab], values, signal }) {
  const view = tab === "page" ? page : (TABS.get(tab) ?? overview);
  const [badge, buttons, notices] = [h("span", { role: "status" }), h("div.row"), h("div.stack.tight")];
  const live = new LiveJob(name, signal, (error) => {
    body.hidden = error.status === 404 || !live.latest;
    update(notices, failure(error));
  });
  const body = h("div", view(live, values));
  live.watch((now, before) => {
    body.hidden = false;
    update(badge, stateBadge(live.starting ? "starting" : now.state));
    update(buttons, !live.starting && controls(live, now));
    update(notices, !live.starting && ending(now), waiting(now, before));
  });
  const heading = h("div.row.apart", h("div.row", h("h1", name), badge), buttons);
  return h("div.stack", heading, notices, tabs(name, view === page ? pages : view), body);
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

function controls(live, { state, alive, pending }) {
  if (state === "starting") return null;
  if (state === "finished" && !pending.length)
    return action("button", t("recrawl"), () => live.start("new"), { title: t("recrawl.hint") });
  if (!alive) return action("button.primary", t("startAgain"), () => live.start());
  const button = (kind, after) =>
    action("button", t(`order.${kind}`), () => live.order(kind).then(after), {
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
  if (state === "stopped" && reason?.startsWith("restored")) return h("p.notice", sentence(reason));
  if (state === "killed") return h("p.notice.warn", t("killed.text"));
  return (
    state === "stopped" &&
    reason &&
    reason !== "shutdown" &&
    h("p.notice", t("stopped.text", t(`reason.${reason}`)))
  );
}

function waiting({ pending, alive }, before) {
  // A running job takes an order within moments, so only one that stays is worth a line that moves the page.
  const stays = !alive || JSON.stringify(pending[0]) === JSON.stringify(before?.pending[0]);
  if (!pending.length || !stays) return null;
  const counts = new Map();
  for (const { kind } of pending) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  const names = [...counts].map(
    ([kind, times]) => t(`order.${kind}`) + (times > 1 ? ` × ${count(times)}` : ""),
  );
  return h("p.notice.warn", t(alive ? "pending.alive" : "pending.resting", names.join(t("comma"))));
}
