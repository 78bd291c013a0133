// Keeps a sheet's parts consistent with each other after any edit.

import { readingOrder, union } from "../figure/geometry.js";
import { find, groupBy, keysOf, pick } from "./parts.js";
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

/** Methods and examples exist through their panels, and data points through their example. @param {Content} content @param {Sheet} sheet */
function followPanels(content, sheet) {
  const methods = inReadingOrder(
    content.methods,
    groupBy(content.panels, ({ method }) => method),
  );
  const examples = inReadingOrder(
    content.examples,
    groupBy(content.panels, ({ example }) => example),
  );
  const next = { ...content, methods, examples };
  const points = content.points
    .filter(({ example }) => !example || find(examples, example))
    .map((point) => (isSuggested(point) ? withSuggestion(next, point, sheet) : withoutLostMethods(point, methods)));
  return { ...next, points };
}

/** @template {{key: Key}} T @param {T[]} parts @param {Map<Key | null, Panel[]>} panels */
function inReadingOrder(parts, panels) {
  return parts
    .flatMap((part) => {
      const boxes = panels.get(part.key)?.map(({ box }) => box);
      return boxes ? [{ part, box: union(boxes) }] : [];
    })
    .sort((a, b) => readingOrder(a.box, b.box))
    .map(({ part }) => part);
}

/** @param {Point} point @param {Method[]} methods @returns {Point} */
function withoutLostMethods(point, methods) {
  const winner = find(methods, point.winner)?.key ?? null;
  const rivals = point.rivals.filter((key) => find(methods, key));
  return winner === point.winner && rivals.length === point.rivals.length
    ? point
    : { ...point, winner, rivals, confirmed: false };
}
