// The rail of tools, and the strip under the figure.

import { COMMANDS } from "../commands.js";
import { h } from "../dom.js";
import { zoomOf } from "../figure/viewport.js";
import { chip, commandButton, commandIcon, icon } from "./controls.js";

/** @param {State} state */
export function tools(state) {
  /**
   * @param {Command} command @param {import("./controls.js").Icon} sign @param {string} name
   * @param {boolean} [pressed]
   */
  const tool = (command, sign, name, pressed) =>
    commandButton(state, command, [icon(sign), name], { class: "ed-tool", "aria-pressed": pressed });
  const using = (/** @type {Tool} */ name) => state.tool === name && !state.loupe;
  return [
    tool(COMMANDS.select, "select", "Select", using("select")),
    tool(COMMANDS.box, "box", "Box", using("box")),
    tool(COMMANDS.grid, "grid", "Grid", using("grid")),
    tool(COMMANDS.mask, "mask", "Mask", using("mask")),
    h("hr"),
    tool(COMMANDS.swap, "swap", "Swap"),
    tool(COMMANDS.oneExample, "join", "Join"),
    h("hr"),
    tool(COMMANDS.loupe, "compare", "Compare", Boolean(state.loupe)),
    tool(COMMANDS.page, "page", "Page"),
  ];
}

/** @param {State} state */
export function viewControls(state) {
  const { sheet, content, loupe } = state;
  const crops = (/** @type {Content["crops"]} */ kind, /** @type {string} */ name, /** @type {string} */ title) =>
    chip(name, content.crops === kind, () => content.crops === kind || COMMANDS.crops.run(0), { title });
  const zoom = loupe ? 1 / (loupe[2] - loupe[0]) : zoomOf(state);
  return [
    sheet.figure.clean_image &&
      content.panels.some(({ origin }) => origin !== "proposed") &&
      h(
        "div.ed-segments",
        { role: "group", "aria-label": "Crops" },
        crops("clean", "Clean", "Without the text and marks that the authors drew over the pictures (K)"),
        crops(
          "printed",
          "As printed",
          "Choose this if the marks are the methods' output, such as boxes or keypoints (K)",
        ),
      ),
    h(
      "div.ed-row",
      commandIcon(state, COMMANDS.zoomOut, "minus"),
      h(
        "output.ed-zoom",
        {
          id: "zoom",
          "aria-label": "Zoom",
          "aria-live": "off",
          title: "Scroll or pinch to zoom. To pan, drag with the right button or with Space held.",
        },
        `${Math.round(zoom * 100)}%`,
      ),
      commandIcon(state, COMMANDS.zoomIn, "plus"),
      commandIcon(state, COMMANDS.fit, "fit"),
    ),
  ];
}

/** @param {State} state */
export const caption = ({ sheet }) =>
  h("p", { key: sheet.urls.page, tabindex: 0 }, sheet.figure.caption || "This figure has no caption.");
