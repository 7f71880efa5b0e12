// A page's headings, lists and tables. Only the elements named here are made, and no image is loaded.

import { h } from "../dom.js";
import { t } from "../language.js";
import { outside } from "../parts.js";

const PLAIN = new Set("p ul li blockquote strong em code pre hr thead tbody tr th td".split(" "));

function element(node) {
  if (typeof node === "string") return node;
  const { tag, url = "", start } = node;
  const children = node.children.map(element);
  if (tag === "a") return outside(url, children);
  if (tag === "img") return outside(url, ["[", children.length ? children : t("type.image"), "]"]);
  if (tag === "ol") return h("ol", { start }, children);
  if (tag === "table") return h("div.scrolls", { tabindex: 0 }, h("table", children));
  if (/^h\d$/.test(tag)) return h("h3", children);
  return h(PLAIN.has(tag) ? tag : "span", children);
}

/** A first heading that repeats `title` is left out. */
export function content(nodes, title) {
  const repeats = nodes[0]?.tag === "h1" && nodes[0].children.join("") === title;
  return h("div.prose.content", nodes.slice(repeats ? 1 : 0).map(element));
}
