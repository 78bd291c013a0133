// Methods and examples as the heads of the figure's columns and rows.

import { nameMethod } from "../actions/methods.js";
import { clickExample } from "../actions/points.js";
import { exampleNumber, find, methodName, ROLES } from "../content/parts.js";
import { h } from "../dom.js";
import { size } from "../figure/geometry.js";
import { headSpace, headsOf } from "../figure/heads.js";
import { toScreen, viewOf } from "../figure/viewport.js";
import { button, icon } from "./controls.js";

/** @param {State} state */
export function heads(state) {
  const { content, examples, naming, sheet } = state;
  const { example } = headsOf(content.panels);
  const method = methodHeads(state);
  const methodHead = (/** @type {Head} */ { key, box }) => {
    const { role = "other" } = find(content.methods, key) ?? {};
    const name = methodName(content, key);
    const face = [h("strong", name), h("small", role === "proposed" && icon("star"), ROLES[role][0])];
    const place = headBox(state, method.axis, box, "method");
    return button(face, () => nameMethod(naming === key ? null : key), {
      class: [
        "ed-head is-method",
        method.axis === null && "is-inset",
        method.axis === 0 && size(place, 0) < 76 && "is-narrow",
      ],
      style: styleOf(place),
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

/**
 * Names that sit on panels follow the chosen example, so that each example can be checked.
 * @param {State} state @returns {HeadRow}
 */
export function methodHeads({ content, examples }) {
  const row = headsOf(content.panels).method;
  if (row.axis !== null) return row;
  const chosen = content.panels.filter(({ example }) => example === examples[0]);
  return {
    axis: null,
    heads: row.heads.map(({ key, box }) => ({ key, box: chosen.find(({ method }) => method === key)?.box ?? box })),
  };
}

/**
 * Heads keep to the stage's edge when the figure is zoomed past it.
 * @param {State} state @param {Axis | null} axis @param {Box} box @param {"method" | "example"} kind @returns {Box}
 */
export function headBox(state, axis, box, kind) {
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
