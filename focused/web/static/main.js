// Shows the view that the address names, under the header.

import { events } from "./api.js";
import { h, update } from "./dom.js";
import { language, switchLanguage, t } from "./language.js";
import { restore, snapshot } from "./memory.js";
import { empty } from "./parts.js";
import { create } from "./views/create.js";
import { job } from "./views/job.js";
import { jobs } from "./views/jobs.js";
import { search } from "./views/search.js";
import { signIn } from "./views/sign-in.js";

const [top, offline, main] = ["top", "offline", "main"].map((id) => document.getElementById(id));
const left = new Map(); // how each entry of the browser's history was left
let showing = new AbortController();
let entry = historyEntry();

function historyEntry() {
  if (!history.state) history.replaceState(Math.random(), "");
  return history.state;
}

function place() {
  const [path, query] = location.hash.replace(/^#\/?/, "").split(/\?(.*)/);
  const values = Object.fromEntries(new URLSearchParams(query));
  try {
    return { path: path.split("/").map(decodeURIComponent), values };
  } catch {
    return { path: [path], values };
  }
}

function viewAt([section, name]) {
  if (section === "jobs" && name) return job;
  return (
    new Map([
      ["", jobs],
      ["new", create],
      ["search", search],
    ]).get(section) ?? lost
  );
}

const lost = () => empty("lost", h("a.button", { href: "#/" }, t("jobs")));

function header(section) {
  const link = (href, name, current) => h("a", { href, "aria-current": current && "page" }, t(name));
  function onclick() {
    const before = snapshot(main, "input, textarea, select");
    switchLanguage();
    show();
    restore(main, before, showing.signal);
  }
  return h(
    "div",
    h("button.skip", { onclick: () => main.focus() }, t("skip")),
    h(
      "a.brand",
      { href: "#/" },
      h("img", { src: "static/icon.svg", alt: "", width: 24, height: 24 }),
      "focused",
    ),
    h("nav", link("#/", "jobs", section !== "search"), link("#/search", "search", section === "search")),
    h("button.quiet.slim", { onclick, lang: language === "en" ? "zh-CN" : "en" }, t("otherLanguage")),
  );
}

function show(view) {
  showing.abort();
  showing = new AbortController();
  const { path, values } = place();
  document.documentElement.lang = language;
  offline.textContent = t("offline");
  update(top, header(path[0]));
  const element = (view ?? viewAt(path))({ path, values, signal: showing.signal, reload: () => show() });
  main.replaceChildren(element);
  document.title = [main.querySelector("h1")?.textContent, "focused"].filter(Boolean).join(" · ");
  main.querySelector("[autofocus]")?.focus();
}

function navigate() {
  // Keep the keyboard focus on the tabs when moving between them.
  const onTabs = document.activeElement?.closest(".tabs");
  // A search's fields come from its address, so that they agree with its results.
  left.set(entry, snapshot(main, ":is(input, textarea, select):not([role=search] *, [type=password])"));
  entry = historyEntry();
  show();
  scrollTo(0, 0);
  if (left.has(entry)) restore(main, left.get(entry), showing.signal);
  if (!main.contains(document.activeElement) || document.activeElement === main) {
    ((onTabs && main.querySelector(".tabs [aria-current]")) || main).focus({ preventScroll: true });
  }
}

function shortcut(event) {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, textarea, select"))
    return;
  event.preventDefault();
  const box = main.querySelector("input[name=q]");
  if (box) box.focus();
  else location.hash = "#/search";
}

events.addEventListener("online", () => (offline.hidden = true));
events.addEventListener("offline", () => (offline.hidden = false));
events.addEventListener("locked", () => main.querySelector("#field-token") || show(signIn));
history.scrollRestoration = "manual";
addEventListener("hashchange", navigate);
addEventListener("keydown", shortcut);
show();
