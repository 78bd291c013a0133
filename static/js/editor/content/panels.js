// Edits to panels, masks and methods, as functions from content to content.

import { centre, overlap } from "../figure/geometry.js";
import { headsOf } from "../figure/heads.js";
import { change, groupBy, keysOf, newKey } from "./parts.js";

/** @returns {Method} */
export const newMethod = () => ({ key: newKey(), name: "", role: "baseline" });

/** @returns {Example} */
export const newExample = () => ({ key: newKey(), prompt: "" });

/**
 * A proposal that a person has corrected says so.
 * @param {Content} content @param {Key[]} keys @param {(panel: Panel) => Partial<Panel>} changes @returns {Content}
 */
export function changePanels(content, keys, changes) {
  const panels = change(content.panels, keys, (panel) => ({
    ...changes(panel),
    origin: /** @type {PanelOrigin} */ (panel.origin === "drawn" ? "drawn" : "changed"),
  }));
  return { ...content, panels };
}

/** @param {Content} content @param {Mask[]} shapes Panels and masks with their new boxes. @returns {Content} */
export function placeShapes(content, shapes) {
  const boxes = new Map(shapes.map(({ key, box }) => [key, box]));
  const place = (/** @type {Mask} */ shape) => ({ box: boxes.get(shape.key) ?? shape.box });
  return { ...changePanels(content, keysOf(shapes), place), masks: change(content.masks, keysOf(shapes), place) };
}

/**
 * Each new panel joins the method of its column and the example of its row, or starts one.
 * @param {Content} content @param {Box[]} boxes @returns {Content}
 */
export function addPanels(content, boxes) {
  const [methods, examples, panels] = [[...content.methods], [...content.examples], [...content.panels]];
  const methodAxis = content.methods.length > 1 && headsOf(content.panels).method.axis === 1 ? 1 : 0;
  for (const box of boxes) {
    const method = nearestInLine(panels, box, methodAxis)?.method ?? append(methods, newMethod());
    const example = nearestInLine(panels, box, methodAxis ? 0 : 1)?.example ?? append(examples, newExample());
    panels.push({ key: newKey(), box, method, example, zoom: false, origin: "drawn" });
  }
  return { ...content, methods, examples, panels };
}

/** @template {{key: Key}} T @param {T[]} parts @param {T} part */
function append(parts, part) {
  parts.push(part);
  return part.key;
}

/** @param {Panel[]} panels @param {Box} box @param {Axis} axis @returns {Panel | undefined} */
function nearestInLine(panels, box, axis) {
  const distance = (/** @type {Panel} */ panel) => Math.abs(centre(panel.box)[1 - axis] - centre(box)[1 - axis]);
  return panels.filter((panel) => overlap(panel.box, box, axis) > 0.5).sort((a, b) => distance(a) - distance(b))[0];
}

/**
 * What were methods become examples, and the reverse.
 * @param {Content} content @returns {Content}
 */
export function swapped(content) {
  const methods = new Map(content.examples.map(({ key }) => [key, newMethod()]));
  const examples = new Map(content.methods.map(({ key }) => [key, newExample()]));
  const next = changePanels(content, keysOf(content.panels), ({ method, example }) => ({
    method: methods.get(example ?? "")?.key ?? null,
    example: examples.get(method ?? "")?.key ?? null,
  }));
  return { ...next, methods: [...methods.values()], examples: [...examples.values()] };
}

/**
 * For one scene that wraps over several rows: the later rows join the first, as methods of their own.
 * @param {Content} content @param {Panel[]} panels @returns {Content}
 */
export function asOneExample(content, panels) {
  const { example } = panels[0];
  const taken = new Set(content.panels.filter((panel) => panel.example === example).map(({ method }) => method));
  let next = content;
  const joining = panels.filter((panel) => panel.example !== example);
  for (const group of groupBy(joining, (panel) => `${panel.example} ${panel.method}`).values()) {
    const methods = [...next.methods];
    const method = taken.has(group[0].method) ? append(methods, newMethod()) : group[0].method;
    taken.add(method);
    next = changePanels({ ...next, methods }, keysOf(group), () => ({ method, example }));
  }
  return next;
}

/** @param {Content} content @param {Key} method */
export const panelsOfMethod = ({ panels }, method) => keysOf(panels.filter((panel) => panel.method === method));

/**
 * Two methods with one name are one method.
 * @param {Content} content @param {Key} from @param {Key} into @returns {Content}
 */
export function mergeMethods(content, from, into) {
  const moved = (/** @type {Key} */ key) => (key === from ? into : key);
  const points = content.points.map((point) => {
    const winner = point.winner && moved(point.winner);
    return { ...point, winner, rivals: [...new Set(point.rivals.map(moved))].filter((key) => key !== winner) };
  });
  return { ...changePanels(content, panelsOfMethod(content, from), () => ({ method: into })), points };
}
