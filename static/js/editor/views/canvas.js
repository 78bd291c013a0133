// The figure and what is drawn over it, in layers, so that a drag redraws only the top one.
// Outlines only: a tint would change the very colours that a claim is about.

import { panelsBeside } from "../actions/grid.js";
import { openPoints } from "../actions/points.js";
import { studyFigure } from "../actions/sheets.js";
import { pick, shapesOf, tilesOf } from "../content/parts.js";
import { h } from "../dom.js";
import { cells, centre, convert, size } from "../figure/geometry.js";
import { toScreen, viewOf } from "../figure/viewport.js";
import { tell } from "../store.js";
import { rectOf } from "./controls.js";

/** Each handle moves these edges of the box. */
const HANDLES = ["01", "1", "21", "2", "23", "3", "03", "0"];

/**
 * The figure as printed, with its labels, and over that the clean crops of the accepted panels.
 * Its size comes from the server, so nothing waits for an image to load.
 * @param {State} state
 */
export function picture(state) {
  const { figure, urls } = state.sheet;
  const { width, height } = figure;
  const shown = toScreen(viewOf(state), figure.box);
  const scale = [size(shown, 0) / width, size(shown, 1) / height];
  const style = `transform: translate(${shown[0]}px, ${shown[1]}px) scale(${scale});`;
  const common = { key: urls.page, width, height, draggable: "false" };
  const onerror = () => tell("The figure's image could not be loaded. Reload the page to try again.");
  return [
    h("img", { ...common, src: figure.image, alt: figure.label, style, onload: studyFigure, onerror }),
    figure.clean_image &&
      h("img", {
        ...common,
        src: figure.clean_image,
        alt: "",
        style: `${style} clip-path: path("${cleanParts(state)}")`,
      }),
  ];
}

/**
 * A path in the image's pixels.
 * @param {State} state
 */
function cleanParts({ sheet: { figure }, content }) {
  const cleaned = content.crops === "clean" ? content.panels.filter(({ origin }) => origin !== "proposed") : [];
  return `M0 0${pathOf(cleaned.map(({ box }) => convert(box, figure.box, [0, 0, figure.width, figure.height])))}`;
}

/** @param {State} state */
export function outlines(state) {
  const { content } = state;
  const view = viewOf(state);
  const placed = (state.grid ? panelsBeside(content, state.grid) : content.panels).map((panel) => ({
    panel,
    box: toScreen(view, panel.box),
  }));
  return [
    h("path.ed-halo", { d: pathOf(placed.map(({ box }) => box)) }),
    h(
      "g",
      placed.map(({ panel, box }) => h("rect.ed-panel", { ...rectOf(box), "data-origin": panel.origin })),
    ),
    h(
      "g",
      content.masks.map(({ box }) => h("rect.ed-mask", rectOf(toScreen(view, box)))),
    ),
    h(
      "g",
      placed.map(({ panel, box }) => panel.zoom && magnifier(box)),
    ),
    placed.flatMap(({ panel, box }) =>
      panel.method ? [] : tag(size(box, 0) > 80 ? "No method" : "?", [centre(box)[0], box[1] + 2]),
    ),
  ];
}

/**
 * The chosen examples, and who wins in them.
 * @param {State} state
 */
export function emphasis(state) {
  const { content, examples, grid } = state;
  if (grid) return null;
  const view = viewOf(state);
  const chosen = content.panels.filter(
    ({ example, origin }) => examples.includes(example ?? "") && origin !== "proposed",
  );
  const mark = (/** @type {Point} */ point, /** @type {Key | null} */ method) => {
    const panel = method && tilesOf(content, method, point)[point.tile];
    if (!panel) return null;
    const box = toScreen(view, panel.box);
    const kind = method === point.winner ? "winner" : "rival";
    const name = kind === "rival" ? "Rival" : point.confirmed ? "★ Winner" : "★ Winner?";
    return h(
      `g.is-${kind}`,
      h("rect.ed-candidate", rectOf(box)),
      tag(size(box, 0) > 56 ? name : name[0], [centre(box)[0], box[3] - (size(box, 1) > 36 ? 14 : 0)]),
    );
  };
  return [
    h("path.ed-chosen", { d: pathOf(chosen.map(({ box }) => toScreen(view, box))) }),
    openPoints(state).map((point) => [...point.rivals, point.winner].map((method) => mark(point, method))),
  ];
}

/**
 * The selection, its handles, and whatever is being drawn.
 * @param {State} state
 */
export function overlay(state) {
  const { drag, grid, selection } = state;
  const view = viewOf(state);
  const selected = (drag?.shapes ?? pick(shapesOf(state.content), selection)).map(({ box }) => toScreen(view, box));
  const drawn = [...(grid ? cells(grid.spans) : []), ...(drag?.outline ? [drag.outline] : [])].map((box) =>
    toScreen(view, box),
  );
  return [
    h("path.ed-halo.is-wide", { d: pathOf([...selected, ...drawn]) }),
    h("path.ed-selected", { d: pathOf(selected) }),
    h("path.ed-drawn", { d: pathOf(drawn) }),
    selected.length === 1 && HANDLES.map((edges) => handle(selected[0], edges)),
  ];
}

/** @param {Box} box @param {string} edges */
function handle(box, edges) {
  const at = centre(box);
  for (const edge of [...edges].map(Number)) at[edge % 2] = box[edge];
  return h("rect.ed-handle", { x: at[0] - 4, y: at[1] - 4, width: 8, height: 8, rx: 2, "data-edges": edges });
}

/** @param {string} text @param {XY} at The middle of its top edge. */
function tag(text, [x, y]) {
  const width = text.length * 6.5 + 10;
  return h("g.ed-tag", h("rect", { x: x - width / 2, y, width, height: 16, rx: 4 }), h("text", { x, y: y + 12 }, text));
}

/**
 * Marks a zoom tile.
 * @param {Box} box
 */
function magnifier([, , right, bottom]) {
  return h("path.ed-magnifier", { d: `M${right - 3} ${bottom - 3}l-3-3a3 3 0 1 0-4.2-4.2a3 3 0 1 0 4.2 4.2` });
}

/** @param {Box[]} boxes */
function pathOf(boxes) {
  return boxes.map(([left, top, right, bottom]) => `M${left} ${top}H${right}V${bottom}H${left}z`).join("");
}
