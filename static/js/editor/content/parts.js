// Looking things up in a sheet's content.

import { inReadingOrder } from "../figure/geometry.js";

export const ROLES = /** @type {const} */ ({
  proposed: ["Proposed", "The paper's own method"],
  baseline: ["Baseline", "A method that the paper compares its own with"],
  reference: ["Reference", "The ground truth, shown to a judge beside the choices"],
  input: ["Input", "What the methods were given, shown to a judge beside the choices"],
  other: ["Other", "Anything else; never shown to a judge"],
});

/** `crypto.randomUUID` is missing on a lab server without HTTPS. */
export function newKey() {
  return [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("");
}

/** @template {{key: Key}} T @param {T[]} parts @param {Key | null | undefined} key */
export function find(parts, key) {
  return parts.find((part) => part.key === key);
}

/** @template {{key: Key}} T @param {T[]} parts @param {Key[]} keys */
export function pick(parts, keys) {
  const wanted = new Set(keys);
  return parts.filter(({ key }) => wanted.has(key));
}

/** @template {{key: Key}} T @param {T[]} parts @param {Key[]} keys */
export function omit(parts, keys) {
  const unwanted = new Set(keys);
  return parts.filter(({ key }) => !unwanted.has(key));
}

/**
 * @template {{key: Key}} T @param {T[]} parts @param {Key[]} keys @param {(part: T) => Partial<T>} changes
 * @returns {T[]}
 */
export function change(parts, keys, changes) {
  const wanted = new Set(keys);
  return parts.map((part) => (wanted.has(part.key) ? { ...part, ...changes(part) } : part));
}

/** @param {{key: Key}[]} parts */
export const keysOf = (parts) => parts.map(({ key }) => key);

/** @param {Key[]} keys @param {Key} key */
export const toggled = (keys, key) => (keys.includes(key) ? keys.filter((other) => other !== key) : [...keys, key]);

/** @template T, K @param {T[]} items @param {(item: T) => K} keyOf */
export function groupBy(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return groups;
}

/**
 * Panels and masks.
 * @param {Content} content @returns {Mask[]}
 */
export const shapesOf = (content) => [...content.panels, ...content.masks];

/** @param {Content} content @param {Key | null} key */
export function methodName({ methods }, key) {
  return find(methods, key)?.name || `Method ${keysOf(methods).indexOf(key ?? "") + 1}`;
}

/** @param {Content} content @param {Key | null} key */
export const exampleNumber = ({ examples }, key) => keysOf(examples).indexOf(key ?? "") + 1;

/** @param {Method} method */
export const isOutput = ({ role }) => role === "proposed" || role === "baseline";

/**
 * The methods that have a panel in any of these examples.
 * @param {Content} content @param {(Key | null)[]} examples
 */
export function methodsIn({ methods, panels }, examples) {
  return pick(
    methods,
    panels.flatMap(({ example, method }) => (method && examples.includes(example) ? [method] : [])),
  );
}

/**
 * A method's main or zoom tiles in one example.
 * @param {Content} content @param {Key | null} method @param {Pick<Point, "example" | "zoom">} where
 */
export function tilesOf({ panels }, method, { example, zoom }) {
  return inReadingOrder(
    panels.filter((panel) => panel.method === method && panel.example === example && panel.zoom === zoom),
  );
}

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
