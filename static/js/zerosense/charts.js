// The charts of a suite and of a reader's run. Each is drawn where its page has a place for it.

import { COLOURS, chart, Plot, shortened } from "../charts.js";

/** @typedef {{ series: string, x: number, value: number, interval: number[] | null, flag?: string, natural?: number }} Dot */
/** @typedef {{ axis: string, byRatio: boolean, measure: string, sampler: string, dots: Dot[] }} Curves */
/** @typedef {{ series: string, from: number, to: number, share: number }} Bar */

/** @type {Record<string, string>} */
const SERIES = {
  Natural: COLOURS.good,
  "Shuffled words": "#0891b2",
  ZeroSense: COLOURS.accent,
  "Random letters": "#db2777",
  Prior: COLOURS.warm,
  "Raw OCR": COLOURS.plain,
  K: COLOURS.accent,
};
const PALETTE = [COLOURS.accent, COLOURS.warm, COLOURS.good, "#db2777", "#0891b2", "#a16207", COLOURS.plain];
const CALIBRATED = ["Raw OCR", "K"];
const LINE = 18;

const seriesIn = (/** @type {{ series: string }[]} */ rows) => [...new Set(rows.map((row) => row.series))];

/**
 * A legend inside the drawing, so that a downloaded chart has it too.
 * @param {string[]} names @param {string[]} colours @param {number} width
 */
function framed(names, colours, width) {
  let [left, row] = [0, 0];
  const places = names.map((name) => {
    const length = 28 + 7 * shortened(name).length;
    if (left && left + length > width - 70) [left, row] = [0, row + 1];
    left += length;
    return { dx: left - length, row };
  });
  const marks = places.flatMap((place, index) => {
    const at = { frameAnchor: "top-left", dy: LINE * (place.row - row) - 18, lineAnchor: "middle" };
    return [
      Plot.dot([0], { ...at, dx: place.dx + 4, r: 4, fill: colours[index] }),
      Plot.text([shortened(names[index])], { ...at, dx: place.dx + 13 }),
    ];
  });
  const marginTop = 32 + LINE * row;
  const options = { height: 240 + marginTop, marginTop, marginLeft: 54, marginBottom: 42 };
  return { options: { ...options, color: { domain: names, range: colours } }, legend: marks };
}

const axis = (/** @type {string} */ label) => ({ label, labelAnchor: "center", labelArrow: false, grid: true });

/** Smaller type is to the right, as a higher ratio is. @param {Dot[]} dots @param {boolean} byRatio */
function sweepScale(dots, byRatio) {
  const ticks = [...new Set(dots.map((dot) => dot.x))];
  return byRatio ? { inset: 12 } : { type: "log", reverse: true, inset: 12, ticks, tickFormat: ".1f" };
}

/** @param {Dot[]} dots */
function curves(dots) {
  const edge = (/** @type {number} */ side) => (/** @type {Dot} */ dot) => dot.interval?.[side] ?? dot.value;
  const title = (/** @type {Dot} */ dot) => `${dot.series}: ${dot.value.toFixed(3)} ${dot.flag ?? ""}`;
  return [
    Plot.areaY(dots, { x: "x", y1: edge(0), y2: edge(1), z: "series", fill: "series", fillOpacity: 0.15 }),
    Plot.ruleX(dots, { x: "x", y1: edge(0), y2: edge(1), stroke: "series" }),
    Plot.line(dots, { x: "x", y: "value", z: "series", stroke: "series", strokeWidth: 2 }),
    Plot.dot(dots, { x: "x", y: "value", fill: "series", r: 3.5, title }),
    Plot.dot(dots, { x: "x", y: "value", filter: "flag", stroke: "currentColor", r: 6.5, title }),
  ];
}

/** @param {boolean} calibrated */
const runChart = (calibrated) => (/** @type {Curves} */ data, /** @type {number} */ width) => {
  const dots = data.dots.filter((dot) => CALIBRATED.includes(dot.series) === calibrated);
  const names = seriesIn(dots);
  const colours = names.map((name) => SERIES[name]);
  const { options, legend } = framed(names, colours, width);
  return {
    ...options,
    marginBottom: 58,
    ariaLabel: `${names.join(", ")}; the table below has the figures`,
    x: { ...axis(data.axis), labelOffset: 36, ...sweepScale(dots, data.byRatio) },
    y: { ...axis(data.measure), insetTop: 8 },
    marks: [
      Plot.ruleY([0, 1], { strokeOpacity: 0.35 }),
      ...curves(dots),
      ...legend,
      Plot.text([`ZeroSense text: ${data.sampler}`], { frameAnchor: "bottom-right", dy: 54, fontSize: 10 }),
    ],
  };
};

chart("scores", runChart(false));
chart("preservation", runChart(true));

chart("compared", (/** @type {Dot[]} */ dots, width) => {
  const names = seriesIn(dots);
  const colours = names.map((_, index) => PALETTE[index % PALETTE.length]);
  const { options, legend } = framed(names, colours, width);
  return {
    ...options,
    ariaLabel: "Each reader's character accuracy; the table below has the figures",
    x: { ...axis("Pixels per em (solid: ZeroSense; dashed: natural)"), ...sweepScale(dots, false) },
    y: { ...axis("Character accuracy"), insetTop: 8 },
    marks: [
      Plot.ruleY([0, 1], { strokeOpacity: 0.35 }),
      Plot.line(dots, { x: "x", y: "natural", z: "series", stroke: "series", strokeDasharray: "4 4" }),
      ...curves(dots),
      ...legend,
    ],
  };
});

chart("distribution", (/** @type {{ bars: Bar[], tau: number }} */ { bars, tau }, width) => {
  const names = seriesIn(bars);
  const colours = names.map((name) => SERIES[name]);
  const { options, legend } = framed(names, colours, width);
  const threshold = [Math.log10(tau)];
  return {
    ...options,
    height: 230,
    ariaLabel: "The share of words at each probability; the table below has the figures",
    x: { ...axis("Probability"), grid: false, nice: true, tickFormat: powerOfTen },
    y: { ...axis("Share of words"), tickFormat: ".0%" },
    marks: [
      Plot.rect(bars, { x1: "from", x2: "to", y1: 0, y2: "share", fill: "series", fillOpacity: 0.7, insetLeft: 1 }),
      Plot.ruleY([0]),
      Plot.ruleX(threshold, { strokeDasharray: "4 3" }),
      Plot.text(threshold, { x: Plot.identity, text: () => "tau", frameAnchor: "top", textAnchor: "start", dx: 5 }),
      ...legend,
    ],
  };
});

/** @param {number} power */
function powerOfTen(power) {
  if (!Number.isInteger(power)) return "";
  return power ? `1e${power}` : "1";
}
