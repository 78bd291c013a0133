// Opening a sheet, and the ways of leaving it.

import { askSheet } from "../api.js";
import { find, keysOf, pick } from "../content/parts.js";
import { findTiles, readPixels } from "../figure/tiles.js";
import { edit, endGesture } from "../history.js";
import { draftsOf } from "../saving/drafts.js";
import { Saver } from "../saving/sync.js";
import { FRESH, set, state, tell } from "../store.js";
import { chooseExamples, openPointsByKey } from "./points.js";

/** Reading the pixels would compete with painting them. */
const PAINTING_MS = 60;

/** @type {HTMLImageElement[]} Held so that the browser keeps them in memory. */
let preloaded = [];

/** @param {Sheet} sheet */
export function openSheet(sheet) {
  const saver = new Saver(sheet, (changes) => state.saver === saver && set(changes));
  const { content, passages, saved } = sheet;
  const suggestedLeaves = new Map(Object.entries(sheet.suggested_leaves));
  set({
    ...FRESH,
    sheet,
    saver,
    content,
    passages,
    suggestedLeaves,
    saved,
    saving: { status: "saved" },
    past: [],
    future: [],
  });
  endGesture();
  const recovered = saver.recover();
  if (recovered) {
    set({ content: recovered });
    tell("Edits that had not reached the server were found in this browser, and are back.");
  }
  set({ strays: draftsOf(sheet.draft_owner).filter(({ url }) => url !== sheet.urls.page) });
  const returned = state.content.points.find(({ key }) => saved.reviews[key]?.state === "returned");
  const linked = find(state.content.points, location.hash.slice(1));
  const first = linked ?? returned ?? (sheet.editable ? undefined : state.content.points[0]);
  if (first) {
    openPointsByKey([first.key]);
    set({ selection: keysOf(pick(state.content.panels, [saved.reviews[first.key]?.panel])) });
  } else chooseExamples(keysOf(state.content.examples).slice(0, 1));
  document.title = `${sheet.figure.label} · ${sheet.paper_title}`;
}

/** Find the tiles, then fetch the next figure. Called once this one's image is there, so that it never waits. */
export async function studyFigure() {
  const { sheet } = state;
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted, PAINTING_MS)));
  // Without the pixels the drawing tools still work, only unaided.
  const pixels = await readPixels(sheet.figure).catch(() => null);
  if (sheet !== state.sheet) return;
  if (pixels) set({ pixels, tiles: findTiles(pixels) });
  preloaded = sheet.upcoming_images.map((src) => Object.assign(new Image(), { src }));
  await Promise.allSettled(preloaded.map((image) => image.decode()));
}

/** @param {State} state */
export async function followCodebook({ saved, codebook }) {
  if (saved.codebook_version <= codebook.version) return;
  const current = await askSheet("codebook/", { quiet: true });
  if (current) set({ codebook: current });
}

/**
 * The server carries merged leaves over by itself, so showing the same is no edit.
 * @param {State} state
 */
export function followMerges({ content, codebook }) {
  const heirs = new Map(Object.entries(codebook.merged_into));
  if (!content.points.some(({ leaf }) => heirs.has(leaf ?? ""))) return;
  const points = content.points.map((point) => ({ ...point, leaf: heirs.get(point.leaf ?? "") ?? point.leaf }));
  set({ content: { ...content, points } });
}

export async function submit() {
  if (await leave("submit/", {}, "Submitted.")) return;
  if (!state.saver.settled) return;
  // Refused: the gates may have changed since the last save, or the sheet itself.
  const current = await askSheet("", { quiet: true });
  if (!current) return;
  if (current.saved.revision !== state.saver.revision) return state.saver.save(state.content);
  set({ saved: current.saved });
  const blocked = state.saved.findings.find(({ severity }) => severity === "blocks");
  if (blocked) openPointsByKey([blocked.point]);
}

/** @param {string} reason @param {boolean} notComparison */
export function skip(reason, notComparison) {
  return leave("skip/", { reason, not_comparison: notComparison }, "Set aside.");
}

/**
 * Nothing is handed in before the server has every edit, and no edit is taken until it answers.
 * @param {string} path @param {object} body @param {string} outcome
 */
async function leave(path, body, outcome) {
  if (state.leaving) return false;
  set({ leaving: true, dialog: null });
  const { saver, sheet } = state;
  const saved = await saver.flush();
  const answer = saved && (await askSheet(path, { post: { ...body, revision: saver.revision } }));
  // With no figure left, that lasts until the next page has loaded.
  set({ leaving: Boolean(answer && !answer.next) });
  if (!saved) tell("Not yet: your edits have not reached the server.");
  else if (answer?.next) {
    tell(`${outcome} This is the next figure; Back returns to the last.`);
    window.history.pushState(null, "", answer.next.urls.page);
    openSheet(answer.next);
  } else if (answer) location.assign(sheet.urls.queue);
  return Boolean(answer);
}

export async function showHistory() {
  await state.saver.flush();
  const revisions = await askSheet("revisions/");
  if (!revisions) return;
  set({ revisions, revision: null, dialog: "history" });
  await showRevision(revisions[0].number);
}

/** @param {number} number */
export async function showRevision(number) {
  const content = await askSheet(`revisions/${number}/`);
  if (content) set({ revision: { number, content } });
}

/** Restoring is an edit like any other, so it loses nothing and can be undone. */
export function restoreRevision() {
  const { revision } = state;
  set({ dialog: null });
  if (revision && edit(revision.content)) tell(`Revision ${revision.number} is restored.`);
}

/**
 * This tab's version is saved first either way, so that the history has both.
 * @param {boolean} keepMine
 */
export async function settleConflict(keepMine) {
  const { conflict, saver } = state;
  if (!conflict) return;
  set({ conflict: null, dialog: null });
  if (!(await saver.overrule(conflict.saved.revision))) return;
  if (!keepMine) edit(conflict.content);
  tell("Settled. The other version is in the history.");
}

export function discardEdits() {
  state.saver.discard();
  location.reload();
}
