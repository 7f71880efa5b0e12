// Loads the page, tries its controls, and reports. The engine takes it one step at a time,
// so that each piece of the page's code runs under a time limit of its own.

const NEXT = new RegExp(task.next, "i");
const PAGER = new RegExp(task.pager, "i");
const UNSAFE = new RegExp(task.unsafe, "i");
const MOST_TIMERS = 50;
const MOST_CONTROLS = 600;
const MOST_TURNS = 200;
const { stringify } = JSON;

const report = { markup: "", effects: [], controls: [], rows: [], missing: [], state: [] };

function noteError(message) {
  const name = /ReferenceError: '?([\w$]+)'? is not defined/.exec(message)?.[1];
  if (name) report.missing.push(name);
}

function* settle(timersLeft) {
  while (queue.length || (timers.length && timersLeft-- > 0)) {
    const next = queue.shift() ?? timers.shift();
    yield typeof next === "function" ? next : () => begin(next);
    yield () => {
      flushWritten();
      document.currentScript = writtenAfter = null;
      if (next.tag && next.src && Object.hasOwn(task.answers, next.src)) fire(next, "load");
    };
  }
}

// Returns the script's code, which only the engine can run in the global scope.
function begin(script) {
  script.isWaiting = false;
  document.currentScript = writtenAfter = script;
  if (!script.src) return { code: script.textContent };
  return { code: answerTo("GET", script.src, script.closest("head") ? "script" : "body-script") ?? "" };
}

function labelOf(node) {
  const shown = node.tag === "input" ? node.value || node.alt : node.textContent;
  const image = shown.trim() ? null : node.querySelector("img");
  const label = shown.trim() || node.title || node.getAttribute("aria-label") || image?.alt || image?.title || "";
  const isNext = !label && /next(?![a-z])/i.test(`${node.className} ${node.id} ${image?.src} ${node.src}`);
  return isNext ? "next" : label.replace(/\s+/g, " ");
}

const listens = (node) => node.onclick || (node.mentions("lick") && node.hasAttribute("onclick")) || node.listeners?.some(({ type, selector }) => type === "click" && !selector);

// Clickable elements that have no URL in their markup.
function controls() {
  const all = descendants(document.body);
  const delegated = [document, document.body, ...all].flatMap((node) => node.listeners ?? []).filter(({ type, selector }) => type === "click" && selector);
  const found = all.filter((node) => {
    if (node.tag === "a") return !isAddress(node.getAttribute("href"));
    if (node.tag === "input" || node.tag === "button") return PAGER.test(labelOf(node)) && !/^(text|hidden|radio|checkbox|)$/i.test(node.tag === "input" ? node.type : "button");
    const isLive = listens(node) || delegated.some(({ selector }) => node.matches(selector)) || (node.mentions("data-") && ancestors(node).some(listens));
    return isLive && !descendants(node).some((inner) => inner.tag === "a");
  });
  const enabled = found.filter((node) => !node.hasAttribute("disabled") && !node.disabled);
  return enabled.map((node) => ({ node, label: labelOf(node) })).filter(({ label }) => label && label.length <= 300 && !UNSAFE.test(label));
}

function* tried(work) {
  effects = [];
  timers.length = 0;
  yield work;
  yield* settle(2);
  return effects;
}

const isFollowing = (label, number) => NEXT.test(label) || label.replace(/\D/g, "") === String(number + 1);
const placeOf = (node) => [node, ...ancestors(node).slice(0, 4)].map((each) => `${each.id} ${each.className}`).join(" ");

