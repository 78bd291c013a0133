// Everything that has a key. Buttons, the keymap and the list of keys are all made from this one table.

import { excerptsOf, moveClaimEdge, openClaim, showPage, useClaim } from "./actions/claims.js";
import { changeGrid, evenGrid, makeGrid, splitPanel } from "./actions/grid.js";
import { nameMethod } from "./actions/methods.js";
import * as panels from "./actions/panels.js";
import * as points from "./actions/points.js";
import { showHistory, submit } from "./actions/sheets.js";
import { keysOf, pick } from "./content/parts.js";
import { byId, focus } from "./dom.js";
import { cancelDrag } from "./figure/gestures.js";
import { panLoupe, WHOLE_CROP, zoomLoupe } from "./figure/loupe.js";
import { panBy, zoomBy } from "./figure/viewport.js";
import { edit, redo, undo } from "./history.js";
import { openDialog, set, state } from "./store.js";

/** @type {Record<string, XY>} */
const ARROWS = { "←": [-1, 0], "→": [1, 0], "↑": [0, -1], "↓": [0, 1] };
const arrows = (/** @type {string} */ held) => Object.keys(ARROWS).map((arrow) => held + arrow);
const direction = (/** @type {number} */ index) => Object.values(ARROWS)[index % 4];
const digits = (/** @type {string} */ held) => [..."123456789"].map((digit) => held + digit);

/** @type {(state: State) => boolean} */
const editable = ({ sheet }) => sheet.editable;
/** @type {(test: (state: State) => unknown) => (state: State) => boolean} */
const editing = (test) => (state) => editable(state) && Boolean(test(state));
const maySkip = editing(({ sheet, content }) => sheet.may_skip || !content.points.length);
const withSelection = editing(({ selection }) => selection.length);
const withPoint = editing((state) => state.points.length);
const withLeaf = editing((state) => points.openPoints(state)[0]?.leaf);
const selectedPanels = (/** @type {State} */ { content, selection }) => pick(content.panels, selection).length;

/**
 * @param {string | string[]} keys @param {string} label @param {Command["run"]} run @param {Command["when"]} [when]
 * @param {string} [shown] How the list of keys writes them.
 * @returns {Command}
 */
function command(keys, label, run, when = () => true, shown = undefined) {
  return { keys: [keys].flat(), label, run, when, shown: shown ?? [keys].flat()[0] };
}

/** @param {DialogName} dialog */
const opens = (dialog) => () => openDialog(dialog);

