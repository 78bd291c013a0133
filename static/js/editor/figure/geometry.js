// Boxes are [left, top, right, bottom], so `box[axis]` and `box[axis + 2]` are the two edges along an axis.

export const AXES = /** @type {const} */ ([0, 1]);

/** @param {(axis: Axis) => [number, number]} span @returns {Box} */
export function boxFrom(span) {
  const [[left, right], [top, bottom]] = AXES.map(span);
  return [left, top, right, bottom];
}

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** @type {(box: Box, axis: Axis) => number} */
export const size = (box, axis) => box[axis + 2] - box[axis];

/** @type {(box: Box) => XY} */
export const centre = (box) => [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];

/** @type {(box: Box, point: XY) => boolean} */
export const contains = (box, point) => AXES.every((axis) => box[axis] <= point[axis] && point[axis] <= box[axis + 2]);

/**
 * The share of the shorter box that the two have in common along an axis.
 * @type {(a: Box, b: Box, axis: Axis) => number}
 */
export const overlap = (a, b, axis) =>
  (Math.min(a[axis + 2], b[axis + 2]) - Math.max(a[axis], b[axis])) / Math.min(size(a, axis), size(b, axis));

/** @type {(a: Box, b: Box) => boolean} */
export const intersects = (a, b) => AXES.every((axis) => a[axis] < b[axis + 2] && b[axis] < a[axis + 2]);

/**
 * Row by row, as the server counts a method's tiles: what starts above the middle of a row's first box is in that row.
 * @template {{box: Box}} T @param {T[]} parts
 */
export function inReadingOrder(parts) {
  /** @type {T[][]} */
  const rows = [];
  for (const part of parts.toSorted((a, b) => a.box[1] - b.box[1])) {
    const row = rows.at(-1);
    if (row && part.box[1] < centre(row[0].box)[1]) row.push(part);
    else rows.push([part]);
  }
  return rows.flatMap((row) => row.sort((a, b) => a.box[0] - b.box[0]));
}

/** @type {(a: XY, b: XY) => Box} */
export const between = (a, b) => boxFrom((axis) => [Math.min(a[axis], b[axis]), Math.max(a[axis], b[axis])]);

/** @type {(boxes: Box[]) => Box} */
export const union = (boxes) =>
  boxFrom((axis) => [Math.min(...boxes.map((box) => box[axis])), Math.max(...boxes.map((box) => box[axis + 2]))]);

/** @type {(point: XY, bounds: Box) => XY} */
export const inside = ([x, y], bounds) => [clamp(x, bounds[0], bounds[2]), clamp(y, bounds[1], bounds[3])];

/** @template {{box: Box}} T @param {T[]} parts @param {XY} point @returns {T | undefined} */
export function smallestAt(parts, point) {
  const area = (/** @type {T} */ { box }) => size(box, 0) * size(box, 1);
  return parts.filter(({ box }) => contains(box, point)).sort((a, b) => area(a) - area(b))[0];
}

/**
 * Move boxes as one, no further than the bounds allow.
 * @param {Box[]} boxes @param {XY} by @param {Box} bounds
 */
export function shifted(boxes, by, bounds) {
  const whole = union(boxes);
  const step = AXES.map((axis) => clamp(by[axis], bounds[axis] - whole[axis], bounds[axis + 2] - whole[axis + 2]));
  return boxes.map((box) =>
    boxFrom((axis) => [
      Math.max(bounds[axis], box[axis] + step[axis]),
      Math.min(bounds[axis + 2], box[axis + 2] + step[axis]),
    ]),
  );
}

/**
 * Move some edges to a point and leave the others exactly as they are. An edge may cross its opposite.
 * @param {Box} box @param {number[]} edges Indices into the box. @param {XY} to @param {Box} bounds
 */
export function resized(box, edges, to, bounds) {
  const target = inside(to, bounds);
  return boxFrom((axis) => {
    const [a, b] = [axis, axis + 2].map((edge) => (edges.includes(edge) ? target[axis] : box[edge]));
    return Math.abs(a - b) < 1 ? [box[axis], box[axis + 2]] : [Math.min(a, b), Math.max(a, b)];
  });
}

/** @param {number} start @param {number} end @param {number} count @returns {Span[]} */
export function evenSpans(start, end, count) {
  const at = (/** @type {number} */ index) => (index === count ? end : start + ((end - start) * index) / count);
  return Array.from({ length: count }, (_, index) => [at(index), at(index + 1)]);
}

/**
 * A grid's boxes, in reading order.
 * @param {Spans} spans @returns {Box[]}
 */
export function cells([columns, rows]) {
  return rows.flatMap((row) => columns.map((column) => boxFrom((axis) => (axis ? row : column))));
}

/**
 * How far to move so that one of `values` meets the nearest line in reach.
 * @param {number[]} values @param {number[]} lines @param {number} reach
 */
export function snapOffset(values, lines, reach) {
  let best = reach;
  for (const line of lines)
    for (const value of values) if (Math.abs(line - value) < Math.abs(best)) best = line - value;
  return best === reach ? 0 : best;
}

/**
 * The box that is to `to` what this one is to `from`, and no larger than `to`.
 * @param {Box} box @param {Box} from @param {Box} to
 */
export function convert(box, from, to) {
  return boxFrom((axis) => {
    const place = (/** @type {number} */ value) =>
      clamp(to[axis] + ((value - from[axis]) * size(to, axis)) / size(from, axis), to[axis], to[axis + 2]);
    return [place(box[axis]), place(box[axis + 2])];
  });
}
