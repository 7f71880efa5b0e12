// Orders that several views give. Each says what it acted on, and can be undone.

import { t } from "./language.js";
import { action, toast } from "./parts.js";

/** `relevant` is null to remove the mark. `after` is called whenever the mark has changed. */
export async function mark(live, { url, title, mark: before }, relevant, after = () => {}) {
  async function give(value) {
    await (value == null ? live.order("unmark", { url }) : live.order("mark", { url, relevant: value }));
    await after();
  }
  await give(relevant);
  toast(t(`marked.${relevant}`, title), () => give(before?.relevant));
}

export async function block(live, kind, typed) {
  const before = live.latest;
  const job = await live.order(kind, { host: typed });
  const host = job.pending.findLast((each) => each.kind === kind)?.host ?? typed;
  const changes = kind === "unblock" || !before?.blocked.includes(host) || before.pending.length > 0;
  const undo = () => live.order(kind === "block" ? "unblock" : "block", { host });
  toast(t(`${kind}.${job.alive ? "done" : "later"}`, host), changes && undo);
}

export function blockButton(live, host) {
  const kind = live.blocking(host).blocked ? "unblock" : "block";
  return action("button.slim.toggle", t(kind), () => block(live, kind, host), {
    "aria-label": `${t(kind)} ${host}`,
  });
}

export async function addSeeds(live, seeds) {
  const job = await live.order("seeds", { seeds });
  const [first, ...more] = seeds.split("\n").filter((line) => line.trim());
  toast(t(job.alive ? "seeds.done" : "seeds.later", more.length ? t("andMore", first, more.length) : first));
}
