// Each judge's accuracy and intervals, against chance.

/** @typedef {{ judge: string, baseline: boolean, accuracy: number, chance: number, wilson: number[], clustered: number[] | null }} Row */

const { Plot } = /** @type {any} */ (window);
const MAX_NAME_LENGTH = 32;

/** @param {Row[]} rows @param {number} width */
function forestPlot(rows, width) {
  // By position, because two runs may have one name.
  const y = (/** @type {Row} */ _, /** @type {number} */ index) => index;
  const colour = (/** @type {Row} */ row) => (row.baseline ? "#7c8498" : "#6366f1");
  const nameOf = (/** @type {number} */ index) => {
    const { judge } = rows[index];
    return judge.length > MAX_NAME_LENGTH ? `…${judge.slice(1 - MAX_NAME_LENGTH)}` : judge;
  };
  const interval = (/** @type {"wilson" | "clustered"} */ kind) => ({
    y,
    x1: (/** @type {Row} */ row) => row[kind]?.[0],
    x2: (/** @type {Row} */ row) => row[kind]?.[1],
    stroke: colour,
  });
  return Plot.plot({
    width,
    height: 70 + 32 * rows.length,
    marginTop: 24,
    marginBottom: 42,
    marginRight: 24,
    marginLeft: 20 + 7.5 * Math.max(...rows.map((_, index) => nameOf(index).length)),
    style: { fontSize: "12px" },
    ariaLabel: "Accuracy of each judge; the table below has the figures",
    color: { type: "identity" },
    x: {
      domain: [0, 1],
      grid: true,
      tickFormat: ".0%",
      label: "Accuracy with 95% intervals (line: Wilson; band: clustered by paper)",
      labelAnchor: "center",
      labelArrow: false,
    },
    y: { type: "point", label: null, tickSize: 0, tickFormat: nameOf },
    marks: [
      Plot.ruleX([rows[0].chance], { strokeDasharray: "4 3" }),
      Plot.text([rows[0].chance], { x: Plot.identity, text: () => "Chance", frameAnchor: "top", dy: -16 }),
      Plot.ruleY(rows, { ...interval("clustered"), strokeWidth: 14, strokeOpacity: 0.25 }),
      Plot.ruleY(rows, { ...interval("wilson"), strokeWidth: 2 }),
      Plot.dot(rows, { y, x: "accuracy", r: 5, fill: colour }),
    ],
  });
}

function draw() {
  const holder = document.getElementById("forest-plot");
  if (!holder) return;
  const rows = JSON.parse(document.getElementById("chart-data")?.textContent ?? "[]");
  const plot = forestPlot(rows, holder.clientWidth - 32);
  plot.setAttribute("role", "img");
  for (const mark of plot.querySelectorAll("g[aria-label]")) mark.removeAttribute("aria-label");
  holder.replaceChildren(plot);
  const svg = new XMLSerializer().serializeToString(plot);
  document.getElementById("download-plot")?.setAttribute("href", `data:image/svg+xml,${encodeURIComponent(svg)}`);
}

document.addEventListener("htmx:afterSwap", draw);
addEventListener("resize", draw);
draw();
