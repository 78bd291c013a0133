// Pointer and wheel input on the stage. A drag only shows itself; the sheet is edited once, when it ends.

import { nameMethod } from "../actions/methods.js";
import { draw, selectedShapes } from "../actions/panels.js";
import { chooseExamples } from "../actions/points.js";
import { placeShapes } from "../content/panels.js";
import { find, keysOf, omit, shapesOf, toggled } from "../content/parts.js";
import { edit } from "../history.js";
import { set, state, tell } from "../store.js";
import {
  AXES,
  between,
  contains,
  inside,
  intersects,
  resized,
  shifted,
  size,
  smallestAt,
  snapOffset,
  union,
} from "./geometry.js";
import { panBy, toFigure, viewOf, zoomBy } from "./viewport.js";

const SNAP_PX = 6;
const CLICK_PX = 3;

/** @type {(() => void) | null} */
let abandon = null;
let spaceHeld = false;

/** @returns {boolean} Whether there was a drag to call off. */
export function cancelDrag() {
  const dragging = Boolean(abandon);
  abandon?.();
  return dragging;
}

/** @param {HTMLElement} stage @param {HTMLElement} surface The layer of the stage that lies under the heads. */
export function listenToPointer(stage, surface) {
  const place = (/** @type {MouseEvent} */ event) => {
    const { left, top } = surface.getBoundingClientRect();
    return /** @type {XY} */ ([event.clientX - left, event.clientY - top]);
  };
  surface.onpointerdown = (down) => {
    if (state.naming) nameMethod(null);
    const origin = place(down);
    const gesture = begin(down, toFigure(viewOf(state), origin));
    let moved = false;
    const stop = () => {
      surface.onpointermove = surface.onpointerup = surface.onpointercancel = abandon = null;
      set({ drag: null });
    };
    surface.setPointerCapture(down.pointerId);
    surface.onpointermove = (event) => {
      const at = place(event);
      moved ||= Math.hypot(at[0] - origin[0], at[1] - origin[1]) > CLICK_PX;
      if (moved) gesture.move(toFigure(viewOf(state), at), event);
    };
    surface.onpointerup = () => {
      const { drag } = state;
      stop();
      if (drag) gesture.end?.(drag);
      else if (!moved) gesture.click?.();
    };
    surface.onpointercancel = abandon = stop;
  };
  surface.oncontextmenu = (event) => event.preventDefault();
  stage.onwheel = (event) => {
    if (state.loupe || /** @type {Element} */ (event.target).closest("form")) return;
    event.preventDefault();
    if (isZooming(event)) zoomBy(wheelFactor(event), place(event));
    else panBy([-event.deltaX, -event.deltaY]);
  };
  for (const type of /** @type {const} */ (["keydown", "keyup", "blur"])) {
    addEventListener(type, (event) => {
      if (!(event instanceof KeyboardEvent) || event.code === "Space") spaceHeld = type === "keydown";
    });
  }
}

/**
 * A pinch arrives with Ctrl, and a mouse wheel in big steps; two fingers on a trackpad give small ones.
 * @param {WheelEvent} event
 */
function isZooming({ ctrlKey, deltaMode, deltaX, deltaY }) {
  return ctrlKey || deltaMode !== 0 || (deltaX === 0 && Math.abs(deltaY) >= 50);
}

/** @param {WheelEvent} event */
export function wheelFactor({ deltaY, deltaMode }) {
  return 2 ** (-Math.sign(deltaY) * Math.min(deltaMode ? 1 : Math.abs(deltaY) / 60, 1 / 3));
}

/** @param {PointerEvent} event @param {XY} start @returns {Gesture} */
function begin(event, start) {
  if (event.button !== 0 || spaceHeld || !state.sheet.editable) return panning(start);
  const edges = /** @type {Element} */ (event.target).getAttribute("data-edges");
  if (edges) return resizing([...edges].map(Number), start);
  if (state.tool !== "select") return drawing(start);
  const extend = event.shiftKey || event.ctrlKey || event.metaKey;
  const hit = smallestAt(shapesOf(state.content), start);
  return hit && !extend ? moving(hit, start) : selecting(start, hit, extend);
}

