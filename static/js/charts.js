// Drawing a page's charts, and offering each as SVG.
//
//   {{ rows|json_script:"NAME-data" }}<div class="chart" id="NAME"></div>
//   <a data-download-chart="NAME" download="name.svg">SVG</a>
//
// and in a module of the page: chart("NAME", (rows, width) => ({ ariaLabel, marks, ... })).

/** The page loads vendor/plot/d3.min.js and plot.umd.min.js first. */
export const { Plot } = /** @type {any} */ (window);
/** These read on light and dark pages alike, and on the white of a paper. */
export const COLOURS = { accent: "#6366f1", plain: "#7c8498", good: "#16a34a", warm: "#ea580c" };
const PADDING = 32;

/** @param {string} text @param {number} most */
export const shortened = (text, most = 32) => (text.length > most ? `…${text.slice(1 - most)}` : text);

/**
 * Draws it now, and again when the window or the page's content changes.
 * @param {string} name
 * @param {(data: any, width: number) => object} options Those of `Plot.plot`, with no legend or caption.
 */
export function chart(name, options) {
  function draw() {
    const holder = document.getElementById(name);
    if (!holder) return;
    const data = JSON.parse(document.getElementById(`${name}-data`)?.textContent ?? "null");
    const width = Math.max(holder.clientWidth - PADDING, 320);
    const plot = Plot.plot({ width, style: { fontSize: "12px" }, ...options(data, width) });
    plot.setAttribute("role", "img");
    for (const mark of plot.querySelectorAll("g[aria-label]")) mark.removeAttribute("aria-label");
    holder.replaceChildren(plot);
    const address = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(plot))}`;
    document.querySelector(`[data-download-chart="${name}"]`)?.setAttribute("href", address);
  }
  document.addEventListener("htmx:afterSwap", draw);
  addEventListener("resize", draw);
  draw();
}
