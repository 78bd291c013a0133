// Reads gutters and seams off the figure's pixels, for the drawing tools. Works in pixels of a small grey copy.

import { AXES, boxFrom, cells, convert, evenSpans, size } from "./geometry.js";

const LONGEST_SIDE = 1400;
const SMALLEST_TILE = 14;

/**
 * Decodes from the cached file, because that happens off the main thread and drawing the `<img>` does not.
 * @param {Sheet["figure"]} figure @returns {Promise<Pixels>}
 */
export async function readPixels(figure) {
  const shrink = Math.min(1, LONGEST_SIDE / Math.max(figure.width, figure.height));
  const [width, height] = [figure.width, figure.height].map((side) => Math.ceil(side * shrink));
  const file = await (await fetch(figure.image)).blob();
  const image = await createImageBitmap(file, { resizeWidth: width, resizeHeight: height });
  const canvas = new OffscreenCanvas(width, height);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, width, height);
  const grey = new Uint8Array(width * height);
  // The darkest channel, so that a bright colour is not taken for paper.
  for (let at = 0; at < grey.length; at++) grey[at] = Math.min(data[at * 4], data[at * 4 + 1], data[at * 4 + 2]);
  return { grey, frame: [0, 0, width, height], bounds: figure.box };
}

/**
 * The columns and rows of tiles in a region, without their labels.
 * @param {Pixels} pixels @param {Box} region @returns {Spans}
 */
export function findGrid(pixels, region) {
  const area = /** @type {Box} */ (convert(region, pixels.bounds, pixels.frame).map(Math.round));
  // Labels bridge gutters, so each direction is read again within what the other found.
  const roughRows = tileSpans(pixels, area, 1, [[area[0], area[2]]]);
  const columns = tileSpans(pixels, area, 0, roughRows);
  const rows = tileSpans(pixels, area, 1, columns);
  const toFigure = (/** @type {Span[]} */ spans, /** @type {Axis} */ axis) =>
    spans.map((span) => {
      const box = convert(
        boxFrom(() => span),
        pixels.frame,
        pixels.bounds,
      );
      return /** @type {Span} */ ([box[axis], box[axis + 2]]);
    });
  return [toFigure(columns, 0), toFigure(rows, 1)];
}

/**
 * Every tile of the figure, by cutting along gutters until none is left.
 * @param {Pixels} pixels
 */
export function findTiles(pixels) {
  return cut(pixels, pixels.frame).map((box) => ({ box: convert(box, pixels.frame, pixels.bounds) }));
}

/** @param {Pixels} pixels @param {Box} box @returns {Box[]} */
function cut(pixels, box) {
  if (AXES.some((axis) => size(box, axis) < SMALLEST_TILE)) return [];
  const whole = (/** @type {Axis} */ axis) => /** @type {Span} */ ([box[axis], box[axis + 2]]);
  for (const axis of /** @type {Axis[]} */ ([1, 0])) {
    const spans = inkedSpans(pixels, box, axis, [whole(axis ? 0 : 1)]);
    if (spans.length === 1 && spans[0][1] - spans[0][0] === size(box, axis)) continue;
    return spans.flatMap((span) =>
      cut(
        pixels,
        boxFrom((side) => (side === axis ? span : whole(side))),
      ),
    );
  }
  return cells([splitAtSeams(pixels, whole(0), 0, [whole(1)]), splitAtSeams(pixels, whole(1), 1, [whole(0)])]);
}

/** @param {Pixels} pixels @param {Box} area @param {Axis} axis @param {Span[]} across @returns {Span[]} */
function tileSpans(pixels, area, axis, across) {
  const spans = inkedSpans(pixels, area, axis, across).flatMap((span) => splitAtSeams(pixels, span, axis, across));
  const longest = Math.max(...spans.map(([start, end]) => end - start));
  const tiles = spans.filter(([start, end]) => end - start > longest * 0.35);
  return tiles.length ? tiles : [[area[axis], area[axis + 2]]];
}

/** @param {Pixels} pixels @param {Box} area @param {Axis} axis @param {Span[]} across */
function inkedSpans(pixels, area, axis, across) {
  /** @type {Span[]} */
  const spans = [];
  for (let line = area[axis]; line < area[axis + 2]; line++) {
    if (share(pixels, line, axis, across, (value) => value < 232) < 0.02) continue;
    const last = spans.at(-1);
    if (last?.[1] === line) last[1]++;
    else spans.push([line, line + 1]);
  }
  return spans;
}

/**
 * Tiles that touch are told apart by evenly spaced lines where the picture jumps.
 * @param {Pixels} pixels @param {Span} span @param {Axis} axis @param {Span[]} across
 */
function splitAtSeams(pixels, [start, end], axis, across) {
  const jumps = (/** @type {number} */ line) =>
    share(pixels, Math.round(line), axis, across, (value, before) => Math.abs(value - before) > 16);
  const isSeam = (/** @type {number} */ line) => {
    const usual = (jumps(line - 7) + jumps(line + 7)) / 2;
    return [-2, -1, 0, 1, 2, 3].some((off) => jumps(line + off) > 0.4 + usual * 0.6);
  };
  for (let count = Math.min(16, Math.floor((end - start) / (SMALLEST_TILE * 3))); count > 1; count--) {
    const spans = evenSpans(start, end, count);
    if (spans.slice(1).every(([line]) => isSeam(line)))
      return spans.map((span) => /** @type {Span} */ (span.map(Math.round)));
  }
  return evenSpans(start, end, 1);
}

/**
 * The share of one line's pixels that pass a test, which is also given the pixel two lines before.
 * @param {Pixels} pixels @param {number} line @param {Axis} axis @param {Span[]} across
 * @param {(value: number, before: number) => boolean} test
 */
function share({ grey, frame }, line, axis, across, test) {
  const [step, stride] = axis ? [frame[2], 1] : [1, frame[2]];
  let [passed, seen] = [0, 0];
  for (const [start, end] of across) {
    for (let along = start; along < end; along += 2, seen++) {
      const at = line * step + along * stride;
      if (test(grey[at], grey[at - 2 * step])) passed++;
    }
  }
  return passed / (seen || 1);
}
