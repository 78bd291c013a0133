// Views describe elements as plain objects, and `render` patches the page to match. Patching keeps focus, scroll
// and a half-finished click alive across updates, and text can only ever become a text node.

const SVG = "http://www.w3.org/2000/svg";

/** @type {WeakMap<Node, Markup>} */
const described = new WeakMap();

/**
 * @param {string} selector A tag with its classes, such as "button.chip".
 * @param {Props | Child} [first] Attributes and `on...` handlers, if it has any. When `key` changes it is made afresh.
 * @param {...Child} rest
 * @returns {Markup}
 */
export function h(selector, first, ...rest) {
  const hasProps = first?.constructor === Object && !Object.hasOwn(Object(first), "tag");
  const props = /** @type {Props} */ (hasProps ? first : {});
  const children = hasProps ? rest : [/** @type {Child} */ (first), ...rest];
  const [tag, ...classes] = selector.split(".");
  const className = [...classes, props.class].flat().filter(Boolean).join(" ");
  return { tag, props: { ...props, class: className || null }, children };
}

/** @param {Element} parent @param {Child} children */
export function render(parent, children) {
  let node = parent.firstChild;
  for (const child of flatten(children)) {
    const patched = patch(parent, node, child);
    if (!node) parent.append(patched);
    else if (patched !== node) node.replaceWith(patched);
    node = patched.nextSibling;
  }
  while (node) {
    const surplus = node;
    node = node.nextSibling;
    surplus.remove();
  }
}

/**
 * An absent child keeps its place as empty text, so that its siblings stay put.
 * @param {Child} child @returns {(Markup | string)[]}
 */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (child && typeof child === "object") return [child];
  return [child || child === 0 ? String(child) : ""];
}

/** @param {Element} parent @param {ChildNode | null} node @param {Markup | string} wanted @returns {ChildNode} */
function patch(parent, node, wanted) {
  if (typeof wanted === "string") {
    if (!(node instanceof Text)) return new Text(wanted);
    if (node.data !== wanted) node.data = wanted;
    return node;
  }
  const before = node && described.get(node);
  const reusable = before?.tag === wanted.tag && before.props.key === wanted.props.key;
  const element = reusable ? /** @type {HTMLElement} */ (node) : create(parent, wanted);
  render(element, wanted.children);
  update(element, reusable ? before.props : {}, wanted.props);
  described.set(element, wanted);
  return element;
}

/** @param {Element} parent @param {Markup} markup */
function create(parent, { tag, props }) {
  const isSvg = tag === "svg" || parent.namespaceURI === SVG;
  const element = isSvg ? document.createElementNS(SVG, tag) : document.createElement(tag);
  if (props.autofocus) queueMicrotask(() => focus(element));
  return element;
}

/** @param {HTMLElement | SVGElement} element @param {Props} before @param {Props} after */
function update(element, before, after) {
  for (const name in { ...before, ...after }) {
    const value = after[name];
    if (name === "value" || name === "checked" || name.startsWith("on")) {
      if (Reflect.get(element, name) !== value) Reflect.set(element, name, value);
    } else if (value === before[name] || name === "key") continue;
    else if (name === "style") element.style.cssText = value ?? "";
    else if (value == null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
}

/** @param {HTMLElement | SVGElement} element */
export function focus(element) {
  element.focus({ preventScroll: true });
  if (element instanceof HTMLInputElement) element.select();
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * An input handler that is given the field's text.
 * @param {(value: string) => void} handle
 */
export function withValue(handle) {
  return (/** @type {Event} */ event) => handle(/** @type {HTMLInputElement} */ (event.target).value);
}