/** @param {XY} start @returns {Gesture} */
function panning(start) {
  return { move: ([x, y]) => panBy([(x - start[0]) * viewOf(state).scale, (y - start[1]) * viewOf(state).scale]) };
}

/** @param {Mask} hit @param {XY} start @returns {Gesture} */
function moving(hit, start) {
  if (!state.selection.includes(hit.key)) set({ selection: [hit.key] });
  const shapes = selectedShapes();
  const boxes = shapes.map(({ box }) => box);
  const whole = union(boxes);
  const snap = snapper(state.selection);
  return {
    move(at, event) {
      const [x, y] = AXES.map((axis) => {
        const step = at[axis] - start[axis];
        return step + snap([whole[axis] + step, whole[axis + 2] + step], axis, event);
      });
      const moved = shifted(boxes, [x, y], state.sheet.figure.box);
      set({ drag: { shapes: shapes.map(({ key }, index) => ({ key, box: moved[index] })) } });
    },
    end: place,
    click() {
      const example = find(state.content.panels, hit.key)?.example;
      if (example && !state.examples.includes(example)) chooseExamples([example]);
      set({ selection: [hit.key] });
    },
  };
}

/** @param {number[]} edges @param {XY} start @returns {Gesture} */
function resizing(edges, start) {
  const [{ key, box }] = selectedShapes();
  const snap = snapper([key]);
  // The edge keeps its distance from the pointer, which rarely takes a handle dead centre.
  const grip = AXES.map((axis) => box[edges.includes(axis) ? axis : axis + 2] - start[axis]);
  return {
    move(at, event) {
      const to = snapped([at[0] + grip[0], at[1] + grip[1]], snap, event);
      set({ drag: { shapes: [{ key, box: resized(box, edges, to, state.sheet.figure.box) }] } });
    },
    end: place,
  };
}

/** @param {Drag} drag */
function place({ shapes = [] }) {
  edit(placeShapes(state.content, shapes));
}

/** @param {XY} start @returns {Gesture} */
function drawing(start) {
  const { box: bounds } = state.sheet.figure;
  const snap = snapper([]);
  return {
    move(at, event) {
      const [from, to] = [start, at].map((point) => inside(snapped(point, snap, event), bounds));
      set({ drag: { outline: between(from, to) } });
    },
    end({ outline }) {
      if (outline && AXES.every((axis) => size(outline, axis) >= 1)) draw(outline);
    },
    click() {
      if (!contains(bounds, start) || state.tool === "mask") return;
      if (state.tool === "grid") return draw(bounds);
      const tile = smallestAt(state.tiles, start);
      const hit = smallestAt(state.content.panels, start);
      if (hit) set({ selection: [hit.key] });
      else if (tile) draw(tile.box);
      else tell("No tile was found there. Drag a box round it instead.");
    },
  };
}

/** @param {XY} start @param {Mask | undefined} hit @param {boolean} extend @returns {Gesture} */
function selecting(start, hit, extend) {
  const before = extend ? state.selection : [];
  return {
    move: (at) => set({ drag: { outline: between(start, at) } }),
    end({ outline }) {
      const touched = shapesOf(state.content).filter(({ box }) => outline && intersects(box, outline));
      set({ selection: [...new Set([...before, ...keysOf(touched)])] });
    },
    click: () => set({ selection: hit ? toggled(before, hit.key) : before }),
  };
}

/**
 * Snaps to the figure, its tiles and the other panels, unless Alt is held.
 * @param {Key[]} moving @returns {Snap}
 */
function snapper(moving) {
  /** @type {number[][] | undefined} Gathered at the first move, since most presses are only clicks. */
  let lines;
  return (values, axis, event) => {
    lines ??= edgesOf([state.sheet.figure, ...state.tiles, ...omit(state.content.panels, moving)]);
    return event.altKey ? 0 : snapOffset(values, lines[axis], SNAP_PX / viewOf(state).scale);
  };
}

/** @param {{box: Box}[]} parts */
function edgesOf(parts) {
  return AXES.map((axis) => [...new Set(parts.flatMap(({ box }) => [box[axis], box[axis + 2]]))]);
}

/** @param {XY} point @param {Snap} snap @param {PointerEvent} event @returns {XY} */
function snapped([x, y], snap, event) {
  return [x + snap([x], 0, event), y + snap([y], 1, event)];
}
