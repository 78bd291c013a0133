// Every example with its data points.

import { chooseExamples, openPointsByKey } from "../actions/points.js";
import { find, methodName } from "../content/parts.js";
import { h } from "../dom.js";
import { set } from "../store.js";
import { icon, iconButton, scrollTo } from "./controls.js";
import { findingsOf, REVIEWS } from "./findings.js";

const SCOPES = { example: "", several: "several", figure: "all" };

/** @param {State} state */
export function pointTable(state) {
  const { content } = state;
  const rows = content.examples.flatMap(({ key }, index) => {
    const own = content.points.filter(({ example }) => example === key);
    return own.length ? own.map((point) => pointRow(state, point, index + 1)) : emptyRow(state, key, index + 1);
  });
  const titles = ["Example", "Claim", "Winner", "Leaf", "Gates"];
  return [
    h(
      "table",
      h("caption.visually-hidden", "Data points"),
      h(
        "thead",
        h(
          "tr",
          titles.map((title) => h("th", { scope: "col" }, title)),
          h("td"),
        ),
      ),
      h("tbody", rows),
    ),
  ];
}

/** @param {State} state */
export function followOpenRow({ content, examples, points }) {
  if (content.points.length && examples.length + points.length) scrollTo(".ed-table .is-open");
}

/** @param {State} state @param {Key} example @param {number} number */
function emptyRow(state, example, number) {
  return h(
    "tr",
    { class: state.examples.includes(example) && "is-open", onclick: () => chooseExamples([example]) },
    h("td", h("button.ed-number", { "aria-label": `Open example ${number}` }, number)),
    h("td.ed-hint", { colspan: 5 }, "No claim"),
  );
}

/** @param {State} state @param {Point} point @param {number} number */
function pointRow(state, point, number) {
  const { content, codebook } = state;
  const claim = find(content.claims, point.claim)?.text;
  const entry =
    find([...codebook.leaves, ...codebook.reasons, ...codebook.former], point.leaf ?? point.reason)?.name ??
    point.leaf ??
    point.reason;
  const addClaim = () => set({ examples: [point.example ?? ""], points: [], selection: [] });
  const opens = { onclick: () => openPointsByKey([point.key]) };
  return h(
    "tr",
    { class: state.points.includes(point.key) && "is-open" },
    h(
      "td",
      opens,
      h("button.ed-number", { "aria-label": `Open the data point of example ${number}` }, number),
      h("small", { title: "The claim is linked to more than this example" }, SCOPES[point.scope]),
    ),
    h("td", { ...opens, title: claim }, claim),
    h(
      "td",
      { ...opens, title: `Rivals: ${point.rivals.map((key) => methodName(content, key)).join(", ")}` },
      point.winner && [methodName(content, point.winner), h("small", `over ${point.rivals.length}`)],
    ),
    h("td", { ...opens, title: entry }, entry, point.unsure && h("small", "unsure")),
    h("td", opens, verdict(state, point)),
    h("td", state.sheet.editable && iconButton("plus", `Add another claim to example ${number}`, addClaim)),
  );
}

/** @param {State} state @param {Point} point */
function verdict(state, point) {
  const [finding] = findingsOf(state, [point]);
  const review = state.saved.reviews[point.key]?.state;
  const badge = (/** @type {string} */ kind, /** @type {Child[]} */ ...face) =>
    h(`span.ed-badge.is-${kind}`, { title: finding?.message }, face);
  if (finding?.severity === "blocks") return badge("blocks", icon("blocks"), "Blocked");
  if (!point.confirmed) return badge("suggested", "To confirm");
  if (review) return badge(review, REVIEWS[review].name);
  if (finding) return badge("warns", icon("warns"), "Warning");
  return state.saving.status === "saved"
    ? badge("passed", icon("check"), "Passed")
    : badge("pending", icon("dots"), "Checking");
}
