// CSS selectors, with the positions that jQuery adds. What is not known here matches nothing.

const SIMPLE =
  /\s*([,>+~])\s*|(\s+)|([#.]?)((?:[\w\-*\u0080-\uffff]|\\.)+)|\[\s*([\w-]+)\s*(?:([~^$*!]?)=\s*["']?(.*?)["']?\s*)?\]|::?([\w-]+)(?:\(["']?(.*?)["']?\))?/g;
const COMPARISONS = {
  "": (value, wanted) => value === wanted,
  "!": (value, wanted) => value !== wanted,
  "^": (value, wanted) => value.startsWith(wanted),
  $: (value, wanted) => value.endsWith(wanted),
  "*": (value, wanted) => value.includes(wanted),
  "~": (value, wanted) => value.split(/\s+/).includes(wanted),
};
const STATES = {
  "first-child": (node) => !node.previousElementSibling,
  "last-child": (node) => !node.nextElementSibling,
  "nth-child": (node, place) => node.parentNode.children[place - 1] === node,
  not: (node, selector) => !node.matches(selector),
  has: (node, selector) => !!node.querySelector(selector),
  contains: (node, text) => node.textContent.includes(text),
  checked: (node) => node.hasAttribute("checked"),
  selected: (node) => node.selected,
  visible: () => true,
};
const POSITIONS = {
  first: (found) => found.slice(0, 1),
  last: (found) => found.slice(-1),
  eq: (found, place) => found.slice(+place).slice(0, 1),
  gt: (found, place) => found.slice(+place + 1),
  lt: (found, place) => found.slice(0, +place),
};
const compiled = new Map();

// For each alternative, its steps: how each is joined to the one before, its tests, and a position.
function compile(selector) {
  if (compiled.has(selector)) return compiled.get(selector);
  let step = { joint: " ", tests: [] };
  const alternatives = [[step]];
  for (const [, joint, space, sign, word, name, how, wanted, state, argument] of selector.trim().matchAll(SIMPLE)) {
    const plain = word?.replaceAll("\\", "");
    if (joint === ",") alternatives.push([(step = { joint: " ", tests: [] })]);
    else if (joint || space) alternatives.at(-1).push((step = { joint: joint ?? " ", tests: [] }));
    else if (sign === "#") step.tests.push((node) => node.mentions(plain) && node.id === plain);
    else if (sign === ".") step.tests.push((node) => node.mentions(plain) && node.classList.contains(plain));
    else if (word) step.tests.push(((tag) => (node) => tag === "*" || node.tag === tag)(plain.toLowerCase()));
    else if (name)
      step.tests.push((node) => node.hasAttribute(name) && (how === undefined || COMPARISONS[how](node.getAttribute(name), wanted)));
    else if (state in POSITIONS) step.position = (found) => POSITIONS[state](found, argument);
    else step.tests.push((node) => STATES[state]?.(node, argument));
  }
  compiled.set(selector, alternatives);
  return alternatives;
}

function fits(node, steps, last) {
  if (node?.nodeType !== 1) return false;
  const { joint, tests } = steps[last];
  for (let at = 0; at < tests.length; at++) if (!tests[at](node)) return false;
  if (!last) return true;
  const way = joint === " " || joint === ">" ? "parentNode" : "previousElementSibling";
  for (let other = node[way]; other; other = other[way]) {
    if (fits(other, steps, last - 1)) return true;
    if (joint === ">" || joint === "+") break;
  }
  return false;
}

function descendants(node, found = []) {
  const children = node.childNodes;
  for (let at = 0; at < children.length; at++) {
    const child = children[at];
    // Scripts find their own element as the last one, so those that have not run yet are not there.
    if (child.tag && !child.isWaiting) descendants(child, (found.push(child), found));
  }
  return found;
}

function select(root, selector) {
  flushWritten();
  const all = descendants(root);
  const found = compile(String(selector)).flatMap((steps) => {
    const fitting = all.filter((node) => fits(node, steps, steps.length - 1));
    return steps.at(-1).position?.(fitting) ?? fitting;
  });
  const wanted = new Set(found);
  const nodes = found.length > 1 ? all.filter((node) => wanted.has(node)) : found;
  return Object.defineProperty(nodes, "item", { value: (place) => nodes[place] });
}