export const GROUPS = {
  Panels: {
    accept: command(
      ["A", "Enter"],
      "Accept the proposed panels",
      panels.acceptProposals,
      editing(({ content }) => panels.proposalsIn(content).length),
    ),
    select: command("V", "Select and move", () => panels.useTool("select"), editable),
    box: command("B", "Drag a box, or click a tile to fit one", () => panels.useTool("box"), editable),
    grid: command("G", "Split a region into a grid", () => panels.useTool("grid"), editable),
    mask: command("M", "Mask text that is burnt into a picture", () => panels.useTool("mask"), editable),
    name: command(
      "N",
      "Name the methods",
      () => nameMethod(keysOf(state.content.methods)[0]),
      editing(({ content }) => content.methods.length),
    ),
    swap: command(
      "X",
      "Swap rows and columns",
      panels.swapRowsAndColumns,
      editing(({ content }) => content.panels.length),
    ),
    oneExample: command(
      "O",
      "Make the selection, or everything, one example",
      panels.joinExamples,
      editing(({ content }) => content.examples.length > 1),
    ),
    crops: command(
      "K",
      "Clean or as-printed crops",
      () => edit({ ...state.content, crops: state.content.crops === "clean" ? "printed" : "clean" }),
      editing(({ sheet }) => sheet.figure.clean_image),
    ),
  },
  "While drawing": {
    gridSize: command(
      arrows(""),
      "Fewer or more columns and rows",
      (index) => changeGrid(index < 2 ? 0 : 1, index % 2 ? 1 : -1),
      ({ grid }) => Boolean(grid),
      "Arrows",
    ),
    evenGrid: command("E", "Divide the region evenly", evenGrid, ({ grid }) => Boolean(grid)),
    makeGrid: command("Enter", "Make the grid's panels", makeGrid, ({ grid }) => Boolean(grid)),
    drawHere: command(
      "Enter",
      "Draw with the chosen tool, without a mouse",
      panels.drawWithoutPointer,
      ({ tool, selection }) => tool !== "select" && !selection.length,
    ),
  },
  "Selected panels": {
    neighbour: command(
      ["[", "]", "{", "}"],
      "Select the previous or next; Shift adds it",
      (index) => panels.selectNeighbour(index % 2 ? 1 : -1, index > 1),
      editable,
      "[ ]",
    ),
    selectAll: command("Ctrl+A", "Select all", () => set({ selection: keysOf(state.content.panels) }), editable),
    nudge: command(
      [...arrows(""), ...arrows("Shift+"), ...arrows("Alt+"), ...arrows("Alt+Shift+")],
      "Nudge; Shift goes further, Alt resizes",
      (index, event) => panels.nudge(direction(index), /** @type {KeyboardEvent} */ (event)),
      withSelection,
      "Arrows",
    ),
    zoomTile: command("Z", "Mark as a zoom tile", panels.toggleZoomTile, editing(selectedPanels)),
    duplicate: command("D", "Duplicate", panels.duplicate, withSelection),
    repeatMasks: command(
      "Shift+D",
      "Repeat a mask in every panel",
      panels.repeatMasks,
      editing((state) => state.selection.length && !selectedPanels(state)),
    ),
    split: command(
      "S",
      "Split",
      splitPanel,
      editing((state) => selectedPanels(state) === 1),
    ),
    merge: command(
      "J",
      "Merge",
      panels.mergePanels,
      editing((state) => selectedPanels(state) > 1),
    ),
    remove: command(["Delete", "Backspace"], "Delete", panels.removeShapes, withSelection),
  },
  Claims: {
    claim: command(
      digits(""),
      "Link a claim to the chosen examples",
      (index) => useClaim(excerptsOf(state)[index]),
      editable,
      "1…9",
    ),
    claimForAll: command(
      digits("Shift+"),
      "Link a claim to all examples",
      (index) => useClaim(excerptsOf(state)[index], true),
      editable,
      "Shift+1…9",
    ),
    step: command(
      ["↑", "↓", "Shift+↑", "Shift+↓"],
      "Previous or next example; Shift adds it",
      (index) => points.stepThrough(index % 2 ? 1 : -1, index > 1),
      undefined,
      "↑ ↓",
    ),
    another: command("I", "Add another claim to this example", () => set({ points: [] }), withPoint),
    search: command(
      "/",
      "Search the paper",
      () => focus(byId("paper-search")),
      ({ sheet }) => sheet.pages.length > 0,
    ),
    claimEnd: command(
      [",", "."],
      "Move the claim's end by a word",
      (index) => moveClaimEdge("end", index ? 1 : -1),
      withPoint,
      ", .",
    ),
    claimStart: command(
      ["<", ">"],
      "Move the claim's start by a word",
      (index) => moveClaimEdge("start", index ? 1 : -1),
      withPoint,
      "< >",
    ),
    page: command(
      "P",
      "See the PDF page",
      () => showPage(openClaim(state) ?? state.sheet.figure),
      ({ sheet }) => sheet.pages.length > 0,
    ),
  },
  "Data points": {
    leaf: command(
      ["Q", "W", "E"],
      "Choose a suggested leaf",
      (index) => points.chooseLeaf(points.suggestedLeaves(state)[index]?.key),
      withPoint,
      "Q W E",
    ),
    findLeaf: command("L", "Search all leaves", opens("leaf"), withPoint),
    reason: command("R", "Out of scope: give a reason code", opens("reason"), withPoint),
    winner: command("Y", "Make the next method the winner", points.chooseNextWinner, withPoint),
    unsure: command("U", "Unsure of the leaf", points.toggleUnsure, withLeaf),
    confirm: command("Enter", "Confirm, and go to the next example", points.confirmPoints, withPoint),
    removePoint: command(
      ["Delete", "Backspace"],
      "Delete the open data point",
      () => points.removePoints(state.points),
      withPoint,
    ),
  },
  View: {
    zoomIn: command(["+", "="], "Zoom in", () => zoom(2 ** 0.5)),
    zoomOut: command("-", "Zoom out", () => zoom(2 ** -0.5)),
    fit: command("0", "Fit the whole figure", () => set({ view: null, loupe: state.loupe && WHOLE_CROP })),
    zoomToWork: command(
      "F",
      "Fill the view with the selection or example",
      panels.zoomToWork,
      ({ examples }) => examples.length > 0,
    ),
    pan: command(
      arrows("Ctrl+"),
      "Pan; or drag with Space or the right button",
      (index) => pan(direction(index)),
      undefined,
      "Ctrl+Arrows",
    ),
    loupe: command(
      "C",
      "Compare side by side",
      () => set({ loupe: state.loupe ? null : WHOLE_CROP, selection: [], naming: null }),
      ({ examples }) => examples.length > 0,
    ),
    question: command("T", "Enlarge the question", opens("question"), ({ questions }) => questions.length > 0),
  },
  Sheet: {
    submit: command("Ctrl+Enter", "Submit", submit, editable),
    skip: command("Shift+S", "Skip this figure", opens("skip"), maySkip),
    notComparison: command("Shift+N", "Not a comparison", opens("notComparison"), maySkip),
    undo: command(
      "Ctrl+Z",
      "Undo",
      undo,
      editing(({ past }) => past.length),
    ),
    redo: command(
      ["Ctrl+Shift+Z", "Ctrl+Y"],
      "Redo",
      redo,
      editing(({ future }) => future.length),
    ),
    history: command("H", "History", showHistory),
    back: command("Escape", "Cancel, deselect or close", stepBack),
    help: command("?", "Keys and guide", opens("keys")),
  },
};

/** Where two commands share a key, the first that applies takes it. */
export const COMMANDS = {
  ...GROUPS["While drawing"],
  ...GROUPS.Panels,
  ...GROUPS["Selected panels"],
  ...GROUPS.Claims,
  ...GROUPS["Data points"],
  ...GROUPS.View,
  ...GROUPS.Sheet,
};

/** @param {number} factor */
function zoom(factor) {
  if (state.loupe) zoomLoupe(factor);
  else zoomBy(factor);
}

function stepBack() {
  if (cancelDrag()) return;
  if (state.naming) nameMethod(null);
  else if (state.loupe) set({ loupe: null });
  else if (state.search) set({ search: null });
  else set({ grid: null, tool: "select", selection: [] });
}

/** @param {XY} towards */
function pan([x, y]) {
  if (state.loupe) panLoupe([-x / 5, -y / 5]);
  else panBy([-80 * x, -80 * y]);
}
