// Asks for the token of a console that has one.

import { post } from "../api.js";
import { h } from "../dom.js";
import { field, form } from "../forms.js";
import { t } from "../language.js";

export function signIn({ reload }) {
  const box = h("input", {
    type: "password",
    required: true,
    autofocus: true,
    autocomplete: "current-password",
  });
  const work = (values) => post("session", values).then(reload);
  return h(
    "div.narrow.stack",
    h("h1", t("signIn")),
    h("div.card", form(field("token", t("token"), box, t("token.hint")), t("signIn"), work)),
  );
}
