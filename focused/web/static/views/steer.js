// Forms that change a job, and try a change first.

import { jobPath, post } from "../api.js";
import { h, update } from "../dom.js";
import { field, form, lines } from "../forms.js";
import { t } from "../language.js";
import { addSeeds, block, blockButton } from "../orders.js";
import { badge, toast } from "../parts.js";
import { trial } from "./trial.js";

/** If an order is pending, its value is shown instead of the current one. */
const coming = (job, kind) => job.pending.findLast((each) => each.kind === kind)?.[kind] ?? job[kind];

export function steer(live) {
  const seeds = lines(4, { required: true, placeholder: "https://zs.example.edu.cn/" });
  const host = h("input", { required: true, placeholder: "news.example.edu.cn", autocapitalize: "off" });
  const blocked = h("ul.stack.tight");
  const listed = new Set(); // An unblocked host keeps its row, so that no other takes its place.

  function orderForm(kind, control, give, ...more) {
    const work = (values, element) => give(values).then(() => element.reset());
    return h("section.card.stack", form(control, t(`order.${kind}`), work), more);
  }

  function row(name) {
    const { blocked: is, waits } = live.blocking(name);
    const later = waits && !live.latest.alive && badge(t(is ? "host.toBlock" : "host.toUnblock"), "warn");
    return h(
      "li.row.apart",
      { "data-key": name },
      h("div.excerpt", h("div", name), h("div.one-line", later)),
      blockButton(live, name),
    );
  }

  live.watch((job) => {
    for (const name of [...job.blocked, ...job.pending.map((each) => each.host)]) if (name) listed.add(name);
    blocked.hidden = !listed.size;
    update(blocked, h("li.small.soft", t("blocked")), [...listed].map(row));
  });

  return h(
    "div.halves",
    topic(live),
    h(
      "div.stack",
      orderForm("seeds", field("seeds", t("moreSeeds"), seeds, t("moreSeeds.hint")), (it) =>
        addSeeds(live, it.seeds),
      ),
      orderForm(
        "block",
        field("host", t("host"), host, t("host.hint")),
        (it) => block(live, "block", it.host),
        blocked,
      ),
    ),
  );
}

function topic(live) {
  const words = lines(7);
  const threshold = h("input", { type: "number", min: 0, max: 1, step: "any", required: true });
  const result = h("div", { role: "status" });
  const edited = () => [words, threshold].filter((control) => control.value !== control.defaultValue);
  const change = () => Object.fromEntries(edited().map(({ name, value }) => [name, value]));

  // Setting only the default value leaves what the user is typing alone.
  live.watch((job) => {
    const weighted = Object.entries(coming(job, "words"));
    setDefault(
      words,
      weighted.map(([word, weight]) => `${word}: ${Number(weight.toPrecision(4))}`).join("\n"),
    );
    setDefault(threshold, String(coming(job, "threshold") ?? ""));
  });

  async function give(values) {
    for (const [kind, value] of Object.entries(values)) await live.order(kind, { [kind]: value });
    update(result);
  }

  async function apply(_, element) {
    const values = change();
    const kinds = Object.keys(values);
    if (!kinds.length) return toast(t("unchanged"));
    const before = Object.fromEntries(kinds.map((kind) => [kind, coming(live.latest, kind)]));
    await give(values);
    element.reset();
    const { alive, kept } = live.latest;
    const hadWords = !before.words || Object.keys(before.words).length > 0; // No order takes all words away.
    const done = t(`changed.${kinds.join(".")}`, live.name, values.threshold);
    toast(alive ? done : `${done} ${t("nowKept", kept)}`, hadWords && (() => give(before)));
  }

  async function attempt() {
    const body = { threshold: threshold.value, ...change(), dry_run: true };
    update(result, trial(live, await post(jobPath(live.name, "rescore"), body), tryThreshold));
  }

  function tryThreshold(value) {
    threshold.value = value;
    return attempt();
  }

  words.oninput = threshold.oninput = () => update(result);
  const fields = [
    field("words", t("words"), words, t("words.hint") + t("words.change")),
    field("threshold", t("threshold"), threshold, t("threshold.hint") + t("threshold.change")),
  ];
  return h(
    "div.stack",
    h("section.card", form(fields, t("apply"), apply, t("working"), [[t("try"), attempt]])),
    result,
  );
}

function setDefault(control, value) {
  if (control.defaultValue !== value) control.defaultValue = value;
}
