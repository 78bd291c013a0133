// The open data point: who wins over whom, and in what way.

import * as points from "../actions/points.js";
import { COMMANDS } from "../commands.js";
import { exampleNumber, find, keysOf, methodName, pick, tilesOf } from "../content/parts.js";
import { isSuggested } from "../content/points.js";
import { h } from "../dom.js";
import { chip, commandButton, commandIcon, heading, kbd, row, select } from "./controls.js";
import { findingsOf, findingText, REVIEWS } from "./findings.js";
import { leafRows } from "./leaf.js";

/** @param {State} state */
export function pointForm(state) {
  const open = points.openPoints(state);
  const [point] = open;
  if (!point) return [];
  const numbers = open.map(({ example }) => exampleNumber(state.content, example)).join(", ");
  const about =
    open.length === 1 ? `Example ${numbers}` : point.scope === "figure" ? "All examples" : `Examples ${numbers}`;
  const review = state.saved.reviews[point.key];
  const pinned = review && find(state.content.panels, review.panel);
  const confirmed = open.every((each) => each.confirmed);
  return [
    heading(
      3,
      "Data point",
      h("span.ed-badge", about),
      state.sheet.editable && commandIcon(state, COMMANDS.removePoint, "trash"),
    ),
    h(
      "div.ed-point-body",
      { tabindex: state.sheet.editable ? null : 0 },
      review &&
        h(
          "p.ed-review",
          { "data-state": review.state },
          h("strong", REVIEWS[review.state].name),
          pinned && ` On the panel of ${methodName(state.content, pinned.method)}:`,
          ` ${review.note} ${state.sheet.editable ? REVIEWS[review.state].advice : ""}`,
        ),
      h(
        "fieldset.ed-form",
        { disabled: !state.sheet.editable },
        point.reason ? reasonRows(state, point) : [verdictRows(state, open), leafRows(state, point)],
      ),
    ),
    h("div.ed-findings", { "aria-live": "polite" }, findingsOf(state, open).slice(0, 2).map(findingText)),
    state.sheet.editable &&
      h(
        "div.ed-actions",
        commandButton(state, COMMANDS.findLeaf, ["All leaves", kbd("L")]),
        commandButton(state, COMMANDS.reason, ["Out of scope", kbd("R")]),
        commandButton(state, COMMANDS.confirm, [confirmed ? "Next" : "Confirm", kbd("Enter")], {
          class: points.missingChoice(open) || confirmed ? "ed-button" : "ed-primary",
        }),
      ),
  ];
}

/** @param {State} state @param {Point[]} open */
function verdictRows(state, open) {
  const { content } = state;
  const [{ winner }] = open;
  const rivals = open.flatMap((point) => point.rivals);
  // A method that was chosen and is no longer an output stays listed, so that it can be dropped.
  const keys = keysOf(pick(content.methods, [...keysOf(points.outputsOf(state)), ...rivals, winner ?? ""]));
  const rival = (/** @type {Key} */ key) =>
    chip(methodName(content, key), rivals.includes(key), () => points.toggleRival(key));
  return [
    row(
      "Winner",
      select(
        "Winner",
        winner ?? "",
        keys.map((key) => [key, methodName(content, key)]),
        points.chooseWinner,
      ),
      winner && open.some(isSuggested) && h("span.ed-badge.is-suggested", "Suggested"),
    ),
    row("Rivals", keys.filter((key) => key !== winner).map(rival)),
    tileRow(content, open[0], keys),
  ];
}

/**
 * Offered only where the methods have more than one tile each.
 * @param {Content} content @param {Point} point @param {Key[]} methods
 */
function tileRow(content, point, methods) {
  const choices = [false, true].flatMap((zoom) => {
    const most = Math.max(0, ...methods.map((key) => tilesOf(content, key, { example: point.example, zoom }).length));
    return Array.from({ length: most }, (_, tile) => ({
      zoom,
      tile,
      name: `${zoom ? "Zoom" : "Main"}${most > 1 ? ` ${tile + 1}` : ""}`,
    }));
  });
  const isChosen = (/** @type {(typeof choices)[number]} */ { zoom, tile }) =>
    point.zoom === zoom && point.tile === tile;
  if (choices.every(isChosen)) return null;
  return row(
    "Tiles",
    choices.map((choice) =>
      chip(choice.name, isChosen(choice), () =>
        points.changeOpenPoints(() => ({ zoom: choice.zoom, tile: choice.tile })),
      ),
    ),
  );
}

/** @param {State} state @param {Point} point */
function reasonRows(state, point) {
  const reason = find(state.codebook.reasons, point.reason);
  return [
    row("Reason", h("strong", reason?.name ?? point.reason)),
    h("div.ed-definition", h("p", reason?.definition), h("p.ed-hint", "The claim is recorded, and makes no question.")),
  ];
}
