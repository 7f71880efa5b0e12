// Markup to nodes and back. The page comes well-formed, but what its scripts write need not be.

const names = (list) => new Set(list.split(" "));
const VOID = names("area base br col embed frame hr img input link meta param source track wbr");
const RAW = names("script style textarea title xmp");
const SIBLINGS = names("a li p td th tr dd dt option"); // each ends an open one of its name
const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: "\xa0", raquo: "»", laquo: "«", rsaquo: "›" };
const TOKEN =
  /<!--[^]*?(?:-->|$)|<!\[CDATA\[([^]*?)\]\]>|<(\/?)([a-zA-Z][^\s\/>]*)([^>=]*(?:=(?:\s*"[^"]*"|\s*'[^']*')?[^>=]*)*)(?:>|$)|<[!?][^>]*>/g;
const ATTRIBUTE = /([^\s=\/"']+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?/g;

const escaped = (text) => String(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");

function unescaped(text) {
  if (!text.includes("&")) return text;
  return text.replace(/&(?:#(\d{1,6})|#x([\da-f]{1,5})|(\w+));/gi, (all, decimal, hex, name) =>
    name ? (ENTITIES[name] ?? all) : String.fromCodePoint(decimal ? +decimal : parseInt(hex, 16)),
  );
}

function parseAttributes(written) {
  const found = new Map();
  for (const [, name, double, single, bare] of written.matchAll(ATTRIBUTE))
    if (!found.has(name.toLowerCase())) found.set(name.toLowerCase(), unescaped(double ?? single ?? bare ?? ""));
  return found;
}

function parse(markup, isXml = false) {
  const root = new Element("#fragment");
  let open = root;
  let at = 0;
  const add = (node) => ((node.parentNode = open), open.childNodes.push(node), node);
  for (let token; (TOKEN.lastIndex = at), (token = TOKEN.exec(markup)); ) {
    if (token.index > at) add(new Text(markup.slice(at, token.index)));
    at = TOKEN.lastIndex;
    if (token[1] !== undefined) add(new Text(escaped(token[1])));
    if (!token[3]) continue;
    const tag = token[3].toLowerCase();
    if (token[2]) {
      let closed = open;
      while (closed && closed.tag !== tag) closed = closed.parentNode;
      if (closed) open = closed.parentNode;
      continue;
    }
    if (!isXml && open.tag === tag && SIBLINGS.has(tag)) open = open.parentNode;
    const element = add(new Element(tag, token[4]));
    if (!isXml && RAW.has(tag)) {
      const ending = new RegExp(`</${tag}|$`, "gi");
      ending.lastIndex = at;
      open = element;
      add(new Text(markup.slice(at, (at = ending.exec(markup).index))));
    } else if (isXml ? !token[4].endsWith("/") : !VOID.has(tag)) open = element;
  }
  if (at < markup.length) add(new Text(markup.slice(at)));
  return root;
}

// A control's mark is its first attribute, since the first of two with one name is the one that counts.
function serialise(nodes, pieces = []) {
  for (const node of nodes) {
    if (!node.tag) {
      pieces.push(node.markup);
      continue;
    }
    let written = node.written;
    if (written === null) written = [...node.parsed].map(([name, value]) => ` ${name}="${escaped(value)}"`).join("");
    pieces.push(`<${node.tag}${node.mark ?? ""}${written}>`);
    if (node.childNodes.length || !VOID.has(node.tag)) serialise(node.childNodes, pieces).push(`</${node.tag}>`);
  }
  return pieces;
}
