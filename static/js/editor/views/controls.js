// The small parts that all views are built from.

import { h } from "../dom.js";

const ICONS = {
  back: "M10 3 5 8l5 5",
  next: "m6 3 5 5-5 5",
  close: "m4 4 8 8m0-8-8 8",
  check: "m3 8.5 3.2 3.2L13 4.5",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  undo: "M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
  redo: "m10.5 3 3 3-3 3m3-3H6a3.5 3.5 0 0 0 0 7h3",
  history: "M2.2 8.5a5.8 5.8 0 1 0 1.3-4.2M3 1.8v3h3M8 5v3.3l2.2 1.4",
  help: "M14.5 8a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0M6.2 6.3A1.8 1.8 0 1 1 8 8.2v.9m0 2.1v.1",
  select: "m3.5 2 9 5.5-4 1.2-1.7 4.3z",
  box: "M9 13H2.5V3h11v5m-1 2v5M10 12.5h5",
  grid: "M2 3h12v10H2zm0 5h12M6 3v10m4-10v10",
  mask: "M2 4.5h12v7H2zm1 7 5-7m-1 7 5-7",
  swap: "M3 13V7a2 2 0 0 1 2-2h8m-2.5-2.5L13 5l-2.5 2.5M.8 10.8 3 13l2.2-2.2",
  join: "M2 2.5h12v11H2zm3 3h2v2H5zm4 0h2v2H9zM5 10.5h6",
  compare: "M1.5 3.5h5.5v9H1.5zm7.5 0h5.5v9H9z",
  fit: "M2 6V2.5h3.5m5 0H14V6m0 4v3.5h-3.5m-5 0H2V10",
  search: "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0m-1.2 3.3L14 14",
  page: "M3.5 1.5h6l3 3v10h-9zM6 8h4m-4 3h4",
  trash: "M2.5 4h11M6 4V2h4v2M4 4l.6 10h6.8L12 4",
  warns: "M8 2 1.5 13.5h13zm0 4.5v3m0 2v.1",
  blocks: "M5.3 1.5h5.4l3.8 3.8v5.4l-3.8 3.8H5.3l-3.8-3.8V5.3zM8 4.8v3.8m0 2.3v.1",
  star: "m8 1.8 1.9 4 4.3.6-3.1 3 .7 4.4L8 11.7l-3.8 2.1.7-4.4-3.1-3 4.3-.6z",
  theme: "M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7",
  dots: "M3.5 8h.1M8 8h.1m4.4 0h.1",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {Icon} name */
export function icon(name) {
  return h(`svg.ed-icon.is-${name}`, { viewBox: "0 0 16 16", "aria-hidden": true }, h("path", { d: ICONS[name] }));
}

const ON_MAC = navigator.platform.startsWith("Mac");

/** @param {string} keys */
const keyName = (keys) => (ON_MAC ? keys.replace("Ctrl+", "⌘") : keys);

/** @param {string} keys */
export const kbd = (keys) => h("kbd", { "aria-hidden": true }, keyName(keys));

/** @param {Child} face @param {() => unknown} onclick @param {Props} [props] */
export const button = (face, onclick, props) =>
  h(props?.class ? "button" : "button.ed-button", { type: "button", onclick, ...props }, face);

/** @param {Icon} name @param {string} label @param {() => unknown} onclick @param {Props} [props] */
export const iconButton = (name, label, onclick, props) =>
  button(icon(name), onclick, { class: "ed-ghost", "aria-label": label, title: label, ...props });

/**
 * A button that does what a command's key does, and says which key that is.
 * @param {State} state @param {Command} command @param {Child} face @param {Props} [props]
 */
export function commandButton(state, command, face, props) {
  const title = `${command.label} (${keyName(command.shown)})`;
  return button(face, () => command.run(0), { title, disabled: !command.when(state), ...props });
}

/** @param {State} state @param {Command} command @param {Icon} name */
export const commandIcon = (state, command, name) =>
  commandButton(state, command, icon(name), { class: "ed-ghost", "aria-label": command.label });

/** @param {Child} face @param {boolean} pressed @param {() => unknown} onclick @param {Props} [props] */
export const chip = (face, pressed, onclick, props) =>
  button([pressed && icon("check"), face], onclick, { class: "ed-chip", "aria-pressed": pressed, ...props });

/**
 * @param {string} label @param {string} value @param {string[][]} options Values with their texts.
 * @param {(value: string) => void} choose
 */
export function select(label, value, options, choose) {
  const onchange = (/** @type {Event} */ event) => choose(/** @type {HTMLSelectElement} */ (event.target).value);
  const listed = options.some(([key]) => key === value);
  return h(
    "select.ed-field",
    { "aria-label": label, value, onchange },
    !listed && h("option", { value, disabled: true }, "Choose…"),
    options.map(([key, text]) => h("option", { value: key }, text)),
  );
}

/** @param {number} step @param {string} title @param {...Child} extras */
export const heading = (step, title, ...extras) =>
  h("div.ed-heading", h("h2", h("span.ed-step", { "aria-hidden": true }, step), title), extras);

/** @param {Box} box */
export const rectOf = ([left, top, right, bottom]) => ({ x: left, y: top, width: right - left, height: bottom - top });

/** @param {Box} box */
export const viewBoxOf = (box) => Object.values(rectOf(box)).join(" ");

/**
 * Bring the matching element into sight once this round of drawing is over.
 * @param {string} selector
 */
export function scrollTo(selector) {
  queueMicrotask(() => document.querySelector(selector)?.scrollIntoView({ block: "nearest" }));
}

/**
 * A labelled row of a form.
 * @param {string} label @param {...Child} controls
 */
export const row = (label, ...controls) => [
  h("span.ed-label", { "aria-hidden": true }, label),
  h("div.ed-chips", { role: "group", "aria-label": label }, controls),
];
