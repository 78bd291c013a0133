// The loupe shows the same part of every crop. That part is a box in fractions of a crop.

import { set, state } from "../store.js";
import { boxFrom, clamp, shifted, size } from "./geometry.js";

/** @type {Box} */
export const WHOLE_CROP = [0, 0, 1, 1];

/** @param {number} factor @param {XY} [around] In fractions of what is shown. */
export function zoomLoupe(factor, around = [0.5, 0.5]) {
  const part = state.loupe ?? WHOLE_CROP;
  const side = clamp(size(part, 0) / factor, 1 / 16, 1);
  const start = (/** @type {Axis} */ axis) => clamp(part[axis] + (size(part, axis) - side) * around[axis], 0, 1 - side);
  set({ loupe: boxFrom((axis) => [start(axis), start(axis) + side]) });
}

/** @param {XY} by In fractions of what is shown. */
export function panLoupe([x, y]) {
  const part = state.loupe ?? WHOLE_CROP;
  set({ loupe: shifted([part], [-x * size(part, 0), -y * size(part, 1)], WHOLE_CROP)[0] });
}

/** @param {Box} crop @param {Box} part */
export function partOf(crop, part) {
  return boxFrom((axis) => [
    crop[axis] + part[axis] * size(crop, axis),
    crop[axis] + part[axis + 2] * size(crop, axis),
  ]);
}
