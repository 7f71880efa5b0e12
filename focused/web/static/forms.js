// Labelled fields, and forms that show a refusal beside the field that caused it.

import { h } from "./dom.js";
import { sentence } from "./language.js";

export function field(name, label, control, hint) {
  const id = `field-${name}`;
  Object.assign(control, { id, name });
  control.setAttribute("aria-describedby", `${id}-error ${id}-hint`);
  return h(
    "div.stack.tight",
    h("label", { for: id }, label),
    control,
    h("p.error.small", { id: `${id}-error`, role: "alert" }),
    hint && h("p.small.soft", { id: `${id}-hint` }, hint),
  );
}

export const lines = (rows, attributes = {}, text = "") =>
  h("textarea", { rows, spellcheck: "false", autocapitalize: "off", ...attributes }, text);

export function select(options, chosen) {
  return h(
    "select",
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );
}

export const valuesOf = (element) =>
  Object.fromEntries([...new FormData(element)].map(([name, value]) => [name, value.trim()]));

/**
 * A form that gives its values to `work`. The button reads `busyLabel` meanwhile.
 * Each of `others` is the label and the work of a further button.
 */
export function form(children, label, work, busyLabel = label, others = []) {
  const works = new Map([
    [h("button.primary", label), work],
    ...others.map(([text, each]) => [h("button", text), each]),
  ]);
  const buttons = [...works.keys()];
  const general = h("p.error", { role: "alert" });
  const element = h("form.stack", { onsubmit }, children, general, h("div.row", buttons));

  async function onsubmit(event) {
    event.preventDefault();
    if (buttons.some((each) => each.ariaDisabled === "true")) return;
    const button = event.submitter ?? buttons[0];
    const text = button.textContent;
    clearErrors(element);
    Object.assign(button, { ariaDisabled: "true", textContent: busyLabel });
    await works
      .get(button)(valuesOf(element), element)
      .catch((error) => showError(element, error, general));
    Object.assign(button, { ariaDisabled: null, textContent: text });
  }
  // The browser cannot show a validation message on a field in a collapsed section.
  element.addEventListener("invalid", ({ target }) => unfold(target), true);
  return element;
}

const unfold = (control) => control.closest("details")?.setAttribute("open", "");

function clearErrors(element) {
  for (const message of element.querySelectorAll(".error")) message.textContent = "";
  for (const control of element.elements) control.ariaInvalid = null;
}

function showError(element, error, general) {
  const control = error.field && element.elements.namedItem(error.field);
  (control ? document.getElementById(`${control.id}-error`) : general).textContent = sentence(error.message);
  if (!control) return;
  unfold(control);
  control.ariaInvalid = "true";
  control.focus();
}
