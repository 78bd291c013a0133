// The figure and what is drawn over it, in layers, so that a drag redraws only the top one.
// Outlines only: a tint would change the very colours that a claim is about.

import { openPoints } from "../actions/points.js";
import { preloadNextFigure } from "../actions/sheets.js";
import { pick, shapesOf, tilesOf } from "../content/parts.js";
import { h } from "../dom.js";
import { cells, centre, size } from "../figure/geometry.js";
import { findTiles, readPixels } from "../figure/tiles.js";
import { toScreen, viewOf } from "../figure/viewport.js";
import { state as current, set, tell } from "../store.js";
import { rectOf } from "./controls.js";

/** Each handle moves these edges of the box. */
const HANDLES = ["01", "1", "21", "2", "23", "3", "03", "0"];

/** @param {State} state */
export const imageUrl = ({ sheet: { figure }, content }) =>
  (content.crops === "clean" && figure.clean_image) || figure.image;

/** Its size comes from the server, so nothing waits for the image to load. @param {State} state */
export function picture(state) {
  const { figure, urls } = state.sheet;
  const shown = toScreen(viewOf(state), figure.box);
  const scale = [size(shown, 0) / figure.width, size(shown, 1) / figure.height];
  return h("img", {
    key: urls.page,
    src: imageUrl(state),
    alt: figure.label,
    width: figure.width,
    height: figure.height,
    draggable: "false",
    style: `transform: translate(${shown[0]}px, ${shown[1]}px) scale(${scale})`,
    onload: study,
    onerror: () => tell("The figure's image could not be loaded. Reload the page to try again."),
  });
}

/** @param {Event} event */
function study({ target }) {
  const image = /** @type {HTMLImageElement} */ (target);
  // After the next paint, so that the figure is seen first.
  requestAnimationFrame(() =>
    setTimeout(() => {
      if (!image.isConnected || !image.complete) return;
      const pixels = readPixels(image, current.sheet.figure.box);
      set({ pixels, tiles: findTiles(pixels) });
      preloadNextFigure();
    }),
  );
}

/** @param {State} state */
export function outlines(state) {
  const { content } = state;
  const view = viewOf(state);
  const placed = content.panels.map((panel) => ({ panel, box: toScreen(view, panel.box) }));
  return [
    h("path.ed-halo", { d: pathOf(placed.map(({ box }) => box)) }),
    h(
      "g",
      null,
      placed.map(({ panel, box }) => h("rect.ed-panel", { ...rectOf(box), "data-origin": panel.origin })),
    ),
    h(
      "g",
      null,
      content.masks.map(({ box }) => h("rect.ed-mask", rectOf(toScreen(view, box)))),
    ),
    placed.flatMap(({ panel, box }) => {
      const notes = [panel.zoom && "zoom", !panel.method && "no method"].filter(Boolean);
      return notes.length && size(box, 0) > 44 ? tag(notes.join(", "), [box[2] - 2, box[1] + 2], "end") : [];
    }),
  ];
}

/** The chosen examples, and who wins in them. @param {State} state */
export function emphasis(state) {
  const { content, examples } = state;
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
      null,
      h("rect.ed-candidate", rectOf(box)),
      tag(size(box, 0) > 56 ? name : name[0], [centre(box)[0], box[3] - 14], "middle"),
    );
  };
  return [
    h("path.ed-chosen", { d: pathOf(chosen.map(({ box }) => toScreen(view, box))) }),
    openPoints(state).map((point) => [...point.rivals, point.winner].map((method) => mark(point, method))),
  ];
}

/** The selection, its handles, and whatever is being drawn. @param {State} state */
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

/** @param {string} text @param {XY} at @param {"middle" | "end"} anchor */
function tag(text, [x, y], anchor) {
  const width = text.length * 6 + 10;
  const left = x - (anchor === "end" ? width : width / 2);
  return h(
    "g.ed-tag",
    null,
    h("rect", { x: left, y, width, height: 16, rx: 4 }),
    h("text", { x: left + width / 2, y: y + 12 }, text),
  );
}

/** @param {Box[]} boxes */
function pathOf(boxes) {
  return boxes.map(([left, top, right, bottom]) => `M${left} ${top}H${right}V${bottom}H${left}z`).join("");
}
