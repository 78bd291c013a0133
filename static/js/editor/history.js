// Every change to a sheet goes through `edit`, which makes it undoable and saves it.

import { tidy } from "./content/tidy.js";
import { set, state, tell } from "./store.js";

/** @type {unknown} */
let lastGesture;

/**
 * @param {Content} content
 * @param {unknown} [gesture] Edits in a row that name the same gesture, such as typing in one field, are one step.
 * @returns {boolean} Whether the sheet took the edit.
 */
export function edit(content, gesture) {
  if (state.leaving) return false;
  if (!state.sheet.editable) {
    tell(state.sheet.notice);
    return false;
  }
  if (gesture === undefined || gesture !== lastGesture) set({ past: [...state.past, snapshot()] });
  set({ future: [] });
  show({ ...snapshot(), content: tidy(content, state.content, state.sheet) });
  lastGesture = gesture;
  return true;
}

export function endGesture() {
  lastGesture = undefined;
}

export const undo = () => travel("past", "future");
export const redo = () => travel("future", "past");

/** @param {"past" | "future"} from @param {"past" | "future"} to */
function travel(from, to) {
  const target = state[from].at(-1);
  if (!target) return;
  set({ [from]: state[from].slice(0, -1), [to]: [...state[to], snapshot()], naming: null });
  show(target);
  endGesture();
}

/** @returns {Snapshot} */
function snapshot() {
  const { content, selection, examples, points } = state;
  return { content, selection, examples, points };
}

/** @param {Snapshot} target */
function show({ content, selection, examples, points }) {
  const keys = new Set([content.panels, content.masks, content.examples, content.points].flat().map(({ key }) => key));
  const existing = (/** @type {Key[]} */ chosen) => chosen.filter((key) => keys.has(key));
  const chosenExamples = existing(examples);
  set({
    content,
    selection: existing(selection),
    examples: chosenExamples.length ? chosenExamples : content.examples.slice(0, 1).map(({ key }) => key),
    points: existing(points),
  });
  state.saver.save(content);
}
