// The only place where the figure's units meet screen pixels: screen = figure * scale + offset.

import { set, state } from "../store.js";
import { AXES, boxFrom, centre, clamp, size } from "./geometry.js";
import { headSpace, headsOf } from "./heads.js";

const MARGIN = 14;

/**
 * The chosen view, or else the whole figure.
 * @param {State} state @returns {View}
 */
export function viewOf(state) {
  return state.view ?? fitted(state, state.sheet.figure.box);
}

/** @param {State} state @param {Box} box @returns {View} */
function fitted({ stage, content }, box) {
  const reserved = headSpace(headsOf(content.panels));
  const room = AXES.map((axis) => Math.max(stage[axis] - reserved[axis] - 2 * MARGIN, 1));
  const scale = Math.min(...AXES.map((axis) => room[axis] / size(box, axis)));
  const [x, y] = AXES.map((axis) => reserved[axis] + MARGIN + room[axis] / 2 - centre(box)[axis] * scale);
  return { scale, offset: [x, y] };
}

/** @type {(view: View, box: Box) => Box} */
export const toScreen = ({ scale, offset }, box) =>
  boxFrom((axis) => [box[axis] * scale + offset[axis], box[axis + 2] * scale + offset[axis]]);

/** @type {(view: View, point: XY) => XY} */
export const toFigure = ({ scale, offset }, [x, y]) => [(x - offset[0]) / scale, (y - offset[1]) / scale];

/**
 * 1 when the whole figure just fits.
 * @param {State} state
 */
export function zoomOf(state) {
  return viewOf(state).scale / fitted(state, state.sheet.figure.box).scale;
}

/** @param {number} factor @param {XY} [around] The point of the stage that stays where it is. */
export function zoomBy(factor, around = [state.stage[0] / 2, state.stage[1] / 2]) {
  const view = viewOf(state);
  const zoom = zoomOf(state);
  const scale = (view.scale * clamp(zoom * factor, 0.5, 32)) / zoom;
  const [x, y] = toFigure(view, around);
  set({ view: { scale, offset: [around[0] - x * scale, around[1] - y * scale] } });
}

/**
 * Some of the figure always stays in sight.
 * @param {XY} by
 */
export function panBy(by) {
  const view = viewOf(state);
  const shown = toScreen(view, state.sheet.figure.box);
  const [x, y] = AXES.map(
    (axis) => view.offset[axis] + clamp(by[axis], 80 - shown[axis + 2], state.stage[axis] - 80 - shown[axis]),
  );
  set({ view: { ...view, offset: [x, y] } });
}

/** @param {Box} box */
export function zoomTo(box) {
  set({ view: fitted(state, box) });
}

/**
 * Pan to a box if its middle is out of sight.
 * @param {Box} box
 */
export function reveal(box) {
  const middle = centre(toScreen(viewOf(state), box));
  const [x, y] = AXES.map((axis) =>
    middle[axis] < 0 || middle[axis] > state.stage[axis] ? state.stage[axis] / 2 - middle[axis] : 0,
  );
  if (x || y) panBy([x, y]);
}
