// Libraries are never fetched. These stand in for the parts of them that list pages use.

const pairsOf = (data) => (typeof data === "string" ? data : String(new URLSearchParams(Object.entries(data ?? {}).filter(([, value]) => value !== undefined).map(([key, value]) => [key, value ?? ""]))));
const withQuery = (href, data) => (pairsOf(data) ? `${href}${String(href).includes("?") ? "&" : "?"}${pairsOf(data)}` : String(href));

function valueOf(text, type) {
  if (type === "script") return (0, eval)(text);
  if (type === "jsonp") return (0, eval)(`(${text.slice(text.indexOf("(") + 1, text.lastIndexOf(")"))})`);
  if (type === "xml" || (!type && text.startsWith("<?xml"))) return parseXml(text);
  if (type !== "json" && (type || !/^\s*[[{]/.test(text))) return text;
  const value = JSON.parse(text);
  // jQuery goes by the Content-Type, which is not known here, so a script may parse the answer again.
  return type || !value ? value : Object.defineProperty(value, "toString", { value: () => text });
}

function ajax(href, options) {
  options = typeof href === "string" ? { ...options, url: href } : href;
  let address = withQuery(options.url ?? task.url, options.data);
  let type = options.dataType?.toLowerCase();
  if (/=\?(&|$)/.test(address)) [address, type] = [address.replace(/=\?(?=&|$)/, "=callback"), "jsonp"];
  else if (type === "jsonp") address = withQuery(address, { [options.jsonp || "callback"]: options.jsonpCallback ?? "callback" });
  const text = answerTo(options.type ?? options.method ?? "GET", address, type === "script" ? "script" : "get");
  const callbacks = [options.success];
  const then = (callback) => (callbacks.push(callback), options.async === false && finish(), request);
  const request = { responseText: text, status: 200, then, done: then, success: then };
  for (const name of names("fail error catch always complete abort")) request[name] = () => request;
  function finish() {
    if (text === undefined) return;
    const value = valueOf(text, type);
    for (const callback of callbacks.splice(0)) callback?.call(options.context ?? options, value, "success", request);
    options.complete?.(request, "success");
  }
  options.async === false ? finish() : queue.push(finish);
  return request;
}

const shorthand = (type, fixed) => (url, data, success, dataType) => {
  if (typeof data === "function") [data, success, dataType] = [undefined, data, success];
  return ajax(typeof url === "string" ? { url, type, data, success, dataType: fixed ?? dataType } : { type, ...url });
};

function whenReady(work) {
  document.readyState === "loading" ? listen(document, "DOMContentLoaded", work) : queue.push(work);
}

function nodesOf(given, context) {
  if (typeof given !== "string") return given == null ? [] : given !== window && given.length >= 0 ? Array.from(given) : [given];
  if (given.trimStart().startsWith("<")) return parse(given.trim(), given.startsWith("<?xml")).childNodes.slice();
  return nodesOf(context ?? document).flatMap((root) => select(root, given));
}

function $(given, context) {
  if (typeof given === "function") return whenReady(() => given($)), $(document);
  const isNew = typeof given === "string" && given.startsWith("<") && context?.constructor === Object;
  const found = Object.create($.fn);
  Array.prototype.push.apply(found, [...new Set(nodesOf(given, isNew ? undefined : context))]);
  for (const [name, value] of Object.entries(isNew ? context : {})) /^(text|html|click)$/.test(name) ? found[name](value) : found.attr(name, value);
  return found;
}

// A method that is not known here is an effect or a plug-in, and does nothing.
const unknown = (_, key, self) => (typeof key === "symbol" || /^(\d|then$|nodeType$|toJSON$)/.test(key) ? undefined : (...values) => (noteFiles(values), self));
$.fn = $.prototype = Object.create(new Proxy({}, { get: (plain, key, self) => plain[key] ?? unknown(plain, key, self) }));

const elementsOf = (found) => Array.from(found).filter((node) => node?.tag);
const forEachElement = (work) => function (...values) { return elementsOf(this).forEach((node) => work(node, ...values)), this; };
const related = (way) => function (selector) { return $(elementsOf(this).flatMap(way).filter((node) => node?.nodeType === 1 && (!selector || node.matches(selector)))); };
const ancestors = (node) => (node.parentNode ? [node.parentNode, ...ancestors(node.parentNode)] : []);
const accessor = (get, set) => function (value) {
  if (value === undefined) return this[0]?.tag || this[0]?.markup ? get(this[0]) : undefined;
  return forEachElement((node) => set(node, typeof value === "function" ? value.call(node, 0, get(node)) : value)).call(this);
};
const keyed = (get, set) => function (key, value) {
  if (typeof key !== "object") return accessor((node) => get(node, key), (node, each) => set(node, key, each)).call(this, value);
  return forEachElement((node) => Object.entries(key).forEach((pair) => set(node, ...pair))).call(this);
};
const contentOf = (given) => (typeof given === "object" ? nodesOf(given).flatMap((each) => (each instanceof Node ? each : contentOf(each))) : [parse(String(given ?? ""))]);
const insertion = (method) => forEachElement((node, ...content) => node[method](...content.flatMap(contentOf)));

Object.assign($.fn, {
  jquery: "1.12.4", length: 0, [Symbol.iterator]: Array.prototype[Symbol.iterator],
  each(work) { return $.each(Array.from(this), work), this; },
  map(work) { return $(Array.from(this).flatMap((node, place) => work.call(node, place, node) ?? [])); },
  get(place) { return place === undefined ? Array.from(this) : Array.from(this).at(place); },
  toArray() { return this.get(); },
  size() { return this.length; },
  eq(place) { return $(this.get(+place)); },
  first() { return this.eq(0); },
  last() { return this.eq(-1); },
  slice(start, end) { return $(this.get().slice(start, end)); },
  index() { return this[0]?.parentNode?.children.indexOf(this[0]) ?? -1; },
  find(selector) { return $(selector, elementsOf(this)); },
  filter(test) { return $(elementsOf(this).filter((node, place) => (typeof test === "function" ? test.call(node, place, node) : typeof test === "string" ? node.matches(test) : nodesOf(test).includes(node)))); },
  not(test) { return $(this.get().filter((node) => !$(node).is(test))); },
  is(test) { return this.filter(test).length > 0; },
  hasClass(name) { return this.is("." + name); },
  closest(selector) { return related((node) => node.closest(selector)).call(this); },
  clone() { return $(this.get().map((node) => node.cloneNode(true))); },
  children: related((node) => node.children),
  parent: related((node) => node.parentNode),
  parents: related(ancestors),
  next: related((node) => node.nextElementSibling),
  prev: related((node) => node.previousElementSibling),
  siblings: related((node) => node.parentNode?.children.filter((other) => other !== node)),
  html: accessor((node) => node.innerHTML, (node, content) => node.replaceChildren(...contentOf(content))),
  text(value) { return value === undefined ? this.get().map((node) => node.textContent).join("") : this.prop("textContent", value); },
  val: accessor((node) => node.value, (node, value) => (node.value = value)),
  attr: keyed((node, name) => node.getAttribute(name) ?? undefined, (node, name, value) => node.setAttribute(name, value)),
  prop: keyed((node, name) => node[name], (node, name, value) => (node[name] = value)),
  css: keyed(() => "", (node, name, value) => (node.style[name] = value)),
  data: keyed((node, name) => node.stored?.[name] ?? node.dataset[name], (node, name, value) => ((node.stored ??= {})[name] = value)),
  removeAttr: forEachElement((node, name) => node.removeAttribute(name)),
  addClass: forEachElement((node, name) => node.classList.add(name)),
  removeClass: forEachElement((node, name = node.className) => node.classList.remove(...name.split(" "))),
  show: forEachElement((node) => (node.style.display = "")),
  empty: forEachElement((node) => node.replaceChildren()),
  remove: forEachElement((node) => node.remove()),
  ready(work) { return $(work); },
  on(types, ...rest) {
    const selector = typeof rest[0] === "string" ? rest[0] : undefined;
    for (const target of this) for (const type of String(types).split(" ")) listen(target, type.split(".")[0], rest.at(-1), selector);
    return this;
  },
  off: forEachElement((node, type = "click") => (node.listeners = node.listeners?.filter((each) => each.type !== type))),
  delegate(selector, type, listener) { return this.on(type, selector, listener); },
  trigger: forEachElement((node, type) => (type === "click" || type === "submit" ? node[type]() : fire(node, type, true))),
  load(href, data, done = data) {
    if (typeof href === "function") return this.on("load", href);
    const [url, part] = href.split(/\s+(.*)/);
    const success = (text) => (this.html(part ? select(parse(text), part) : text), done?.call?.(this[0], text));
    return ajax({ url, success, dataType: "html", ...(typeof data === "object" ? { type: "POST" } : typeof data === "string" && { data }) }), this;
  },
  serialize() { return pairsOf(Object.fromEntries((this[0]?.elements ?? []).filter((field) => field.name).map((field) => [field.name, field.value]))); },
  offset: () => ({ top: 0, left: 0 }),
});
for (const method of names("append prepend before after replaceWith")) $.fn[method] = insertion(method);
for (const [name, method] of Object.entries({ appendTo: "append", prependTo: "prepend", insertBefore: "before", insertAfter: "after" }))
  $.fn[name] = function (target) { return $(target)[method](this), this; };
for (const type of names("click change submit")) $.fn[type] = function (listener) { return listener ? this.on(type, listener) : this.trigger(type); };
for (const name of names("width height outerWidth outerHeight scrollTop")) $.fn[name] = function (value) { return value === undefined ? 1000 : this; };

function extend(...objects) {
  if (typeof objects[0] === "boolean") objects.shift();
  return objects.length === 1 ? Object.assign(this, objects[0]) : Object.assign(objects[0] ?? {}, ...objects.slice(1));
}

Object.assign($.fn, { extend, bind: $.fn.on, one: $.fn.on, live: $.fn.on, unbind: $.fn.off });
Object.assign($, {
  ajax, extend, get: shorthand("GET"), post: shorthand("POST"), getJSON: shorthand("GET", "json"), getScript: shorthand("GET", "script"),
  each(items, work) {
    for (const [key, item] of items?.length >= 0 ? Array.from(items).entries() : Object.entries(items ?? {}))
      if (work.call(item, key, item) === false) break;
    return items;
  },
  map: (items, work) => Object.values(items).flatMap((item, place) => work(item, place) ?? []),
  grep: (items, test) => items.filter(test),
  inArray: (item, items) => items.indexOf(item),
  trim: (text) => String(text ?? "").trim(),
  isFunction: (value) => typeof value === "function",
  isEmptyObject: (value) => !Object.keys(value ?? {}).length,
  proxy: (work, self) => work.bind(self),
  isArray: Array.isArray, parseJSON: (text) => JSON.parse(text), parseXML: parseXml, param: pairsOf,
  noConflict: () => $, noop: nothing, ajaxSetup: nothing, cookie: nothing, browser: {}, support: {}, easing: {}, ajaxSettings: {},
});

function axios(href, options) {
  options = typeof href === "string" ? { ...options, url: href } : href;
  const address = (options.baseURL && !options.url.includes("//") ? options.baseURL.replace(/\/$/, "") + options.url.replace(/^\/?/, "/") : options.url);
  return fetch(withQuery(address, options.params), options).then((reply) => reply.text()).then((text) => ({ status: 200, data: valueOf(text) }));
}
Object.assign(axios, { get: axios, post: (url) => axios({ url, method: "POST" }), defaults: { headers: inert }, interceptors: inert });

// It draws nothing. It only starts the application, which then asks for its data.
function Vue(options = {}) {
  const app = { $nextTick: (work) => later(work), $refs: inert, $http: axios, $mount: () => app, mount: () => app, use: () => app };
  for (const [name, method] of Object.entries(options.methods ?? {})) app[name] = method.bind(app);
  Object.assign(app, typeof options.data === "function" ? options.data.call(app) : options.data);
  for (const hook of names("created beforeMount mounted")) attempt(() => options[hook]?.call(app));
  return app;
}
Object.assign(Vue, { createApp: Vue, use: nothing, component: nothing, filter: nothing, config: {} });

// Imitates only the next-page link of pager plug-ins, which differ mainly in their options' names.
function drawPager(place, options, announce) {
  const number = (pattern) => +Object.entries(options).find(([name]) => pattern.test(name))?.[1];
  const count = number(/^(count|total|total_?(count|data|records|rows|size|number)|records?_?count)$/i);
  const pages = number(/^(pages|page_?(count|total)|total_?pages?)$/i) || Math.ceil(count / (number(/size$|^limit$|per_?page$|^showData$/i) || 10));
  const first = "pageIndex" in options || "items_per_page" in options ? 0 : 1;
  const current = number(/^(curr|cur(rent)?_?page|current|page_?(index|no|num|number)?|startPage)$/i) || first;
  const at = (page) => ({ limit: 10, ...options, pages, curr: page, pageIndex: page, getCurrent: () => page, [Symbol.toPrimitive]: () => page, toJSON: () => page });
  const next = current - first + 1 < pages ? $("<a>下一页</a>").click(() => announce(at(current + 1), false)) : "";
  if (pages) place.html(`<span>共${pages}页</span>`).append(next);
  return at(current);
}

function pagerPlugIn(total, options = total) {
  if (typeof options !== "object") return this;
  const callback = Object.entries(options).find(([name, value]) => typeof value === "function" && /back|change|click|jump/i.test(name))?.[1];
  drawPager(this, options === total ? options : { ...options, total }, (page) => {
    callback?.(...(/^(function)?\s*\w*\s*\(\s*(e|event)\b/.test(callback) ? Array(callback.length - 1).fill(inert) : []), page);
    for (const { type, listener } of this[0].listeners ?? []) if (/^page(Clicked)?$/.test(type)) listener.call(this[0], inert, page);
  });
  return this;
}
for (const name of names("pagination paging createPage jqPaginator bootstrapPaginator twbsPagination bootpag")) $.fn[name] = pagerPlugIn;

function laypage(options) {
  const place = options.elem ?? options.cont;
  const jump = options.jump ?? nothing;
  jump(drawPager($(typeof place === "string" ? place.replace(/^#?/, "#") : place), options, jump), true);
}
laypage.render = laypage;
const layui = new Proxy({ $, jquery: $, laypage, use: (...values) => queue.push(values.at(-1)) }, { get: (known, key) => known[key] ?? inert });

Object.assign(named, { $, jQuery: $, axios, Vue, laypage, layui });
