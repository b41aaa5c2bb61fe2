// A small virtual DOM. `h` describes elements, and `render` updates the page to match without disturbing focus or
// typing. Strings only ever become text nodes, so nothing that a player types can become markup.

/** @typedef {Record<string, any>} Props */
/** @typedef {{selector: string, props: Props, children: (Tag | string)[]}} Tag */
/** @typedef {Tag | string | number | boolean | null | undefined | Children} Child */
/** @typedef {{length: number, [index: number]: Child}} Children */

const SVG = "http://www.w3.org/2000/svg";

/** @type {WeakMap<Node, {key: string, tag: Tag | string}>} */
const drawn = new WeakMap();

let rendering = false;
/** Draws the page again. Every handler is followed by it, so a handler only has to change the state. */
let redraw = () => {};
/** What was asked for during the present render. @type {Map<Element, Child>} */
const nextRenders = new Map();

/**
 * `h("button.primary", {onclick}, "Deal")`. Besides attributes and `on…`, props may hold `key` (identity among
 * siblings), `class` (a map of names to conditions) and `vars` (CSS variables). They may be left out.
 * @param {string} selector @param {Props | Child} [props] @param {Child[]} children @returns {Tag}
 */
export function h(selector, props, ...children) {
  const isProps = props && typeof props === "object" && !Array.isArray(props) && !("selector" in props);
  return { selector, props: isProps ? props : {}, children: flattened(isProps ? children : [props, children]) };
}

/** @param {unknown} child @returns {(Tag | string)[]} */
function flattened(child) {
  if (Array.isArray(child)) return child.flatMap(flattened);
  if (child === null || child === undefined || child === "" || typeof child === "boolean") return [];
  return [typeof child === "object" ? /** @type {Tag} */ (child) : String(child)];
}

/** @param {Element} parent @param {Child} content @param {() => void} again what to call after each handler */
export function render(parent, content, again) {
  redraw = again;
  // Removing a focused field fires its `change` and `blur` at once, and their handlers may ask for another render.
  if (rendering) {
    nextRenders.set(parent, content);
    return;
  }
  const focused = document.activeElement;
  rendering = true;
  try {
    patchChildren(parent, flattened(content));
  } finally {
    rendering = false;
  }
  for (const [element, latest] of nextRenders) {
    nextRenders.delete(element);
    render(element, latest, redraw);
  }
  // Moving an element among its siblings drops its focus.
  if (focused instanceof HTMLElement && focused.isConnected && document.activeElement === document.body) {
    focused.focus({ preventScroll: true });
  }
}

/** @param {Element} parent @param {(Tag | string)[]} tags */
function patchChildren(parent, tags) {
  const old = new Map([...parent.childNodes].map((node) => [drawn.get(node)?.key, node]));
  const counts = new Map();
  const nodes = tags.map((tag) => {
    const kind = typeof tag === "string" ? "" : `${tag.selector} ${tag.props.key ?? ""}`;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    const key = `${kind} ${counts.get(kind)}`;
    const node = old.get(key) ?? created(parent, tag);
    old.delete(key);
    const before = drawn.get(node)?.tag;
    if (typeof tag === "string") {
      if (before !== tag) node.textContent = tag;
    } else if (before !== tag) {
      patch(/** @type {HTMLElement} */ (node), typeof before === "object" ? before.props : {}, tag);
    }
    drawn.set(node, { key, tag });
    return node;
  });
  for (const node of old.values()) node.remove();
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

/** @param {Element} parent @param {Tag | string} tag */
function created(parent, tag) {
  if (typeof tag === "string") return document.createTextNode(tag);
  const name = tag.selector.split(".")[0];
  return name === "svg" || parent.namespaceURI === SVG
    ? document.createElementNS(SVG, name)
    : document.createElement(name);
}

/** @param {HTMLElement} element @param {Props} before @param {Tag} tag */
function patch(element, before, { selector, props, children }) {
  const conditions = props.class ?? {};
  const classes = [...selector.split(".").slice(1), ...Object.keys(conditions).filter((name) => conditions[name])];
  if (classes.join(" ") !== (element.getAttribute("class") ?? "")) element.setAttribute("class", classes.join(" "));
  for (const name of Object.keys({ ...before.vars, ...props.vars })) {
    element.style.setProperty(`--${name}`, props.vars?.[name] ?? "");
  }
  patchChildren(element, children); // Children go first, because a select needs its options before its value.
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name];
    if (value === before[name] || ["key", "class", "vars"].includes(name)) continue;
    if (name === "value") {
      if (Reflect.get(element, name) !== String(value ?? "")) Reflect.set(element, name, value ?? "");
    } else if (name.startsWith("on")) Reflect.set(element, name, value ? thenRedraw(value) : null);
    else if (name === "checked") Reflect.set(element, name, value);
    else if (name.startsWith("aria-") && typeof value === "boolean") element.setAttribute(name, String(value));
    else if (value === false || value === null || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : value);
  }
}

/** A handler that returns a promise is followed by a second redraw, once that has settled. @param {Function} handler */
function thenRedraw(handler) {
  return (/** @type {Event} */ event) => {
    const result = handler.call(event.currentTarget, event);
    redraw();
    return result instanceof Promise ? result.finally(() => redraw()) : result;
  };
}
