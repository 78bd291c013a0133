// The charts of the coverage pages. Each is drawn from the table that its CSV holds.

import { COLOURS, chart, Plot } from "./charts.js";

/** @typedef {{ header: string[], rows: any[][] }} Table */

const LETTER = 6.6;
const LONGEST = 36;
const cut = (/** @type {string} */ name) => (name.length > LONGEST ? `${name.slice(0, LONGEST - 1)}…` : name);
const roomFor = (/** @type {string[]} */ names) => 16 + LETTER * Math.max(0, ...names.map((name) => cut(name).length));
const number = (/** @type {number} */ value) => value.toLocaleString("en", { maximumFractionDigits: 1 });
/** Whole ticks only, however few things there are. */
const COUNTS = { grid: true, ticks: 5, tickSize: 0, tickFormat: (/** @type {number} */ n) => (n % 1 ? "" : number(n)) };

/**
 * Opacity stands for the value, so that one drawing serves light pages, dark ones and paper.
 * @param {{ row: string, column: string, value: number, text: string, title: string }[]} cells
 * @param {{ rows: string[], columns: string[], width: number, label: string, crowded?: boolean }} frame
 */
function heatMap(cells, { rows, columns, width, label, crowded }) {
  const most = Math.max(0, ...cells.map(({ value }) => value));
  const marginTop = crowded ? roomFor(columns) : 28;
  const marginLeft = roomFor(rows);
  const scale = `Strongest colour: ${cells.find(({ value }) => value === most)?.text}`;
  const place = { x: "column", y: "row" };
  return {
    ariaLabel: label,
    width: Math.max(width, marginLeft + 14 * columns.length),
    height: marginTop + (crowded ? 22 : 28) * rows.length,
    marginTop,
    marginLeft,
    marginRight: 0,
    marginBottom: 0,
    padding: 0.08,
    x: {
      type: "band",
      domain: columns,
      axis: "top",
      label: null,
      tickSize: 0,
      tickFormat: cut,
      tickRotate: crowded ? -90 : 0,
    },
    y: { type: "band", domain: rows, label: null, tickSize: 0, tickFormat: cut },
    opacity: { type: "identity" },
    marks: [
      Plot.cell(cells, { ...place, fill: COLOURS.plain, fillOpacity: 0.08, rx: 2 }),
      Plot.cell(cells, {
        ...place,
        fill: COLOURS.accent,
        fillOpacity: (/** @type {{ value: number }} */ { value }) =>
          value && 0.15 + (crowded ? 0.85 : 0.6) * (value / most),
        title: "title",
        rx: 2,
      }),
      crowded
        ? Plot.text([scale], { frameAnchor: "top-left", dx: -marginLeft, dy: -24 })
        : Plot.text(cells, { ...place, text: "text", pointerEvents: "none" }),
    ],
  };
}

/** @param {string} label @param {(columns: string[], width: number) => boolean} isCrowded */
const sharesOfRows = (label, isCrowded) => (/** @type {Table} */ table, /** @type {number} */ width) => {
  const columns = table.header.slice(1);
  const cells = table.rows.flatMap(([name, ...counts]) => {
    const total = counts.reduce((sum, count) => sum + count, 0);
    return counts.map((count, index) => ({
      row: `${name} (${number(total)})`,
      column: columns[index],
      value: count / total,
      text: count ? `${Math.round((100 * count) / total) || "<1"}%` : "–",
      title: `${name}, ${columns[index]}: ${number(count)} of ${number(total)} data points`,
    }));
  });
  const rows = [...new Set(cells.map(({ row }) => row))];
  return heatMap(cells, { rows, columns, width, label, crowded: isCrowded(columns, width) });
};

/** @param {any[][]} rows @param {number} column @param {string} label @param {object} style @param {object[]} over */
function bars(rows, column, label, style = {}, over = []) {
  const x = (/** @type {any[]} */ row) => row[column];
  const sorted = [...rows].sort((a, b) => x(b) - x(a));
  const names = sorted.map(([name]) => name);
  return {
    ariaLabel: label,
    height: 40 + 22 * rows.length,
    marginTop: 2,
    marginBottom: 38,
    marginLeft: roomFor(names),
    marginRight: 48,
    color: { type: "identity" },
    x: { ...COUNTS, label, labelAnchor: "center", labelArrow: false },
    y: { type: "band", domain: names, label: null, tickSize: 0, tickFormat: cut },
    marks: [
      Plot.barX(sorted, { x, y: "0", fill: COLOURS.accent, ...style }),
      ...over,
      Plot.text(sorted, { x, y: "0", text: (/** @type {any[]} */ row) => number(x(row)), textAnchor: "start", dx: 4 }),
    ],
  };
}

/** @param {Table} table */
function histogram({ header: [across, up], rows }) {
  const place = { x: "0", y: "1" };
  return {
    ariaLabel: `Number of ${up} by ${across}`,
    height: 220,
    marginTop: 34,
    marginBottom: 38,
    marginLeft: 50,
    x: { type: "band", label: across, tickSize: 0 },
    y: { ...COUNTS, label: up, labelArrow: false },
    marks: [
      Plot.barY(rows, { ...place, fill: COLOURS.accent }),
      Plot.text(rows, { ...place, text: (/** @type {number[]} */ [, count]) => (count ? number(count) : ""), dy: -8 }),
    ],
  };
}

chart(
  "task_by_axis",
  sharesOfRows(
    "Share of each task type's data points, by axis",
    (columns, width) => columns.length * (roomFor(columns) - 16) > width - 200,
  ),
);
chart(
  "task_by_leaf",
  sharesOfRows("Share of each task type's data points, by leaf", () => true),
);
chart("leaves", (/** @type {Table} */ { rows }) =>
  bars(
    rows.filter((row) => row[2]),
    2,
    "data points",
    { fill: (/** @type {any[]} */ row) => (row[4] === "yes" ? COLOURS.warm : COLOURS.accent) },
  ),
);
chart("task_types", (/** @type {Table} */ { rows }) =>
  bars(rows, 1, "papers", { fillOpacity: 0.3 }, [Plot.barX(rows, { x: "2", y: "0", fill: COLOURS.accent })]),
);
chart("depth", (/** @type {Table} */ { rows }) =>
  bars(
    rows.filter((row) => row[2]),
    4,
    "data points per covered paper",
  ),
);
chart("venues", (/** @type {Table} */ table, width) => {
  const cells = table.rows.map(([row, column, value]) => ({
    row,
    column,
    value,
    text: number(value),
    title: `${row}, ${column}`,
  }));
  const [rows, columns] = [0, 1].map((index) => [...new Set(table.rows.map((row) => row[index]))].sort());
  return heatMap(cells, {
    rows,
    columns,
    width: Math.max(width, roomFor(rows) + 36 * columns.length),
    label: "Papers by venue and year",
  });
});
chart("panels", histogram);
chart("selective_distribution", histogram);

for (const details of document.querySelectorAll("details[data-table]")) {
  /** @type {Table} */
  const { header, rows } = JSON.parse(
    document.getElementById(`${details.getAttribute("data-table")}-data`)?.textContent ?? "",
  );
  const table = Object.assign(document.createElement("table"), { className: "table" });
  table
    .createTHead()
    .insertRow()
    .append(...header.map((textContent) => Object.assign(document.createElement("th"), { textContent })));
  const body = table.createTBody();
  for (const row of rows)
    body.insertRow().append(...row.map((textContent) => Object.assign(document.createElement("td"), { textContent })));
  details.lastElementChild?.append(table);
}
