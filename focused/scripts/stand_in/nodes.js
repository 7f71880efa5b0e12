// Text and elements, with as much of the DOM as the scripts of lists use.

let nodesLeft = task.mostNodes;

class Node {
  constructor() {
    if (--nodesLeft < 0) throw new RangeError(TOO_MUCH);
    this.parentNode = null;
    this.childNodes = [];
  }
  get ownerDocument() { return document; }
  get parentElement() { return this.parentNode; }
  get firstChild() { return this.childNodes[0] ?? null; }
  get lastChild() { return this.childNodes.at(-1) ?? null; }
  get nextSibling() { return this.beside("childNodes", 1); }
  get previousSibling() { return this.beside("childNodes", -1); }
  beside(list, step) {
    const nodes = this.parentNode?.[list] ?? [];
    return nodes[nodes.indexOf(this) + step] ?? null;
  }
  remove() { this.parentNode?.removeChild(this); }
  before(...nodes) { for (const node of nodes) this.parentNode?.insertBefore(nodeOf(node), this); }
  after(...nodes) { for (const node of nodes.reverse()) this.parentNode?.insertBefore(nodeOf(node), this.nextSibling); }
  replaceWith(...nodes) { this.before(...nodes), this.remove(); }
}

class Text extends Node {
  constructor(markup) {
    super();
    this.markup = markup;
  }
  get nodeType() { return 3; }
  get textContent() { return unescaped(this.markup); }
  get nodeValue() { return this.textContent; }
  get data() { return this.textContent; }
  cloneNode() { return new Text(this.markup); }
}

const nodeOf = (value) => (value instanceof Node ? value : new Text(escaped(value)));

class Element extends Node {
  // Attributes stay as they were written until a script asks for one.
  constructor(tag, written = "") {
    super();
    this.tag = tag;
    this.written = written;
  }
  get nodeType() { return this.tag[0] !== "#" ? 1 : this === document ? 9 : 11; }
  get tagName() { return this.tag.toUpperCase(); }
  get nodeName() { return this.tagName; }

  mentions(word) { return this.written === null || this.written.includes(word); }
  get table() { return (this.parsed ??= parseAttributes(this.written)); }
  get attributes() {
    const all = [...this.table].map(([name, value]) => ({ name, value, nodeName: name, nodeValue: value }));
    return new Proxy(all, { get: (_, key) => all[key] ?? all.find(({ name }) => name === String(key).toLowerCase()) });
  }
  hasAttribute(name) { return this.table.has(name.toLowerCase()); }
  getAttribute(name) { return this.table.get(name.toLowerCase()) ?? null; }
  setAttribute(name, value) { this.table.set(name.toLowerCase(), String(value)), (this.written = null); }
  removeAttribute(name) { this.table.delete(name.toLowerCase()), (this.written = null); }
  get dataset() {
    const name = (key) => "data-" + dashed(key);
    return new Proxy({}, {
      get: (_, key) => this.getAttribute(name(key)) ?? undefined,
      set: (_, key, value) => (this.setAttribute(name(key), value), true),
    });
  }
  get className() { return this.getAttribute("class") ?? ""; }
  set className(value) { this.setAttribute("class", value); }
  get classList() {
    const now = this.className.split(/\s+/);
    const remove = (...old) => (this.className = now.filter((name) => !old.includes(name)).join(" "));
    const add = (...more) => (this.className = [...now, ...more].join(" "));
    const contains = (name) => now.includes(name);
    return { add, remove, contains, toggle: (name) => (contains(name) ? remove : add)(name) };
  }
  // Scripts may unhide content but not hide it, so inactive tabs still count as part of the page.
  get style() {
    const show = (_, key, value) => {
      const old = this.getAttribute("style");
      if (old && /^(display|visibility)$/.test(key) && !/none|hidden/.test(value))
        this.setAttribute("style", old.replace(new RegExp(`${key}\\s*:[^;]*`, "gi"), ""));
      return true;
    };
    return new Proxy({}, { get: (_, key) => (/Property/.test(String(key)) ? nothing : ""), set: show });
  }
  set style(value) { this.setAttribute("style", value); }

