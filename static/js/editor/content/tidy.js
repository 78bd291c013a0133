// Keeps a sheet's parts consistent with each other after any edit.

import { inReadingOrder } from "../figure/geometry.js";
import { find, keysOf, pick } from "./parts.js";
import { isSuggested, withSuggestion } from "./points.js";

/** @param {Content} content @param {Content} before @param {Sheet} sheet @returns {Content} */
export function tidy(content, before, sheet) {
  const rearranged = content.panels !== before.panels || content.methods !== before.methods;
  const next = rearranged ? followPanels(content, sheet) : content;
  const place = (/** @type {Point} */ { example }) => keysOf(next.examples).indexOf(example ?? "");
  return {
    ...next,
    points: next.points.toSorted((a, b) => place(a) - place(b)),
    claims: pick(
      next.claims,
      next.points.map(({ claim }) => claim ?? ""),
    ),
  };
}

/**
 * Methods and examples exist through their panels and in their order, and data points through their example.
 * @param {Content} content @param {Sheet} sheet
 */
function followPanels(content, sheet) {
  const panels = inReadingOrder(content.panels);
  const methods = [...new Set(panels.map(({ method }) => method))].flatMap((key) => find(content.methods, key) ?? []);
  const examples = [...new Set(panels.map(({ example }) => example))].flatMap(
    (key) => find(content.examples, key) ?? [],
  );
  const next = { ...content, methods, examples };
  const points = content.points
    .filter(({ example }) => !example || find(examples, example))
    .map((point) => (isSuggested(point) ? withSuggestion(next, point, sheet) : withoutLostMethods(point, methods)));
  return { ...next, points };
}

/** @param {Point} point @param {Method[]} methods @returns {Point} */
function withoutLostMethods(point, methods) {
  const winner = find(methods, point.winner)?.key ?? null;
  const rivals = point.rivals.filter((key) => find(methods, key));
  return winner === point.winner && rivals.length === point.rivals.length
    ? point
    : { ...point, winner, rivals, confirmed: false };
}
