// Deciding the open data points. There are several when one claim was linked to several examples.

import { askSheet } from "../api.js";
import { change, find, isOutput, keysOf, methodsIn, omit, pick, toggled } from "../content/parts.js";
import { changePoints, withSuggestion } from "../content/points.js";
import { reveal } from "../figure/viewport.js";
import { edit } from "../history.js";
import { set, state, tell } from "../store.js";
import { openClaim } from "./claims.js";
import { boxOfExamples } from "./panels.js";

const CONTEXT_ROLES = ["input", "reference"];

/** @param {State} state @returns {Point[]} */
export const openPoints = ({ content, points }) => pick(content.points, points);

/**
 * The methods that can win or lose in the open data points.
 * @param {State} state
 */
export const outputsOf = ({ content, examples }) => methodsIn(content, examples).filter(isOutput);

/**
 * Where its leaf has been split, the parts come first. Those that need a reference come last where there is none.
 * @param {State} state
 */
export function suggestedLeaves(state) {
  const parts = find(state.codebook.former, openPoints(state)[0]?.leaf)?.successors ?? [];
  const hasReference = methodsIn(state.content, state.examples).some(({ role }) => CONTEXT_ROLES.includes(role));
  /** @param {Key} key */
  const isBlocked = (key) => !hasReference && find(state.codebook.leaves, key)?.axis === state.codebook.reference_axis;
  const ranked = state.suggestedLeaves.get(openClaim(state)?.text ?? "") ?? [];
  const keys = new Set([...parts, ...ranked.filter((key) => !isBlocked(key)), ...ranked]);
  return [...keys].flatMap((key) => find(state.codebook.leaves, key) ?? []).slice(0, 3);
}

/** @param {(point: Point) => Partial<Point>} changes @param {unknown} [gesture] */
export function changeOpenPoints(changes, gesture) {
  return edit(changePoints(state.content, state.points, changes), gesture);
}

/** @param {Key[]} keys */
export function openPointsByKey(keys) {
  const examples = pick(state.content.points, keys).flatMap(({ example }) => example ?? []);
  set({ points: keys, examples, selection: [] });
}

/**
 * An example opens with its unfinished data point, or with none, so that the next claim adds one.
 * @param {Key[]} examples
 */
export function chooseExamples(examples) {
  const unfinished = examples.flatMap(
    (key) => state.content.points.find((point) => point.example === key && !point.confirmed) ?? [],
  );
  set({ examples, points: keysOf(unfinished.filter(({ claim }) => claim === unfinished[0].claim)) });
  if (examples.length === 1) reveal(boxOfExamples(examples));
}

/** @param {Key} key @param {boolean} extend */
export function clickExample(key, extend) {
  const chosen = extend ? toggled(state.examples, key) : [key];
  chooseExamples(chosen.length ? chosen : [key]);
  set({ selection: [] });
}

/**
 * Go through the rows of the table: each data point, and each example that has none.
 * @param {number} step @param {boolean} extend
 */
export function stepThrough(step, extend) {
  const { content, examples, points } = state;
  const keys = keysOf(content.examples);
  const at = examples[examples.length - 1];
  const within = (/** @type {Key} */ key) => keysOf(content.points.filter(({ example }) => example === key));
  const sibling = points.length === 1 && within(at)[within(at).indexOf(points[0]) + step];
  const next = keys[keys.indexOf(at) + step];
  if (sibling && !extend) return openPointsByKey([sibling]);
  if (!next) return;
  chooseExamples(extend ? [...new Set([...examples, next])] : [next]);
  if (!extend) set({ points: step > 0 ? within(next).slice(0, 1) : within(next).slice(-1) });
}

/**
 * The old winner becomes a rival only in place of the new one.
 * @param {Key} key
 */
export function chooseWinner(key) {
  changeOpenPoints(({ winner, rivals, example }) => {
    if (!find(methodsIn(state.content, [example]), key)) return {};
    return { winner: key, rivals: rivals.flatMap((rival) => (rival === key ? (winner ?? []) : rival)) };
  });
}

export function chooseNextWinner() {
  const keys = keysOf(outputsOf(state));
  if (keys.length) chooseWinner(keys[(keys.indexOf(openPoints(state)[0].winner ?? "") + 1) % keys.length]);
}

/** @param {Key} key */
export function toggleRival(key) {
  const wanted = !openPoints(state).some(({ rivals }) => rivals.includes(key));
  changeOpenPoints(({ rivals, winner, example }) => {
    const others = rivals.filter((rival) => rival !== key);
    return {
      rivals: wanted && key !== winner && find(methodsIn(state.content, [example]), key) ? [...others, key] : others,
    };
  });
}

/** @param {Key | undefined} leaf */
export function chooseLeaf(leaf) {
  if (!leaf) return;
  const offered = suggestedLeaves(state)[0]?.key ?? null;
  changeOpenPoints((old) => {
    const point = old.reason ? withSuggestion(state.content, { ...old, reason: null }, state.sheet) : old;
    const suggestion = { winner: null, rivals: [], ...point.suggestion, leaf: offered };
    return { ...point, leaf, suggestion, runner_up: point.runner_up === leaf ? null : point.runner_up };
  });
}

/** @param {Key} reason */
export function chooseReason(reason) {
  changeOpenPoints(() => ({ reason, leaf: null, winner: null, rivals: [], unsure: false, runner_up: null }));
}

export function toggleUnsure() {
  const [{ unsure }] = openPoints(state);
  changeOpenPoints(() => ({ unsure: !unsure, runner_up: null }));
}

/** @param {Key} example @param {string} prompt */
export function typePrompt(example, prompt) {
  edit({ ...state.content, examples: change(state.content.examples, [example], () => ({ prompt })) }, "prompt");
}

/**
 * What is still to choose before there is anything to confirm.
 * @param {Point[]} points
 */
export function missingChoice(points) {
  const inScope = points.filter(({ reason }) => !reason);
  if (inScope.some(({ winner }) => !winner)) return "Choose the winner: the method that the claim says looks best.";
  if (inScope.some(({ rivals }) => !rivals.length))
    return "Choose the rivals: the methods that the winner is said to beat.";
  if (inScope.some(({ leaf }) => !leaf)) return "Choose the leaf: the way in which the winner looks better.";
}

/** Confirm, and move to whatever needs work next. */
export function confirmPoints() {
  const missing = missingChoice(openPoints(state));
  if (missing) return tell(missing);
  if (openPoints(state).some(({ confirmed }) => !confirmed)) changeOpenPoints(() => ({ confirmed: true }));
  const { examples, points } = state.content;
  const keys = keysOf(examples);
  const needsWork = (/** @type {Key} */ key) => {
    const own = points.filter(({ example }) => example === key);
    return !own.length || own.some(({ confirmed }) => !confirmed);
  };
  const next =
    keys.slice(keys.indexOf(state.examples[0])).find(needsWork) ?? points.find(({ confirmed }) => !confirmed)?.example;
  chooseExamples(next ? [next] : state.examples);
}

/** @param {Key[]} keys */
export function removePoints(keys) {
  if (edit({ ...state.content, points: omit(state.content.points, keys) }))
    tell("Data point deleted. Undo takes it back.");
}

let latestAsked = 0;

/**
 * The server composes the questions from what it has saved, just as a release will.
 * @param {State} state
 */
export async function fetchQuestions({ saved, points: [key] }) {
  const asked = ++latestAsked;
  const questions = key ? await askSheet(`points/${key}/questions/?revision=${saved.revision}`, { quiet: true }) : [];
  if (asked === latestAsked) set({ questions: questions ?? [] });
}
