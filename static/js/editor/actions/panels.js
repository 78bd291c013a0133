// What a person does to panels and masks.

import {
  addPanels,
  asOneExample,
  changePanels,
  newExample,
  newMethod,
  placeShapes,
  swapped,
} from "../content/panels.js";
import { change, count, keysOf, newKey, omit, pick, shapesOf } from "../content/parts.js";
import {
  cells,
  centre,
  contains,
  convert,
  evenSpans,
  inReadingOrder,
  resized,
  shifted,
  size,
  smallestAt,
  union,
} from "../figure/geometry.js";
import { reveal, zoomTo } from "../figure/viewport.js";
import { edit } from "../history.js";
import { set, state, tell } from "../store.js";
import { startGrid } from "./grid.js";

export const selectedShapes = () => pick(shapesOf(state.content), state.selection);
const selectedPanels = () => inReadingOrder(pick(state.content.panels, state.selection));
const boxesOf = (/** @type {Mask[]} */ shapes) => shapes.map(({ box }) => box);

/** @param {Content} content */
export const proposalsIn = ({ panels }) => panels.filter(({ origin }) => origin === "proposed");

export function acceptProposals() {
  const keys = keysOf(proposalsIn(state.content));
  const panels = change(state.content.panels, keys, () => ({ origin: /** @type {PanelOrigin} */ ("confirmed") }));
  if (edit({ ...state.content, panels })) set({ selection: [] });
}

/** @param {Tool} tool */
export function useTool(tool) {
  set({ tool, grid: null, loupe: null, naming: null, selection: tool === "select" ? state.selection : [] });
}

/**
 * Finish what the current tool drew.
 * @param {Box} box
 */
export function draw(box) {
  if (state.tool === "grid") startGrid(box);
  else if (state.tool === "mask")
    addAndSelect({ ...state.content, masks: [...state.content.masks, { key: newKey(), box }] });
  else addAndSelect(addPanels(state.content, [box]));
}

/** For the keyboard, which then moves and resizes it. */
export function drawWithoutPointer() {
  const { box } = state.sheet.figure;
  const taken = boxesOf(state.content.panels);
  const free = state.tiles.find((tile) => !taken.some((other) => contains(other, centre(tile.box))));
  const middle = cells([evenSpans(box[0], box[2], 5), evenSpans(box[1], box[3], 5)])[12];
  draw(state.tool === "grid" ? box : (state.tool === "box" && free?.box) || middle);
}

/** @param {Content} content */
function addAndSelect(content) {
  const added = omit(shapesOf(content), keysOf(shapesOf(state.content)));
  if (edit(content)) set({ selection: keysOf(added) });
}

export function mergePanels() {
  const [first, ...rest] = selectedPanels();
  const content = { ...state.content, panels: omit(state.content.panels, keysOf(rest)) };
  edit(placeShapes(content, [{ key: first.key, box: union(boxesOf([first, ...rest])) }]));
}

/** Copies go to the right if there is room, or else below. */
export function duplicate() {
  const { content, sheet, selection } = state;
  const whole = union(boxesOf(selectedShapes()));
  const fitsRight = whole[2] + size(whole, 0) * 0.9 <= sheet.figure.box[2];
  const copies = (/** @type {Mask[]} */ shapes) =>
    shifted(boxesOf(pick(shapes, selection)), fitsRight ? [size(whole, 0), 0] : [0, size(whole, 1)], sheet.figure.box);
  const masks = [...content.masks, ...copies(content.masks).map((box) => ({ key: newKey(), box }))];
  addAndSelect(addPanels({ ...content, masks }, copies(content.panels)));
}

/** Burnt-in text sits at the same place in every tile, and a mask on only one would itself be a hint. */
export function repeatMasks() {
  const { content, selection } = state;
  const copies = pick(content.masks, selection).flatMap(({ box }) => {
    const home = smallestAt(content.panels, centre(box));
    if (!home) return [];
    const others = content.panels.filter((panel) => panel !== home && panel.zoom === home.zoom);
    return others.map((panel) => ({ key: newKey(), box: convert(box, home.box, panel.box) }));
  });
  if (copies.length) addAndSelect({ ...content, masks: [...content.masks, ...copies] });
  else tell("The mask must lie on a panel.");
}

export function removeShapes() {
  const { content, selection } = state;
  if (!edit({ ...content, panels: omit(content.panels, selection), masks: omit(content.masks, selection) })) return;
  tellLoss(content, `Deleted ${selection.length === 1 ? "it" : `all ${selection.length}`}`);
}

export function swapRowsAndColumns() {
  const { content } = state;
  if (edit(swapped(content))) tellLoss(content, "Swapped methods and examples");
}

export function joinExamples() {
  const { content, selection } = state;
  if (edit(asOneExample(content, selection.length > 1 ? selectedPanels() : content.panels)))
    tellLoss(content, "Made one example");
}

/** @param {Content} before @param {string} deed */
function tellLoss(before, deed) {
  const lost = before.points.length - state.content.points.length;
  tell(`${deed}.${lost ? ` ${count(lost, "data point")} went with that.` : ""} Undo takes it back.`);
}

export function toggleZoomTile() {
  const zoom = !selectedPanels().every((panel) => panel.zoom);
  edit(changePanels(state.content, state.selection, () => ({ zoom })));
}

/** @param {"method" | "example"} field @param {Key} key Empty for a new one. */
export function assign(field, key) {
  const [method, example] = [newMethod(), newExample()];
  // Whichever of the two stays without a panel is tidied away.
  const content = {
    ...state.content,
    methods: [...state.content.methods, method],
    examples: [...state.content.examples, example],
  };
  edit(changePanels(content, state.selection, () => ({ [field]: key || { method, example }[field].key })));
  if (!key && field === "method") set({ naming: method.key });
}

/**
 * @param {XY} direction
 * @param {KeyboardEvent} event Shift takes long steps, and Alt moves only the right and bottom edges.
 */
export function nudge(direction, event) {
  const { box: bounds, width } = state.sheet.figure;
  const pixel = size(bounds, 0) / width;
  const [x, y] = direction.map((sign) => sign * pixel * (event.shiftKey ? 10 : 1));
  const shapes = selectedShapes();
  const boxes = event.altKey
    ? shapes.map(({ box }) => resized(box, [x ? 2 : 3], [box[2] + x, box[3] + y], bounds))
    : shifted(boxesOf(shapes), [x, y], bounds);
  edit(
    placeShapes(
      state.content,
      shapes.map(({ key }, index) => ({ key, box: boxes[index] })),
    ),
    "nudge",
  );
}

/** @param {number} step @param {boolean} extend */
export function selectNeighbour(step, extend) {
  const shapes = inReadingOrder(shapesOf(state.content));
  const from = keysOf(shapes).indexOf(state.selection.at(-1) ?? "");
  const next = shapes.at(from < 0 ? Math.min(step, 0) : (from + step) % shapes.length);
  if (!next) return;
  set({ selection: [...new Set([...(extend ? state.selection : []), next.key])] });
  reveal(next.box);
}

/** @param {Key[]} examples */
export const boxOfExamples = (examples) =>
  union(boxesOf(state.content.panels.filter(({ example }) => examples.includes(example ?? ""))));

export function zoomToWork() {
  zoomTo(state.selection.length ? union(boxesOf(selectedShapes())) : boxOfExamples(state.examples));
}
