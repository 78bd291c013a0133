// Naming a method, once for all its panels.

import { changePanels, mergeMethods, panelsOfMethod } from "../content/panels.js";
import { change, find, keysOf } from "../content/parts.js";
import { edit } from "../history.js";
import { set, state, tell } from "../store.js";

const same = (/** @type {string} */ a, /** @type {string} */ b) => a.trim().toLowerCase() === b.trim().toLowerCase();

/** @param {Key} key @param {Partial<Method>} changes @param {unknown} [gesture] */
export function changeMethod(key, changes, gesture) {
  const content = { ...state.content, methods: change(state.content.methods, [key], () => changes) };
  edit(
    changePanels(content, panelsOfMethod(content, key), () => ({})),
    gesture,
  );
}

/**
 * Known names that fit what is typed and that this figure does not use yet.
 * @param {State} state @param {Method} method
 */
export function completions({ sheet, content }, { name }) {
  const typed = name.trim().toLowerCase();
  return sheet.known_methods
    .filter(
      (known) =>
        known.name.toLowerCase().includes(typed) && !content.methods.some((other) => same(other.name, known.name)),
    )
    .slice(0, 5);
}

/**
 * A known name brings its role along, in plain sight and before the name is finished.
 * @param {Key} key @param {string} name
 */
export function typeName(key, name) {
  const roleOf = (/** @type {string} */ text) =>
    state.sheet.known_methods.find((known) => same(known.name, text))?.role;
  const before = find(state.content.methods, key);
  const outgrown =
    before &&
    roleOf(before.name) === before.role &&
    !name.startsWith(`${before.name} `) &&
    name.length > before.name.length;
  changeMethod(key, { name, role: roleOf(name) ?? (outgrown ? "baseline" : before?.role) }, key);
  set({ cursor: -1 });
}

/** @param {Key | null} key The method to name next, if any. */
export function nameMethod(key) {
  const { methods } = state.content;
  const done = find(methods, state.naming);
  const twin = done?.name.trim() && methods.find((other) => other !== done && same(other.name, done.name));
  if (done && twin && edit(mergeMethods(state.content, done.key, twin.key)))
    tell(`Joined with the other “${twin.name}”.`);
  set({ naming: key, cursor: -1 });
}

export function nameNextMethod() {
  const keys = keysOf(state.content.methods);
  nameMethod(keys[keys.indexOf(state.naming ?? "") + 1] ?? null);
}
