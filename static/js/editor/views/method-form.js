// Names a method and gives it a role, once for all its panels.

import { changeMethod, completions, nameNextMethod, typeName } from "../actions/methods.js";
import { panelsOfMethod } from "../content/panels.js";
import { find, ROLES } from "../content/parts.js";
import { byId, focus, h, withValue } from "../dom.js";
import { clamp } from "../figure/geometry.js";
import { set } from "../store.js";
import { button, chip, kbd } from "./controls.js";
import { headBox, methodHeads } from "./heads.js";

/** @param {State} state */
export function methodForm(state) {
  const method = state.naming && find(state.content.methods, state.naming);
  const row = method && methodHeads(state);
  const head = row && find(row.heads, method.key);
  if (!head) return null;
  const anchor = headBox(state, row.axis, head.box, "method");
  // Clear of the label that the figure itself prints next to the head.
  const [left, top] = row.axis === 1 ? [anchor[2] + 90, anchor[1]] : [anchor[0], anchor[3] + 44];
  const offered = completions(state, method);
  const take = (/** @type {Partial<Method> | undefined} */ known) => {
    if (known) changeMethod(method.key, known, method.key);
    nameNextMethod();
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) set({ cursor: clamp(state.cursor + step, -1, offered.length - 1) });
    else if (event.key === "Enter" && !event.isComposing) take(offered[state.cursor]);
    else return;
    event.preventDefault();
  };
  const role = (/** @type {Role} */ key) =>
    chip(
      ROLES[key][0],
      method.role === key,
      () => {
        changeMethod(method.key, { role: key });
        focus(byId("method-name"));
      },
      { title: ROLES[key][1] },
    );
  return h(
    "form.ed-popover",
    {
      key: method.key,
      "aria-label": "Method",
      style: `left: ${clamp(left, 8, state.stage[0] - 308)}px; --top: ${clamp(top, 8, state.stage[1] - 300)}px`,
      onsubmit: (/** @type {Event} */ event) => event.preventDefault(),
    },
    h("input.ed-field", {
      id: "method-name",
      "aria-label": "Method name",
      placeholder: "Its name, as the figure gives it",
      value: method.name,
      maxlength: 300,
      autocomplete: "off",
      autofocus: true,
      oninput: withValue((name) => typeName(method.key, name)),
      onkeydown,
    }),
    h("div.ed-chips", { role: "group", "aria-label": "Role" }, /** @type {Role[]} */ (Object.keys(ROLES)).map(role)),
    h("p.ed-hint", `${ROLES[method.role][1]}.`),
    h(
      "div.ed-options",
      offered.map((known, index) =>
        button([known.name, h("small", ROLES[known.role][0])], () => take(known), {
          class: "ed-option",
          tabindex: -1,
          "aria-current": index === state.cursor,
        }),
      ),
    ),
    h(
      "div.ed-actions",
      button("Select its panels", () => set({ naming: null, selection: panelsOfMethod(state.content, method.key) })),
      button([method === state.content.methods.at(-1) ? "Done" : "Next", kbd("Enter")], nameNextMethod, {
        class: "ed-primary",
      }),
    ),
  );
}
