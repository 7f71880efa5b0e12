// Forms that change a job while it runs.

import { h, update } from "../dom.js";
import { field, form, lines } from "../forms.js";
import { t } from "../language.js";
import { action, toast } from "../parts.js";

export function steer(live) {
  const words = lines(7, { required: true });
  const threshold = h("input", { type: "number", min: 0, max: 1, step: "any", required: true });
  const host = h("input", { required: true, placeholder: "news.example.edu.cn", autocapitalize: "off" });
  const blocked = h("ul.stack.tight");

  function orderForm(kind, control, ...more) {
    async function work(values, element) {
      await live.order(kind, values);
      element.reset();
      toast(t(live.latest?.alive ? "sent.alive" : "sent.resting"));
    }
    return h("section.card.stack", form(control, t(`order.${kind}`), work), more);
  }

  const unblock = (name) =>
    h(
      "li.row.apart",
      { "data-key": name },
      name,
      action("button.slim", t("unblock"), () => live.order("unblock", { host: name })),
    );

  // A default value gives way to whatever is being typed. An order that waits is shown as the value to come.
  live.watch((job) => {
    const coming = (kind) => job.pending.findLast((each) => each.kind === kind)?.[kind] ?? job[kind];
    setDefault(
      words,
      Object.entries(coming("words"))
        .map(([word, weight]) => `${word}: ${Number(weight.toPrecision(4))}`)
        .join("\n"),
    );
    setDefault(threshold, String(coming("threshold") ?? ""));
    blocked.hidden = !job.blocked.length;
    update(blocked, h("li.small.soft", t("blocked")), job.blocked.map(unblock));
  });

  return h(
    "div.halves",
    h(
      "div.stack",
      orderForm("words", field("words", t("words"), words, t("words.hint") + t("words.change"))),
      orderForm(
        "threshold",
        field("threshold", t("threshold"), threshold, t("threshold.hint") + t("threshold.change")),
      ),
    ),
    h(
      "div.stack",
      orderForm(
        "seeds",
        field(
          "seeds",
          t("moreSeeds"),
          lines(4, { required: true, placeholder: "https://zs.example.edu.cn/" }),
          t("moreSeeds.hint"),
        ),
      ),
      orderForm("block", field("host", t("host"), host, t("host.hint")), blocked),
    ),
  );
}

function setDefault(control, value) {
  if (control.defaultValue !== value) control.defaultValue = value;
}