// Click entries first and the next page second, since other controls may change what they do.
function* tryControls(found) {
  const rank = ({ label }) => (!PAGER.test(label) ? (label.length >= task.shortestTitle ? 0 : 4) : NEXT.test(label) ? 1 : isFollowing(label, task.number) ? 2 : 3);
  let isTurned = false;
  for (const control of found.toSorted((one, other) => rank(one) - rank(other))) {
    const { node, label, number } = control;
    const isNext = rank(control) === 1 || rank(control) === 2;
    const caused = yield* tried(() => click(node));
    report.controls.push({ number, label, tag: node.tag, place: placeOf(node), effects: caused });
    if (isNext && !isTurned && caused.every(([, href]) => Object.hasOwn(task.answers, href))) isTurned = yield* turnPages(found);
  }
  for (const menu of select(document, "select").filter((node) => node.hasAttribute("onchange") || node.listeners)) {
    const option = menu.options[menu.selectedIndex + 1];
    if (!option || !PAGER.test(labelOf(option))) continue;
    const caused = yield* tried(() => (menu.selectedIndex++, fire(menu, "change", true)));
    report.controls.push({ number: -1, label: labelOf(option), tag: "option", place: placeOf(menu), effects: caused });
  }
}

// Some pagers ask for nothing, and draw other rows of the data that the page holds.
const shownAddresses = new Set();
function* turnPages(known) {
  const shownLabels = new Set(known.map(({ label }) => label));
  for (let number = task.number + 1; number <= MOST_TURNS; number++) {
    const before = report.rows.length;
    const note = (node, href) => report.rows.push([href, labelOf(node), (node.closest("li, tr, dd") ?? node).textContent.slice(0, 400)]);
    for (const node of select(document, "a[href]")) {
      const href = node.getAttribute("href");
      if (isAddress(href) && !shownAddresses.has(href)) shownAddresses.add(href), note(node, href);
    }
    if (number === task.number + 1 && report.rows.length === before && known.every(({ node }) => document.contains(node))) return false;
    const now = controls();
    for (const { node, label } of now.filter(({ label }) => label.length >= task.shortestTitle && !PAGER.test(label) && !shownLabels.has(label))) {
      shownLabels.add(label);
      for (const [kind, href] of yield* tried(() => click(node))) if (kind === "go") note(node, href);
    }
    const next = now.find(({ label }) => PAGER.test(label) && isFollowing(label, number));
    if (!next || report.rows.length === before) break;
    yield* tried(() => click(next.node));
  }
  return report.rows.length > 0;
}

// The values that the page has left in its global variables, as JSON.
function* readState(builtIn) {
  for (const name of new Set([...Object.keys(window).filter((name) => !builtIn.has(name)), ...task.declared]))
    yield () => {
      const value = name in window ? window[name] : (0, eval)(`typeof ${name} === "undefined" ? null : ${name}`);
      if (!value || value === window || typeof value === "function" || value instanceof $) return;
      const text = stringify({ [name]: value }, (_, each) => (each instanceof Node || each === window ? undefined : each));
      if ((charactersLeft -= text.length) > 0) report.state.push(text);
    };
}

function* visit() {
  const builtIn = new Set([...Object.keys(window), "event", "listeners"]);
  for (const name of task.inert) named[name] = inert;
  document.append(parse(task.markup));
  yield* settle(0);
  document.readyState = "complete";
  const announce = (target, type) => queue.push(() => fire(target, type));
  announce(document, "readystatechange"), announce(document, "DOMContentLoaded"), announce(window, "DOMContentLoaded");
  yield* settle(0);
  announce(window, "load"), announce(document.body, "load");
  yield* settle(MOST_TIMERS);
  report.effects = effects;
  const found = controls().slice(0, MOST_CONTROLS);
  found.forEach((control, number) => ((control.number = number), (control.node.mark = ` data-control-${number}`)));
  report.markup = serialise(document.childNodes).join("");
  for (const { node } of found) node.mark = "";
  for (const node of select(document, "a[href]")) shownAddresses.add(node.getAttribute("href"));
  if (task.wantsState) yield* readState(builtIn);
  yield* tryControls(found);
}

const steps = visit();
let pending = null;

// `advance` runs only this file's code, and `run` only the page's: an interrupted generator cannot go on.
return (order, message) => {
  if (order === "advance") return !!(pending = steps.next().value);
  if (order === "run") return pending()?.code ?? "";
  if (order === "error") return noteError(message);
  return stringify(report);
};
