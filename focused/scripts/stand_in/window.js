// The window and its document. Requests and navigations are only recorded, never made.

const window = globalThis;
const document = new Element("#document");
const NOW = task.now; // Time and chance stand still, so that a second run asks for the same addresses.
const LONGEST_TIMER = 5000;

let effects = []; // [kind, address, ...]: go, get, post, script, file or postback
const queue = []; // what is to run next: functions, and script elements
const timers = [];
let written = [];
let charactersLeft = task.mostCharacters;

function nothing() {}

// Stands for a library that was not loaded: it has every property, and takes every call.
const inert = new Proxy(function () {}, {
  get: (_, key) => (key === Symbol.toPrimitive ? () => "" : key === "then" || typeof key === "symbol" ? undefined : key === "length" ? 0 : inert),
  set: () => true,
  apply: (_, __, values) => (noteFiles(values), inert),
  construct: (_, values) => (noteFiles(values), inert),
});

// A player is a library, and is told which file to show.
function noteFiles(values) {
  for (const value of values.flatMap((each) => (each?.constructor === Object ? Object.values(each) : [each])))
    if (typeof value === "string" && /^\S+\.pdf(?:[?#&]|$)/i.test(value)) effects.push(["file", value]);
}

function absolute(href, base = task.base) {
  href = String(href).trim();
  if (/^[a-z][\w+.-]*:/i.test(href)) return href;
  const [, scheme, host, path, query] = /^([^:]*:)(\/\/[^\/?#]*)([^?#]*)([^#]*)/.exec(base);
  if (href.startsWith("//")) return scheme + href;
  if (/^(#|$)/.test(href)) return scheme + host + path + query + href;
  if (href.startsWith("?")) return scheme + host + path + href;
  const [, own, rest] = /^([^?#]*)([^]*)/.exec(href);
  const folders = own.startsWith("/") ? [""] : (path || "/").split("/").slice(0, -1);
  for (const name of own.replace(/^\//, "").replace(/(^|\/)\.\.?$/, "$&/").split("/"))
    if (name === "..") folders.length > 1 && folders.pop();
    else if (name !== ".") folders.push(name);
  return scheme + host + folders.join("/") + rest;
}

function decoded(text) {
  try {
    return decodeURIComponent(text.replaceAll("+", " "));
  } catch {
    return text; // It is in another encoding.
  }
}

class URLSearchParams {
  constructor(given = "") {
    const pairs = typeof given === "string"
      ? given.replace(/^\?/, "").split("&").filter(Boolean).map((pair) => /^([^=]*)=?([^]*)/.exec(pair).slice(1).map(decoded))
      : given[Symbol.iterator] ? [...given] : Object.entries(given);
    this.pairs = pairs;
  }
  get(name) { return this.pairs.find(([key]) => key === name)?.[1] ?? null; }
  has(name) { return this.get(name) !== null; }
  append(name, value) { this.pairs.push([name, String(value)]); }
  delete(name) { this.pairs = this.pairs.filter(([key]) => key !== name); }
  set(name, value) { this.has(name) ? (this.pairs.find(([key]) => key === name)[1] = String(value)) : this.append(name, value); }
  [Symbol.iterator]() { return this.pairs.values(); }
  toString() { return this.pairs.map((pair) => pair.map(encodeURIComponent).join("=")).join("&"); }
}

class URL {
  constructor(href, base) {
    const parts = /^([^:]*:)\/\/([^\/?#]*)([^?#]*)([^#]*)([^]*)/.exec(absolute(href, base && String(base)));
    [, this.protocol, this.host, this.pathname, this.query, this.hash] = parts;
  }
  get origin() { return `${this.protocol}//${this.host}`; }
  get hostname() { return this.host.replace(/:\d+$/, ""); }
  get port() { return /:(\d+)$/.exec(this.host)?.[1] ?? ""; }
  get searchParams() { return (this.params ??= new URLSearchParams(this.query)); }
  get search() { return this.params ? `?${this.params}`.replace(/^\?$/, "") : this.query; }
  set search(query) { (this.query = String(query).replace(/^\??(?=.)/, "?")), (this.params = null); }
  get href() { return this.origin + this.pathname + this.search + this.hash; }
  toString() { return this.href; }
}

const go = (href) => void (href && effects.push(["go", String(href)]));
const location = new Proxy(Object.assign(new URL(task.url), { assign: go, replace: go, reload: nothing }), {
  set(_, part, value) {
    if (part === "href") go(value);
    else if (part === "search" || part === "pathname") go(Object.assign(new URL(task.url), { [part]: value }));
    return true;
  },
});

// Only responses that the crawler has fetched are delivered. Any other request stays pending.
function answerTo(method, href, kind = "get") {
  href = String(href);
  const isGet = /^get$/i.test(method);
  effects.push([isGet ? kind : "post", href]);
  return isGet && Object.hasOwn(task.answers, href) ? task.answers[href] : undefined;
}

function parseXml(text) {
  const root = parse(String(text), true);
  return Object.assign(root, { documentElement: root.firstElementChild });
}

class XMLHttpRequest {
  readyState = 0;
  status = 0;
  open(method, href, isAsync = true) { this.asked = { method, href, isAsync }; }
  send() {
    const text = answerTo(this.asked.method, this.asked.href);
    if (text === undefined) return;
    const finish = () => {
      Object.assign(this, { readyState: 4, status: 200, responseText: text });
      this.response = this.responseType === "json" ? JSON.parse(text) : text;
      for (const type of ["readystatechange", "load", "loadend"]) fire(this, type);
    };
    this.asked.isAsync ? queue.push(finish) : finish();
  }
  get responseXML() { return parseXml(this.responseText); }
  addEventListener(type, listener) { listen(this, type, listener); }
  setRequestHeader() {}
  overrideMimeType() {}
  getResponseHeader() { return null; }
  abort() {}
}
XMLHttpRequest.DONE = 4;

function fetch(href, options) {
  const text = answerTo(options?.method ?? "GET", href);
  const reply = { ok: true, status: 200, headers: new Map(), text: async () => text, json: async () => JSON.parse(text) };
  return new Promise((resolve) => text !== undefined && resolve(reply));
}

function listen(target, type, listener, selector) {
  if (typeof listener === "function") (target.listeners ??= []).push({ type, listener, selector });
}

function handlerOf(target, type) {
  const code = target.getAttribute?.("on" + type);
  return target["on" + type] ?? (code && new Function("event", `with (document) with (this.form ?? {}) {${code}\n}`));
}

// One listener's fault does not stop the others.
function attempt(work) {
  try {
    work();
  } catch (error) {
    noteError(String(error));
  }
}

function fire(target, type, bubbles = false) {
  const event = { type, target, srcElement: target, preventDefault: nothing, stopPropagation: nothing };
  window.event = event;
  for (let node = target; node; node = bubbles && node.parentNode) {
    event.currentTarget = node;
    attempt(() => handlerOf(node, type)?.call?.(node, event));
    for (const { type: wanted, listener, selector } of [...(node.listeners ?? [])]) {
      const on = wanted === type && (selector ? target.closest(selector) : node);
      if (on) attempt(() => listener.call(on, Object.assign(event, { currentTarget: on })));
    }
  }
}

function click(node) {
  fire(node, "click", true);
  const href = node.getAttribute("href")?.trim() ?? "";
  if (/^javascript:/i.test(href)) attempt(() => (0, eval)(href.slice(11).replace(/(%[\da-f]{2})+/gi, decoded)));
  else if (isAddress(href)) go(href);
  else if (node.matches("input[type=submit], input[type=image], button[type=submit]")) submitted(node.form, node);
}

const isAddress = (href) => /^(?!#|javascript:)./i.test(href?.trim() ?? "");

function submitted(form, button) {
  if (form?.tag !== "form") return;
  const fields = form.elements;
  const sent = fields.filter((field) => field.name && !/^(submit|button|image|reset|file)$/i.test(field.type))
    .filter((field) => !/^(radio|checkbox)$/i.test(field.type) || field.hasAttribute("checked"));
  if (fields.__VIEWSTATE && button) effects.push(["postback", "", "", button.name]);
  else if (fields.__EVENTTARGET) effects.push(["postback", fields.__EVENTTARGET.value, fields.__EVENTARGUMENT?.value ?? "", ""]);
  else if (/post/i.test(form.method)) effects.push(["post", form.action]);
  else go(`${(form.action || task.url).replace(/[?#][^]*/, "")}?${sent.map((field) => `${field.name}=${field.value.replace(/[%&#+]/g, encodeURIComponent)}`).join("&")}`);
}

// A browser makes each id a global, each form a property of the document, and each field one of its form.
const named = Object.create(Object.getPrototypeOf(window));
Object.setPrototypeOf(window, named);

function inserted(root) {
  const scripts = [];
  for (const node of descendants(root, [root])) {
    if (node.mentions("id") && node.id && !(node.id in Object.prototype)) named[node.id] = node;
    if (node.tag === "form") {
      if (node.name) named[node.name] = node;
      if (node.name && !(node.name in document)) document[node.name] = node;
      for (const field of node.elements) if (field.name && !(field.name in node)) node[field.name] = field;
    } else if (node.tag === "script" && !node.hasRun && /^$|(java|ecma|j)script|module/i.test(node.type)) {
      node.hasRun = node.isWaiting = true;
      scripts.push(node);
    }
  }
  queue.unshift(...scripts);
}

function write(...pieces) {
  const markup = pieces.join("");
  if ((charactersLeft -= markup.length) < 0) throw new RangeError(TOO_MUCH);
  written.push(markup);
}

// What a script writes is parsed in one piece, when it ends or looks for an element.
let writtenAfter = null;
function flushWritten() {
  if (!written.length) return;
  const fragment = parse(written.splice(0).join(""));
  const last = fragment.lastChild;
  if (writtenAfter?.parentNode && !writtenAfter.closest?.("head")) writtenAfter.after(fragment);
  else document.body.append(fragment);
  writtenAfter = last ?? writtenAfter;
}

Object.assign(document, {
  write,
  writeln: (...pieces) => write(...pieces, "\n"),
  createElement: (tag) => new Element(String(tag).toLowerCase()),
  createTextNode: nodeOf,
  createDocumentFragment: () => new Element("#fragment"),
  getElementById(id) {
    flushWritten();
    const known = named[id];
    return known instanceof Element && document.contains(known) ? known : (select(this, "*").find((node) => node.mentions(id) && node.id === String(id)) ?? null);
  },
  getElementsByName: (name) => select(document, `[name="${name}"]`),
  open: nothing, close: nothing, URL: task.url, cookie: "", referrer: "", domain: location.hostname, readyState: "loading",
});
for (const [name, selector] of Object.entries({ documentElement: "html", head: "head", body: "body, frameset" })) {
  let found;
  define(document, name, () => (found ??= descendants(document).find((node) => node.matches(selector))), nothing);
}
for (const [name, selector] of Object.entries({ forms: "form", scripts: "script", links: "a[href]", images: "img" }))
  define(document, name, () => byName(select(document, selector)));
define(document, "title", () => document.querySelector("title")?.textContent ?? "", (title) => {
  (document.querySelector("title") ?? document.head.appendChild(new Element("title"))).textContent = title;
});
for (const holder of [window, document]) define(holder, "location", () => location, go);

function later(work, delay = 0, ...values) {
  if (!(delay > LONGEST_TIMER)) timers.push(() => (typeof work === "function" ? work(...values) : (0, eval)(String(work))));
  return timers.length;
}

function storage() {
  const kept = new Map();
  return { getItem: (key) => kept.get(key) ?? null, setItem: (key, value) => kept.set(key, String(value)), removeItem: (key) => kept.delete(key) };
}

const AGENT = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0 Safari/537.36";
Object.assign(named, {
  window, document, self: window, top: window, parent: window, frames: [],
  URL, URLSearchParams, XMLHttpRequest, fetch, Node, Element, HTMLElement: Element,
  DOMParser: class { parseFromString(text, type) { return /html/.test(type) ? parse(text) : parseXml(text); } },
  navigator: { userAgent: AGENT, appVersion: AGENT.slice(8), appName: "Netscape", platform: "Win32", language: "zh-CN", plugins: [] },
  screen: { width: 1920, height: 1080, availWidth: 1920, availHeight: 1080 }, innerWidth: 1920, innerHeight: 1080,
  open(href) {
    go(href);
    return define((href = { focus: nothing, document: inert }), "location", () => location, go), href;
  },
  navigate: go, showModalDialog: go,
  setTimeout: later, setInterval: later, clearTimeout: nothing, clearInterval: nothing, requestAnimationFrame: nothing,
  addEventListener: (type, listener) => listen(window, type, listener), removeEventListener: nothing,
  alert: nothing, confirm: () => false, prompt: () => null, scrollTo: nothing, print: nothing,
  localStorage: storage(), sessionStorage: storage(), console: inert, history: inert, Image: inert, getComputedStyle: inert,
  __doPostBack: (target, argument) => void effects.push(["postback", String(target), String(argument ?? ""), ""]),
  WebForm_PostBackOptions: function (target, argument) { Object.assign(this, { target, argument }); },
  WebForm_DoPostBackWithOptions: ({ target, argument }) => named.__doPostBack(target, argument),
});
window.Date = new Proxy(Date, {
  construct: (Real, values) => (values.length ? new Real(...values) : new Real(NOW)),
  get: (Real, key) => (key === "now" ? () => NOW : Real[key]),
});
let seed = 1;
Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
