// The form that starts a crawl.

import { get, post } from "../api.js";
import { h } from "../dom.js";
import { field, form, lines, select } from "../forms.js";
import { t } from "../language.js";
import { failure, jobHref } from "../parts.js";

export function create({ signal }) {
  const box = h("div.card");
  async function work(values) {
    const { name } = await post("jobs", values);
    if (!signal.aborted) location.hash = jobHref(name);
  }
  function show(data) {
    box.append(form(fields(data.form), t("startCrawl"), work, t("starting")));
    box.querySelector("textarea").focus();
  }
  get("jobs").then(show, (error) => box.append(failure(error)));
  return h("div.narrow.stack", h("h1", t("newCrawl")), box);
}

function fields({ strategies, fixed }) {
  function limit(name, attributes) {
    const disabled = fixed.includes(name);
    const box = h("input", disabled ? { disabled } : attributes);
    return field(name, t(name), box, t(disabled ? "fixed" : `${name}.hint`));
  }
  const whole = { type: "number", min: 0, placeholder: t("noLimit") };
  const limits = h(
    "div.halves",
    limit("page_limit", whole),
    limit("depth", whole),
    limit("threshold", { type: "number", min: 0, max: 1, step: "any" }),
    limit("domains", { placeholder: "edu.cn", autocapitalize: "off" }),
    !fixed.includes("stop_when_dry") &&
      field("stop_when_dry", t("stop_when_dry"), select(["true", "false"].map((it) => [it, t(`dry.${it}`)]))),
    field("strategy", t("strategy"), select(strategies.map((name) => [name, t(`strategy.${name}`)]))),
  );
  return [
    field(
      "seeds",
      t("seeds"),
      lines(4, { required: true, placeholder: "https://www.example.edu.cn/" }),
      t("seeds.hint"),
    ),
    field(
      "words",
      t("words"),
      lines(3, { placeholder: "招生:3, 录取:2, 培训广告:-2" }),
      `${t("words.hint")}${t("words.none")}`,
    ),
    field("name", t("name"), h("input", { maxlength: 60, autocomplete: "off" }), t("name.hint")),
    h("details", h("summary", t("limits")), limits),
  ];
}
