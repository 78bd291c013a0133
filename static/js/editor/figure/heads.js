// Where the names of methods and the numbers of examples go: along the figure's edge where their panels form
// columns or rows, and on the panels themselves where they do not.

import { groupBy } from "../content/parts.js";
import { inReadingOrder, overlap, union } from "./geometry.js";

/** @type {WeakMap<Panel[], Heads>} */
const known = new WeakMap();

/** @param {Panel[]} panels @returns {Heads} */
export function headsOf(panels) {
  let heads = known.get(panels);
  if (!heads) {
    const method = arrange(panels, "method", [0, 1]);
    const free = /** @type {Axis[]} */ ([1, 0]).filter((axis) => axis !== method.axis);
    heads = { method, example: arrange(panels, "example", free) };
    known.set(panels, heads);
  }
  return heads;
}

/**
 * Screen pixels that the heads need, to the left of the figure and above it.
 * @param {Heads} heads @returns {XY}
 */
export function headSpace({ method }) {
  return [method.axis === 1 ? 120 : 40, 40];
}

/** @param {Panel[]} panels @param {"method" | "example"} field @param {Axis[]} axes @returns {HeadRow} */
function arrange(panels, field, axes) {
  const groups = [...groupBy(panels, (panel) => panel[field])].flatMap(([key, members]) =>
    key ? [members.map(({ box }) => ({ key, box }))] : [],
  );
  for (const axis of axes) {
    const heads = runs(groups.flat(), axis);
    if (heads) return { axis, heads };
  }
  return { axis: null, heads: groups.map((group) => inReadingOrder(group)[0]) };
}

/**
 * One head for each stretch of an axis that a single group fills; null if groups share a stretch.
 * @param {Head[]} parts @param {Axis} axis
 */
function runs(parts, axis) {
  /** @type {Head[]} */
  const heads = [];
  for (const part of parts.sort((a, b) => a.box[axis] + a.box[axis + 2] - b.box[axis] - b.box[axis + 2])) {
    const last = heads.at(-1);
    if (last?.key === part.key) last.box = union([last.box, part.box]);
    else if (last && overlap(last.box, part.box, axis) > 0.5) return null;
    else heads.push({ ...part });
  }
  for (const [index, head] of heads.slice(1).entries()) {
    head.box = /** @type {Box} */ (head.box.with(axis, Math.max(head.box[axis], heads[index].box[axis + 2])));
  }
  return heads;
}
