// The charts of the results pages. Each is drawn from its table's records.

import { COLOURS, chart, Plot, shortened } from "./charts.js";

/** @typedef {Record<string, any>} Row */

const ACCURACY = { grid: true, tickFormat: ".0%", labelArrow: false };
const byIndex = (/** @type {Row} */ _, /** @type {number} */ index) => index;
const marginFor = (/** @type {string[]} */ names) => 20 + 7 * Math.max(...names.map((name) => shortened(name).length));

/** One line for each row, with its name. @param {Row[]} rows @param {string} name */
function lines(rows, name) {
  return {
    height: 70 + (rows.length > 10 ? 20 : 30) * rows.length,
    marginTop: 24,
    marginBottom: 42,
    marginRight: 24,
    marginLeft: marginFor(rows.map((row) => row[name])),
    color: { type: "identity" },
    y: { type: "point", label: null, tickSize: 0, tickFormat: (/** @type {number} */ at) => shortened(rows[at][name]) },
  };
}

/** @param {Row[]} rows */
function forest(rows) {
  const colour = (/** @type {Row} */ row) => (row.baseline ? COLOURS.plain : COLOURS.accent);
  const shared = { y: byIndex, stroke: colour };
  const label = "Accuracy with 95% intervals (line: Wilson; band: clustered by paper)";
  return {
    ...lines(rows, "judge"),
    ariaLabel: "Accuracy of each judge; the table below has the figures",
    x: { ...ACCURACY, domain: [0, 1], label, labelAnchor: "center" },
    marks: [
      Plot.ruleX([rows[0].chance], { strokeDasharray: "4 3" }),
      Plot.text([rows[0].chance], { x: Plot.identity, text: () => "Chance", frameAnchor: "top", dy: -16 }),
      Plot.ruleY(rows, { ...shared, x1: "clustered_low", x2: "clustered_high", strokeWidth: 12, strokeOpacity: 0.25 }),
      Plot.ruleY(rows, { ...shared, x1: "wilson_low", x2: "wilson_high", strokeWidth: 2 }),
      Plot.dot(rows, { y: byIndex, x: "accuracy", r: 4.5, fill: colour }),
    ],
  };
}

/** @param {Row[]} rows */
function differences(rows) {
  const label = "Difference in points, with its 95% interval clustered by paper";
  return {
    ...lines(rows, "group"),
    ariaLabel: "The difference between the two judges; the table below has the figures",
    x: { grid: true, percent: true, nice: true, tickFormat: "+", label, labelAnchor: "center", labelArrow: false },
    marks: [
      Plot.ruleX([0], { strokeDasharray: "4 3" }),
      Plot.ruleY(rows, {
        y: byIndex,
        x1: "clustered_low",
        x2: "clustered_high",
        stroke: COLOURS.accent,
        strokeWidth: 2,
      }),
      Plot.dot(rows, { y: byIndex, x: "difference", r: 4.5, fill: COLOURS.accent }),
    ],
  };
}

/** Where to write each name, so that those of judges that stand close do not cover each other. @param {Row[]} rows @param {string} x */
function apart(rows, x) {
  const extent = (/** @type {number[]} */ values) => Math.max(...values) - Math.min(...values);
  const line = extent(rows.flatMap((row) => [row.wilson_low, row.wilson_high, row.chance])) / 18;
  const reach = (extent(rows.map((row) => Math.log(row[x]))) + 1.4) / 8;
  /** @type {Map<Row, number>} */
  const places = new Map();
  for (const row of rows) {
    const near = [...places].filter(([other]) => Math.abs(Math.log(other[x] / row[x])) < reach);
    places.set(row, Math.min(row.accuracy, ...near.map(([, place]) => place - line)));
  }
  return [...places.values()];
}

/** @param {string} x @param {string} label */
const against = (x, label) => (/** @type {Row[]} */ all) => {
  const rows = all.filter((row) => row[x] > 0);
  const values = rows.map((row) => row[x]);
  if (!rows.length) return { height: 40, marks: [Plot.text(["Give a judge its prices to see it here."])] };
  return {
    height: 340,
    marginTop: 30,
    marginBottom: 42,
    ariaLabel: `Accuracy against ${label}; the table below has the figures`,
    x: {
      type: "log",
      domain: [Math.min(...values) / 1.6, Math.max(...values) * 2.5],
      tickFormat: "~g",
      label,
      labelAnchor: "center",
      labelArrow: false,
    },
    y: { ...ACCURACY, nice: true, label: "Accuracy, with its 95% Wilson interval" },
    marks: [
      Plot.ruleY([rows[0].chance], { strokeDasharray: "4 3" }),
      Plot.text([rows[0].chance], { y: Plot.identity, text: () => "Chance", frameAnchor: "right", dy: -8 }),
      Plot.ruleX(rows, { x, y1: "wilson_low", y2: "wilson_high", stroke: COLOURS.accent }),
      Plot.dot(rows, { x, y: "accuracy", r: 4.5, fill: COLOURS.accent }),
      Plot.text(rows, {
        x,
        y: apart(rows, x),
        text: (/** @type {Row} */ row) => shortened(row.judge, 24),
        textAnchor: "start",
        dx: 8,
      }),
    ],
  };
};

/** The page shows the table, whose cells are links; this is for the download. @param {Row[]} rows */
function heat(rows) {
  const judges = [...new Set(rows.map((row) => row.judge))];
  const sizes = new Map(rows.map((row) => [row.group, row.n]));
  const nameOf = (/** @type {string} */ group) => `${group} (n = ${sizes.get(group)})`;
  const [marginLeft, marginTop] = [marginFor([...sizes.keys()]) + 70, 0.75 * marginFor(judges)];
  const cell = { x: "judge", y: "group", inset: 0.5 };
  const large = rows.filter((row) => !row.small);
  const small = rows.filter((row) => row.small);
  return {
    width: marginLeft + 46 * judges.length + marginTop,
    height: marginTop + 22 * sizes.size + 4,
    marginLeft,
    marginTop,
    marginRight: marginTop,
    marginBottom: 4,
    padding: 0,
    x: {
      axis: "top",
      domain: judges,
      label: null,
      tickRotate: -45,
      tickFormat: (/** @type {string} */ name) => shortened(name),
    },
    y: { domain: [...sizes.keys()], label: null, tickSize: 0, tickFormat: nameOf },
    color: { type: "linear", domain: [-1, 0, 1], range: ["#f59e6b", "#ffffff", "#9b9df7"], clamp: true },
    marks: [
      Plot.cell(large, { ...cell, fill: "normalised" }),
      Plot.cell(small, { ...cell, fill: "#e3e5ea" }),
      Plot.text(rows, { ...cell, text: (/** @type {Row} */ row) => (100 * row.accuracy).toFixed(1), fill: "#1a1d26" }),
    ],
  };
}

/** @type {Record<string, (rows: Row[]) => object>} */
const KINDS = {
  forest,
  differences,
  heat,
  size: against("billions", "Billions of parameters"),
  cost: against("dollars_per_1000", "Dollars for 1,000 questions"),
};

// A chart may also arrive later, when a run finishes.
const known = new Set();
function findCharts() {
  for (const holder of document.querySelectorAll("[data-chart]")) {
    if (!known.has(holder.id)) chart(holder.id, KINDS[holder.getAttribute("data-chart") ?? ""]);
    known.add(holder.id);
  }
}
document.addEventListener("htmx:afterSwap", findCharts);
findCharts();
