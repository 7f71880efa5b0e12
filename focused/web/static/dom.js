// Builds elements. Strings only ever become text nodes, so crawled text cannot become markup.

const HANDLERS = ["onclick", "onsubmit", "oninput", "onchange"];

/** `h("a.small", { href }, "text")`. Children that are null, false or "" are left out. */
export function h(name, ...rest) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (HANDLERS.includes(key)) element[key] = value;
    else if (value != null && value !== false) element.setAttribute(key, value === true ? "" : value);
  }
  element.append(...shown(rest));
  return element;
}

function shown(children) {
  return children.flat(Infinity).filter((child) => child != null && child !== false && child !== "");
}

/** Make `parent` hold `children`, changing only what differs, so that focus, selection and clicks survive. */
export function update(parent, ...children) {
  const focused = document.activeElement;
  const nodes = shown(children).map((child) => (child instanceof Node ? child : new Text(child)));
  patchChildren(parent, nodes);
  if (focused !== document.activeElement && focused?.isConnected) focused.focus({ preventScroll: true });
}

// Nodes with different `data-key`s are never reused for each other, so a button stays with its row.
function isSame(old, wanted) {
  return old.nodeName === wanted.nodeName && old.dataset?.key === wanted.dataset?.key;
}

function patchChildren(parent, wanted) {
  const spare = [...parent.childNodes];
  const nodes = wanted.map((node) => {
    const index = spare.findIndex((old) => isSame(old, node));
    return index < 0 ? node : patch(spare.splice(index, 1)[0], node);
  });
  for (const node of spare) node.remove();
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

function patch(old, wanted) {
  if (old instanceof Text) {
    if (old.data !== wanted.data) old.data = wanted.data;
    return old;
  }
  for (const name of old.getAttributeNames()) if (!wanted.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of wanted.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  for (const name of HANDLERS) old[name] = wanted[name];
  patchChildren(old, [...wanted.childNodes]);
  return old;
}