  get children() { return this.childNodes.filter((node) => node.tag); }
  get firstElementChild() { return this.children[0] ?? null; }
  get lastElementChild() { return this.children.at(-1) ?? null; }
  get nextElementSibling() { return this.beside("children", 1); }
  get previousElementSibling() { return this.beside("children", -1); }
  get content() { return this.tag === "template" ? parse(this.innerHTML) : (this.getAttribute("content") ?? ""); }
  hasChildNodes() { return this.childNodes.length > 0; }
  contains(node) { return !!node && (node === this || this.contains(node.parentNode)); }
  insertBefore(node, next) {
    for (const each of node.nodeType === 11 ? [...node.childNodes] : [node]) {
      if (each.contains?.(this)) throw new Error("a node cannot be inside itself");
      each.remove();
      const place = next ? this.childNodes.indexOf(next) : -1;
      place < 0 ? this.childNodes.push(each) : this.childNodes.splice(place, 0, each);
      each.parentNode = this;
      if (each.tag && document.contains(this)) inserted(each);
    }
    return node;
  }
  removeChild(node) {
    if (node.parentNode === this) this.childNodes.splice(this.childNodes.indexOf(node), 1);
    node.parentNode = null;
    return node;
  }
  appendChild(node) { return this.insertBefore(node, null); }
  replaceChild(node, old) { old.replaceWith(node); }
  append(...nodes) { for (const node of nodes) this.appendChild(nodeOf(node)); }
  prepend(...nodes) { for (const node of nodes.reverse()) this.insertBefore(nodeOf(node), this.firstChild); }
  replaceChildren(...nodes) {
    for (const old of this.childNodes.splice(0)) old.parentNode = null;
    this.append(...nodes);
  }
  insertAdjacentElement(where, node) {
    this[{ beforebegin: "before", afterbegin: "prepend", beforeend: "append", afterend: "after" }[where.toLowerCase()]](node);
  }
  insertAdjacentHTML(where, markup) { this.insertAdjacentElement(where, parse(String(markup))); }
  insertRow() { return this.appendChild(new Element("tr")); }
  insertCell() { return this.appendChild(new Element("td")); }
  cloneNode(isDeep) {
    const copy = new Element(this.tag);
    for (const [name, value] of this.table) copy.setAttribute(name, value);
    if (isDeep) copy.append(...this.childNodes.map((node) => node.cloneNode(true)));
    return copy;
  }

  get innerHTML() { return serialise(this.childNodes).join(""); }
  set innerHTML(markup) {
    if (RAW.has(this.tag)) return this.replaceChildren(new Text(String(markup)));
    const fragment = parse(String(markup ?? ""));
    for (const node of descendants(fragment)) node.hasRun = true; // as in a browser
    this.replaceChildren(fragment);
  }
  get outerHTML() { return serialise([this]).join(""); }
  set outerHTML(markup) { this.replaceWith(parse(String(markup))); }
  get textContent() { return this.tag === "script" ? this.innerHTML : this.childNodes.map((node) => node.textContent).join(""); }
  set textContent(text) { this.replaceChildren(this.tag === "script" ? new Text(String(text)) : (text ?? "")); }

  querySelectorAll(selector) { return select(this, selector); }
  querySelector(selector) { return select(this, selector)[0] ?? null; }
  getElementsByTagName(tag) { return select(this, tag.replaceAll(":", "\\:")); }
  getElementsByClassName(classes) { return select(this, classes.trim().replace(/^|\s+/g, ".")); }
  matches(selector) { return compile(selector).some((steps) => fits(this, steps, steps.length - 1)); }
  closest(selector) { return this.matches(selector) ? this : (this.parentNode?.closest(selector) ?? null); }
  getBoundingClientRect() { return { top: 0, left: 0, right: 0, bottom: 0, width: 0, height: 0 }; }

  get href() { return this.hasAttribute("href") ? absolute(this.getAttribute("href")) : ""; }
  set href(value) { this.setAttribute("href", value); }
  get value() {
    if (this.tag === "select") return this.options[this.selectedIndex]?.value ?? "";
    return this.getAttribute("value") ?? (this.tag === "input" ? "" : this.textContent);
  }
  set value(value) {
    if (this.tag === "select") this.selectedIndex = this.options.findIndex((option) => option.value == value);
    else this.setAttribute("value", value);
  }
  get options() { return select(this, "option"); }
  get selectedIndex() { return this.chosen ?? Math.max(0, this.options.findIndex((option) => option.hasAttribute("selected"))); }
  set selectedIndex(place) { this.chosen = place; }
  get selected() { return this.closest("select")?.value === this.value; }
  get form() { return this.closest("form") ?? this.closest("table")?.querySelector("form") ?? null; }
  // A form that opens between the rows of a table is parsed as empty, and its fields follow it.
  get elements() { return byName(select(this.firstElementChild || !this.parentNode ? this : this.parentNode, "input, select, textarea")); }
  submit() { submitted(this); }
  click() { click(this); }
  addEventListener(type, listener) { listen(this, type, listener); }
  attachEvent(type, listener) { listen(this, type.slice(2), listener); }
}

const dashed = (key) => String(key).replace(/[A-Z]/g, "-$&").toLowerCase();

function define(object, name, get, set) {
  Object.defineProperty(object, name, { get, set, configurable: true });
}

// The nodes as a list that also holds each under its name and id.
function byName(nodes) {
  for (const node of nodes)
    for (const name of [node.name, node.id]) if (name && !(name in nodes)) define(nodes, name, () => node);
  return nodes;
}

for (const name of names("id name title src alt type target action method"))
  define(Element.prototype, name, function () { return this.getAttribute(name) ?? ""; }, function (value) { this.setAttribute(name, value); });
for (const name of names("innerText text"))
  define(Element.prototype, name, function () { return this.textContent; }, function (text) { this.textContent = text; });
for (const name of names("offsetWidth offsetHeight clientWidth clientHeight scrollHeight")) Element.prototype[name] = 1000;
for (const name of names("focus blur select reset scrollIntoView removeEventListener dispatchEvent")) Element.prototype[name] = nothing;
