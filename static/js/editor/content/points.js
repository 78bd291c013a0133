// Edits to claims and data points, as functions from content to content.

import { mentions } from "./mentions.js";
import { change, find, isOutput, keysOf, methodsIn, newKey, pick, tilesOf } from "./parts.js";

/**
 * The rivals are the baselines that the claim names. Only a claim that names none is about all of them.
 * @param {Content} content @param {Point} point @param {Sheet} sheet
 */
function suggestVerdict(content, point, sheet) {
  const outputs = methodsIn(content, [point.example]).filter(isOutput);
  const elsewhere = sheet.known_methods.filter(({ role }) => role === "baseline");
  const text = find(content.claims, point.claim)?.text ?? "";
  const named = mentions(text, [...content.methods, ...elsewhere]).map(({ method }) => method);
  const own = outputs.filter(({ role }) => role === "proposed");
  const winner = own.find((method) => named.includes(method)) ?? own[0];
  const general = !named.some(({ role }) => role === "baseline");
  // A paper's own methods are rivals only of each other, in a figure that has nothing else.
  const others =
    own.length < outputs.length
      ? outputs.filter((method) => !own.includes(method))
      : own.filter((method) => method !== winner);
  const rivals = others.filter((method) => general || named.includes(method));
  return { winner: winner?.key ?? null, rivals: keysOf(rivals) };
}

/**
 * Whether the winner and rivals are still the machine's.
 * @param {Point} point
 */
export function isSuggested({ suggestion, winner, rivals, confirmed }) {
  return !confirmed && suggestion?.winner === winner && `${suggestion.rivals}` === `${rivals}`;
}

/** @param {Content} content @param {Point} point @param {Sheet} sheet @returns {Point} */
export function withSuggestion(content, point, sheet) {
  const verdict = suggestVerdict(content, point, sheet);
  const suggestion = { ...verdict, leaf: point.suggestion?.leaf ?? null };
  return { ...point, ...(point.reason ? {} : verdict), suggestion, confirmed: false };
}

/**
 * Give each example a data point with this claim, reusing its open one if it has any.
 * @param {Pick<State, "content" | "sheet" | "points">} state
 * @param {Excerpt} excerpt @param {Key[]} examples @param {Scope} scope
 */
export function linkClaim({ content, sheet, points: open }, { text, page, box, source = "" }, examples, scope) {
  const claim = content.claims.find((other) => other.text === text) ?? { key: newKey(), text, page, box, source };
  const next = { ...content, claims: [...new Set([...content.claims, claim])] };
  const linked = examples.map((example) => {
    const point = pick(content.points, open).find((other) => other.example === example) ?? blankPoint(content, example);
    return point.claim === claim.key
      ? { ...point, scope }
      : withSuggestion(next, { ...point, claim: claim.key, scope }, sheet);
  });
  const kept = content.points.map((point) => find(linked, point.key) ?? point);
  return { content: { ...next, points: [...new Set([...kept, ...linked])] }, keys: keysOf(linked) };
}

/** @param {Content} content @param {Key} example @returns {Point} */
function blankPoint(content, example) {
  const outputs = methodsIn(content, [example]).filter(isOutput);
  const withMainTile = outputs.filter(({ key }) => tilesOf(content, key, { example, zoom: false }).length);
  return {
    key: newKey(),
    example,
    claim: null,
    scope: "example",
    winner: null,
    rivals: [],
    zoom: withMainTile.length < 2 && outputs.length >= 2,
    tile: 0,
    leaf: null,
    reason: null,
    criterion: "",
    unsure: false,
    runner_up: null,
    suggestion: null,
    confirmed: false,
  };
}

/** @param {Content} content @param {Key[]} keys @param {(point: Point) => Partial<Point>} changes @returns {Content} */
export function changePoints(content, keys, changes) {
  return { ...content, points: change(content.points, keys, changes) };
}
