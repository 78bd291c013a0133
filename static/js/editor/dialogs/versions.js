// Other versions of the sheet: its history, and a conflicting save.

import { restoreRevision, settleConflict, showRevision } from "../actions/sheets.js";
import { count, exampleNumber, find, methodName, shapesOf } from "../content/parts.js";
import { h } from "../dom.js";
import { button, rectOf, viewBoxOf } from "../views/controls.js";

/** @param {State} state */
export function history(state) {
  const { revisions, revision } = state;
  const entry = (/** @type {RevisionEntry} */ { number, saved_at }, /** @type {number} */ index) => {
    const time = new Date(saved_at).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
    const face = [number ? `Revision ${number}` : "As proposed", h("small", time)];
    return button(face, () => showRevision(number), {
      class: "ed-option",
      "aria-current": number === revision?.number,
      autofocus: index === 0,
    });
  };
  const restorable = state.sheet.editable && revision && revision.number !== revisions[0].number;
  return [
    h(
      "div.ed-versions.is-history",
      h("div.ed-options", revisions.map(entry)),
      revision && h("div", version(state, revision.content, state.content)),
    ),
    h(
      "div.ed-actions",
      h("p.ed-hint", "Restoring adds a revision, so nothing is lost."),
      button("Restore", restoreRevision, { class: "ed-primary", disabled: !restorable }),
    ),
  ];
}

/** @param {State} state */
export function conflict(state) {
  const { content, conflict: theirs } = state;
  if (!theirs) return null;
  const side = (/** @type {string} */ name, /** @type {Content} */ own, /** @type {Content} */ other) =>
    h(
      "section",
      { "aria-label": name },
      h("h3", name),
      version(state, own, other),
      button("Go on with this one", () => settleConflict(own === content), { class: "ed-primary" }),
    );
  return [
    h(
      "p",
      { tabindex: -1, autofocus: true },
      "It was saved from another tab or computer while you worked here. Whichever you go on with, the other stays in the history.",
    ),
    h("div.ed-versions", side("This tab", content, theirs.content), side("Saved elsewhere", theirs.content, content)),
  ];
}

/**
 * Shows one version, and marks what the other does not have.
 * @param {State} state @param {Content} content @param {Content} other
 */
function version({ sheet: { figure }, codebook }, content, other) {
  const boxes = new Set(shapesOf(other).map(({ box }) => `${box}`));
  const describe = (/** @type {Content} */ within) => [
    ...within.points.map((point) => {
      const entry = find(
        [...codebook.leaves, ...codebook.reasons, ...codebook.former],
        point.leaf ?? point.reason,
      )?.name;
      const verdict =
        point.winner &&
        `${methodName(within, point.winner)} over ${point.rivals.map((key) => methodName(within, key)).join(", ")}`;
      const parts = [verdict, entry, point.criterion, `“${find(within.claims, point.claim)?.text}”`];
      return `Example ${exampleNumber(within, point.example)}: ${parts.filter(Boolean).join(" · ")}`;
    }),
    `Methods: ${within.methods.map(({ key, role }) => `${methodName(within, key)} (${role})`).join(", ")}`,
  ];
  const shared = describe(other);
  return [
    h(
      "svg",
      { viewBox: viewBoxOf(figure.box), "aria-hidden": true },
      h("image", { href: figure.image, preserveAspectRatio: "none", ...rectOf(figure.box) }),
      shapesOf(content).map(({ box }) => h("rect", { ...rectOf(box), class: !boxes.has(`${box}`) && "is-different" })),
    ),
    h(
      "p",
      h("strong", `${count(content.panels.length, "panel")}, ${count(content.points.length, "data point")}`),
      ". Thick boxes and marked lines differ.",
    ),
    h(
      "ul",
      { tabindex: 0 },
      describe(content).map((line) => h("li", { title: line }, shared.includes(line) ? line : h("mark", `≠ ${line}`))),
    ),
  ];
}
