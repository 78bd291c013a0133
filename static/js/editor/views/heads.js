// Methods and examples as the heads of the figure's columns and rows, and the form that names a method.

import { changeMethod, completions, nameMethod, nameNextMethod, typeName } from "../actions/methods.js";
import { clickExample } from "../actions/points.js";
import { panelsOfMethod } from "../content/panels.js";
import { exampleNumber, find, methodName, ROLES } from "../content/parts.js";
import { byId, focus, h, withValue } from "../dom.js";
import { clamp, size } from "../figure/geometry.js";
import { headSpace, headsOf } from "../figure/heads.js";
import { toScreen, viewOf } from "../figure/viewport.js";
import { set } from "../store.js";
import { button, chip, icon, kbd } from "./controls.js";

/** @param {State} state */
export function heads(state) {
  const { content, examples, naming, sheet } = state;
  const { example } = headsOf(content.panels);
  const method = methodHeads(state);
  const methodHead = (/** @type {Head} */ { key, box }) => {
    const { role = "other" } = find(content.methods, key) ?? {};
    const name = methodName(content, key);
    const face = [h("strong", name), h("small", role === "proposed" && icon("star"), ROLES[role][0])];
    return button(face, () => nameMethod(naming === key ? null : key), {
      class: ["ed-head is-method", method.axis === null && "is-inset"],
      style: styleOf(headBox(state, method.axis, box, "method")),
      title: `${name}: ${ROLES[role][1].toLowerCase()}`,
      "data-role": role,
      "aria-expanded": naming === key,
      disabled: !sheet.editable,
    });
  };
  const exampleHead = (/** @type {Head} */ { key, box }) =>
    h(
      "button.ed-head.is-example",
      {
        style: styleOf(headBox(state, example.axis, box, "example")),
        "aria-label": `Example ${exampleNumber(content, key)}`,
        title: "Work on this example. Shift adds it to those already chosen.",
        "aria-pressed": examples.includes(key),
        onclick: (/** @type {MouseEvent} */ event) =>
          clickExample(key, event.shiftKey || event.ctrlKey || event.metaKey),
      },
      example.axis === 0 && size(box, 0) * viewOf(state).scale > 100 && "Example ",
      exampleNumber(content, key),
      content.points.some((point) => point.example === key && point.confirmed) && icon("check"),
    );
  return [h("div", method.heads.map(methodHead)), h("div", example.heads.map(exampleHead))];
}

/** Names that sit on panels follow the chosen example, so that each example can be checked. @param {State} state @returns {HeadRow} */
function methodHeads({ content, examples }) {
  const row = headsOf(content.panels).method;
  if (row.axis !== null) return row;
  const chosen = content.panels.filter(({ example }) => example === examples[0]);
  return {
    axis: null,
    heads: row.heads.map(({ key, box }) => ({ key, box: chosen.find(({ method }) => method === key)?.box ?? box })),
  };
}

/** Heads keep to the stage's edge when the figure is zoomed past it. @param {State} state @param {Axis | null} axis @param {Box} box @param {"method" | "example"} kind @returns {Box} */
function headBox(state, axis, box, kind) {
  const view = viewOf(state);
  const [left, top, right, bottom] = toScreen(view, box);
  const [width, height] = headSpace(headsOf(state.content.panels));
  const figure = toScreen(view, state.sheet.figure.box);
  const [x, y] = [Math.max(figure[0], width + 4) - 6, Math.max(figure[1], height + 4) - 6];
  if (axis === 0) return [left, y - (kind === "method" ? 36 : 26), right, y];
  if (axis === 1) return [x - (kind === "method" ? 114 : 28), top, x, bottom];
  return kind === "method" ? [left + 1, top + 1, right - 1, top + 18] : [left + 1, bottom - 25, left + 33, bottom - 1];
}

/** @param {Box} box */
function styleOf(box) {
  return `left: ${box[0]}px; top: ${box[1]}px; --width: ${size(box, 0)}px; height: ${size(box, 1)}px`;
}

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
      style: `left: ${clamp(left, 8, state.stage[0] - 308)}px; top: ${clamp(top, 8, state.stage[1] - 250)}px`,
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
