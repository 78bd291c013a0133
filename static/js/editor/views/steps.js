// The bar above the figure. It holds the controls of whatever is in hand, or else says what to do next.

import { changeGrid } from "../actions/grid.js";
import { assign, proposalsIn } from "../actions/panels.js";
import { missingChoice, openPoints } from "../actions/points.js";
import { COMMANDS } from "../commands.js";
import { count, exampleNumber, find, methodName, pick } from "../content/parts.js";
import { h } from "../dom.js";
import { cells } from "../figure/geometry.js";
import { commandButton, commandIcon, iconButton, kbd, select } from "./controls.js";

const TOOL_HINTS = {
  box: "Click a tile to fit a box to it, or drag one. Hold Alt to stop it snapping.",
  grid: "Drag round the tiles, or click to take the whole figure. Rows and columns are found for you.",
  mask: "Drag over names or scores inside a picture. A judge sees that place painted grey.",
};

/** @param {State} state */
export function stepBar(state) {
  if (!state.sheet.editable) return say("Choose a data point below to see its panels, its claim and its question.");
  if (state.loupe)
    return [say("Scroll to zoom and drag to pan: every crop follows."), done(state, "Back to the figure")];
  if (state.grid) return gridControls(state, state.grid.spans);
  if (state.selection.length) return selectionControls(state);
  if (state.tool !== "select") return [say(TOOL_HINTS[state.tool]), done(state, "Done")];
  return nextStep(state);
}

/** @param {...Child} text */
const say = (...text) => h("p", text);

/** @param {State} state @param {string} text */
const done = (state, text) => commandButton(state, COMMANDS.back, [text, kbd("Esc")]);

/** @param {State} state @param {Command} command @param {string} text @param {string} [key] */
const primary = (state, command, text, key = command.shown) =>
  commandButton(state, command, [text, kbd(key)], { class: "ed-primary" });

/** @param {State} state */
function nextStep(state) {
  const { content, examples } = state;
  const step = (/** @type {number} */ number, /** @type {string} */ text) =>
    say(h("span.ed-step", { "aria-hidden": true }, number), text);
  const proposed = proposalsIn(content).length;
  const open = openPoints(state);
  if (!content.panels.length)
    return [
      step(1, "No panels were found. Put a box round each picture."),
      primary(state, COMMANDS.grid, "Draw a grid"),
    ];
  if (proposed) {
    const text = "Dashed boxes are proposals. Check them, and each method's name and role.";
    return [step(1, text), primary(state, COMMANDS.accept, `Accept ${count(proposed, "panel")}`, "Enter")];
  }
  if (!open.length && content.methods.some(({ name }) => !name.trim())) {
    return [
      step(1, "Give each method the name that the figure gives it, and its role."),
      primary(state, COMMANDS.name, "Name the methods"),
    ];
  }
  if (open.some(({ confirmed }) => !confirmed)) return step(3, missingChoice(open) ?? readBack(state, open[0]));
  if (open.length) return step(3, "This data point is confirmed. Changes to it are saved as you make them.");
  const bare = examples.filter((key) => !content.points.some(({ example }) => example === key));
  if (bare.length || !content.points.length) {
    const which = examples.length > 1 ? "these examples" : `example ${exampleNumber(content, examples[0])}`;
    return step(2, `Which method looks better in ${which}? Click the sentence that says so, or drag over its words.`);
  }
  if (state.saving.status === "saved" && state.saved.findings.some(({ severity }) => severity === "blocks")) {
    return step(4, "A gate blocks a data point. Open it in the table to see how to mend it.");
  }
  return step(
    4,
    `${count(content.points.length, "data point")} made. Submit, or choose another claim for this example.`,
  );
}

/**
 * The data point as a sentence, so that confirming it is an answer and not a habit.
 * @param {State} state @param {Point} point
 */
function readBack({ content, codebook }, { winner, rivals, leaf, reason }) {
  if (reason) return "Is this claim out of scope for that reason? Then confirm it.";
  const beaten =
    rivals.length > 3 ? count(rivals.length, "rival") : rivals.map((key) => methodName(content, key)).join(", ");
  const way = find([...codebook.leaves, ...codebook.former], leaf)?.name ?? leaf;
  return `Does the claim say that ${methodName(content, winner)} beats ${beaten} on ${way}? Then confirm it.`;
}

/** @param {State} state @param {Spans} spans */
function gridControls(state, spans) {
  const stepper = (/** @type {Axis} */ axis, /** @type {string} */ noun) =>
    h(
      "div.ed-row",
      iconButton("minus", `Fewer ${noun}s`, () => changeGrid(axis, -1)),
      h("strong", count(spans[axis].length, noun)),
      iconButton("plus", `More ${noun}s`, () => changeGrid(axis, 1)),
    );
  return [
    stepper(1, "row"),
    stepper(0, "column"),
    commandButton(state, COMMANDS.evenGrid, ["Divide evenly", kbd("E")]),
    say(),
    done(state, "Cancel"),
    primary(state, COMMANDS.makeGrid, `Make ${count(cells(spans).length, "panel")}`),
  ];
}

/** @param {State} state */
function selectionControls(state) {
  const { content, selection } = state;
  const panels = pick(content.panels, selection);
  /** @param {"method" | "example"} field @param {string[][]} options */
  const assigner = (field, options) => {
    const shared = panels.every((panel) => panel[field] === panels[0][field]) && panels[0][field];
    return select(`Their ${field}`, shared || "?", [...options, ["", `New ${field}`]], (key) => assign(field, key));
  };
  const action = (/** @type {Command} */ command, /** @type {string} */ name) =>
    command.when(state) && commandButton(state, command, name);
  return [
    h("strong", panels.length ? count(panels.length, "panel") : count(selection.length, "mask")),
    panels.length > 0 && [
      assigner(
        "method",
        content.methods.map(({ key }) => [key, methodName(content, key)]),
      ),
      assigner(
        "example",
        content.examples.map(({ key }, index) => [key, `Example ${index + 1}`]),
      ),
      commandButton(state, COMMANDS.zoomTile, "Zoom tile", {
        class: "ed-chip",
        "aria-pressed": panels.every(({ zoom }) => zoom),
      }),
    ],
    say(),
    action(COMMANDS.repeatMasks, "Repeat in every panel"),
    action(COMMANDS.split, "Split"),
    action(COMMANDS.merge, "Merge"),
    action(COMMANDS.duplicate, "Duplicate"),
    commandIcon(state, COMMANDS.remove, "trash"),
    done(state, "Done"),
  ];
}
