// One example's crops side by side, with linked zoom.

import { chooseWinner, openPoints } from "../actions/points.js";
import { exampleNumber, isOutput, methodName, methodsIn, ROLES, tilesOf } from "../content/parts.js";
import { h } from "../dom.js";
import { size } from "../figure/geometry.js";
import { wheelFactor } from "../figure/gestures.js";
import { panLoupe, partOf, zoomLoupe } from "../figure/loupe.js";
import { chip, rectOf, viewBoxOf } from "./controls.js";

const CAPTION_PX = 42;
const GAP_PX = 12;

/** @param {State} state */
export function loupe(state) {
  const part = state.loupe;
  if (!part) return null;
  const { content, examples, stage } = state;
  const { figure } = state.sheet;
  const image = (content.crops === "clean" && figure.clean_image) || figure.image;
  const [point] = openPoints(state);
  const { example = examples[0], zoom = false, tile = 0 } = point ?? {};
  const crops = methodsIn(content, [example]).map((method) => {
    const tiles = [
      tilesOf(content, method.key, { example, zoom }),
      tilesOf(content, method.key, { example, zoom: !zoom }),
    ];
    return { method, box: (tiles[0][tile] ?? tiles.flat()[0]).box };
  });
  if (!crops.length) return null;
  const aspect = Math.min(...crops.map(({ box }) => size(box, 0) / size(box, 1)));
  const { columns, width } = arrange(stage, crops.length, aspect);
  const cell = (/** @type {(typeof crops)[number]} */ { method, box }) =>
    h(
      "figure",
      h(
        "svg",
        { viewBox: viewBoxOf(partOf(box, part)), onwheel, onpointerdown, onpointermove },
        h("image", { href: image, preserveAspectRatio: "none", ...rectOf(figure.box) }),
        content.masks.map((mask) => h("rect.ed-mask", rectOf(mask.box))),
      ),
      h(
        "figcaption",
        h("strong", methodName(content, method.key)),
        point && !point.reason && isOutput(method)
          ? winnerChip(content, point, method.key)
          : h("small", ROLES[method.role][0]),
      ),
    );
  return h(
    "div.ed-loupe",
    {
      style: `grid-template-columns: repeat(${columns}, ${width}px)`,
      role: "group",
      "aria-label": `Example ${exampleNumber(content, example)}, side by side`,
    },
    crops.map(cell),
  );
}

/** @param {Content} content @param {Point} point @param {Key} method */
function winnerChip(content, { winner }, method) {
  const text = winner === method ? "Winner" : "Make winner";
  return chip(text, winner === method, () => chooseWinner(method), {
    "aria-label": `${text}: ${methodName(content, method)}`,
  });
}

/**
 * The fewest columns that give the widest cells.
 * @param {XY} stage @param {number} cells @param {number} aspect
 */
function arrange([width, height], cells, aspect) {
  const layouts = Array.from({ length: cells }, (_, index) => {
    const [columns, rows] = [index + 1, Math.ceil(cells / (index + 1))];
    const fitting = Math.min((width - GAP_PX) / columns - GAP_PX, ((height - GAP_PX) / rows - CAPTION_PX) * aspect);
    return { columns, width: Math.floor(fitting) };
  });
  return layouts.sort((a, b) => b.width - a.width)[0];
}

/** @param {Event} event */
const frameOf = (event) => /** @type {Element} */ (event.currentTarget).getBoundingClientRect();

/** @param {WheelEvent} event */
function onwheel(event) {
  event.preventDefault();
  const { left, top, width, height } = frameOf(event);
  zoomLoupe(wheelFactor(event), [(event.clientX - left) / width, (event.clientY - top) / height]);
}

/** @param {PointerEvent} event */
function onpointerdown(event) {
  /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
}

/** @param {PointerEvent} event */
function onpointermove(event) {
  const { width, height } = frameOf(event);
  if (event.buttons) panLoupe([event.movementX / width, event.movementY / height]);
}
