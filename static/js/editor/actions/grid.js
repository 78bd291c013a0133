// A grid is shown first, so that its rows and columns can be corrected, and then made into panels.

import { addPanels, changePanels } from "../content/panels.js";
import { keysOf, newKey, omit, pick } from "../content/parts.js";
import { AXES, cells, centre, contains, evenSpans, size, union } from "../figure/geometry.js";
import { findGrid } from "../figure/tiles.js";
import { edit } from "../history.js";
import { set, state } from "../store.js";

const MOST_ALONG_AN_AXIS = 40;

/** @param {Box} region @param {Panel} [parent] The panel that is being split. */
export function startGrid(region, parent) {
  const { pixels } = state;
  /** @type {Spans} */
  const found = pixels ? findGrid(pixels, region) : [[[region[0], region[2]]], [[region[1], region[3]]]];
  set({ grid: { region, found, spans: found, parent }, selection: [] });
}

export function splitPanel() {
  const [panel] = pick(state.content.panels, state.selection);
  startGrid(panel.box, panel);
  if (state.grid && cells(state.grid.spans).length === 1)
    changeGrid(size(panel.box, 0) < size(panel.box, 1) ? 1 : 0, 1);
}

/** @param {Axis} axis @param {number} by */
export function changeGrid(axis, by) {
  const { grid } = state;
  if (!grid) return;
  const number = grid.spans[axis].length + by;
  if (number < 1 || number > MOST_ALONG_AN_AXIS) return;
  const spans = /** @type {Spans} */ (grid.spans.with(axis, divide(grid, axis, number)));
  set({ grid: { ...grid, spans } });
}

/** For pictures on white, whose edges cannot be seen. */
export function evenGrid() {
  const { grid } = state;
  if (!grid) return;
  const { region } = grid;
  const spans = /** @type {Spans} */ (
    AXES.map((axis) => evenSpans(region[axis], region[axis + 2], grid.spans[axis].length))
  );
  set({ grid: { ...grid, found: spans, spans } });
}

/**
 * Tiles of one size were probably found rightly, so their extent and gutter are kept. Otherwise the region is trusted.
 * @param {Grid} grid @param {Axis} axis @param {number} number @returns {Span[]}
 */
function divide(grid, axis, number) {
  const [found, region] = [grid.found[axis], grid.region];
  if (number === found.length) return found;
  const lengths = found.map(([start, end]) => end - start);
  if (Math.max(...lengths) > 1.2 * Math.min(...lengths)) return evenSpans(region[axis], region[axis + 2], number);
  const [start, end] = [found[0][0], found[found.length - 1][1]];
  const gutter = found.length > 1 ? Math.min(found[1][0] - found[0][1], (end - start) / number / 4) : 0;
  return evenSpans(start, end + gutter, number).map(([from, to]) => [from, Math.min(end, to - gutter)]);
}

/**
 * The panels that stay when the grid is made: it takes the place of those that it covers.
 * @param {Content} content @param {Grid} grid
 */
export function panelsBeside({ panels }, { parent, spans }) {
  const whole = union(cells(spans));
  return parent ? omit(panels, [parent.key]) : panels.filter(({ box }) => !contains(whole, centre(box)));
}

export function makeGrid() {
  const { grid } = state;
  if (!grid) return;
  const boxes = cells(grid.spans);
  const content = { ...state.content, panels: panelsBeside(state.content, grid) };
  const { parent } = grid;
  set({ grid: null, tool: "select" });
  if (parent) {
    // The parts keep the method and example of the whole.
    const parts = boxes.map((box) => ({ ...parent, key: newKey(), box }));
    edit(changePanels({ ...content, panels: [...content.panels, ...parts] }, keysOf(parts), () => ({})));
    set({ selection: keysOf(parts) });
  } else {
    edit(addPanels(content, boxes));
    set({ naming: state.content.methods.find(({ name }) => !name)?.key ?? null, cursor: -1 });
  }
}
