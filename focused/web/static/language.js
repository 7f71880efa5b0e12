// Chooses the language, and gives the console's words in it.

import { PHRASES } from "./phrases.js";
import { STRINGS } from "./strings.js";

const CHOICE = "focused-language";

export let language = localStorage.getItem(CHOICE) ?? (navigator.language.startsWith("zh") ? "zh-CN" : "en");

export function switchLanguage() {
  language = language === "en" ? "zh-CN" : "en";
  localStorage.setItem(CHOICE, language);
}

/** A string by its name, with {0}, {1} and so on filled in. A name without one shows its last part. */
export function t(name, ...values) {
  const text = STRINGS[name]?.[language === "en" ? 0 : 1] ?? name.slice(name.indexOf(".") + 1);
  return text.replace(/\{(\d)\}/g, (_, index) => values[index]);
}

/** What the crawler said, which is in English. A phrase with no translation is shown as it came. */
export function said(text) {
  if (language === "en" || !text) return text ?? "";
  for (const [pattern, chinese] of PHRASES) {
    const match = text.match(pattern);
    if (match) return chinese.replace(/\$(\d)/g, (_, index) => said(match[index]));
  }
  return text;
}

export const sentence = (text) =>
  said(text).replace(/^[a-z]+\b(?![.:/]\S)/, (word) => word[0].toUpperCase() + word.slice(1));
