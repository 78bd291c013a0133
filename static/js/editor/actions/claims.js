// Finding a claim in the paper and linking it to examples.

import { askSheet } from "../api.js";
import { find, keysOf, pick } from "../content/parts.js";
import { linkClaim } from "../content/points.js";
import { edit } from "../history.js";
import { set, state, tell } from "../store.js";

/**
 * The sentences on offer, in the order of their number keys.
 * @param {State} state @returns {Excerpt[]}
 */
export function excerptsOf({ search, sheet, content }) {
  if (search?.found) return search.found;
  return [
    ...sheet.excerpts,
    ...content.claims.filter(({ text }) => !sheet.excerpts.some((other) => other.text === text)),
  ];
}

/**
 * The paragraph that an excerpt is from, and where in it.
 * @param {Passage[]} passages @param {Excerpt} excerpt
 */
export function locate(passages, excerpt) {
  const holders = passages.filter(({ text }) => text.includes(excerpt.text));
  const passage = holders.find(({ page }) => page === excerpt.page) ?? holders[0] ?? excerpt;
  const start = passage.text.indexOf(excerpt.text);
  return { passage, start, end: start + excerpt.text.length };
}

/** @param {State} state */
export function openClaim({ content, points }) {
  return find(content.claims, pick(content.points, points)[0]?.claim);
}

/** @param {Excerpt | undefined} excerpt @param {boolean} [forAll] */
export function useClaim(excerpt, forAll = false) {
  if (!excerpt) return;
  const examples = forAll ? keysOf(state.content.examples) : state.examples;
  if (!examples.length) return tell("Draw the panels first: a claim is linked to an example.");
  const whole = forAll || (examples.length > 1 && examples.length === state.content.examples.length);
  const { content, keys } = linkClaim(
    state,
    excerpt,
    examples,
    whole ? "figure" : examples.length > 1 ? "several" : "example",
  );
  if (edit(content)) set({ examples, points: keys, selection: [], tool: "select", grid: null, search: null });
}

/**
 * Use part of a paragraph, widened to whole words.
 * @param {Excerpt} excerpt @param {number} from @param {number} to
 */
export function useSpan(excerpt, from, to) {
  const { passage, start, end } = locate(state.passages, excerpt);
  const words = [...passage.text.matchAll(/\S+/g)].filter(
    ({ index, 0: word }) => index < to && index + word.length > from,
  );
  const [first, last] = [words[0], words[words.length - 1]];
  if (words.length < 2) return;
  const [spanStart, spanEnd] = [first.index, last.index + last[0].length];
  // A part of the sentence keeps the sentence's place, which is finer than the paragraph's.
  const { page, box, source } = start <= spanStart && spanEnd <= end ? excerpt : passage;
  useClaim({ text: passage.text.slice(spanStart, spanEnd), page, box, source });
}

/**
 * Selecting a span by keyboard.
 * @param {"start" | "end"} edge @param {-1 | 1} step In words.
 */
export function moveClaimEdge(edge, step) {
  const claim = openClaim(state);
  if (!claim) return;
  const { passage, start, end } = locate(state.passages, claim);
  const words = [...passage.text.matchAll(/\S+/g)].map(({ index }) => index);
  const wordAt = (/** @type {number} */ offset, /** @type {number} */ by) =>
    words[words.findLastIndex((index) => index <= offset) + by] ?? offset;
  useSpan(claim, wordAt(start, edge === "start" ? step : 0), wordAt(end - 1, edge === "end" ? step : 0) + 1);
}

/** @param {string} query */
export async function searchPaper(query) {
  const wanted = query.trim().length > 1;
  set({ search: query ? { query, found: wanted ? state.search?.found : undefined } : null, expanded: null });
  if (!wanted) return;
  const answer = await askSheet(`search/?q=${encodeURIComponent(query)}`);
  if (!answer || state.search?.query !== query) return;
  /** @type {Passage[]} */
  const passages = answer.passages;
  const fresh = passages.filter(({ text }) => !state.passages.some((known) => known.text === text));
  set({ search: { query, found: answer.excerpts }, passages: [...state.passages, ...fresh] });
}

/**
 * Ask for the leaves that suit a claim which the sheet did not bring any for.
 * @param {State} state
 */
export async function fetchSuggestedLeaves(state) {
  const text = openClaim(state)?.text;
  if (!text || state.suggestedLeaves.has(text)) return;
  const answer = await askSheet("leaves/", { post: { text }, quiet: true });
  if (answer) set({ suggestedLeaves: new Map(state.suggestedLeaves).set(text, answer) });
}

/** @param {Pick<Excerpt, "page" | "box">} place */
export function showPage({ page, box }) {
  if (page) set({ dialog: "page", page: { number: page, marked: page, box } });
}
