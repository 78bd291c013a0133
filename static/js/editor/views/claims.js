// The paper's sentences, best first, each in its context.

import { excerptsOf, locate, openClaim, searchPaper, showPage, useClaim, useSpan } from "../actions/claims.js";
import { mentions } from "../content/mentions.js";
import { exampleNumber } from "../content/parts.js";
import { h, withValue } from "../dom.js";
import { set } from "../store.js";
import { button, heading, icon, kbd, scrollTo } from "./controls.js";

const CONTEXT_CHARACTERS = 45;

/** @type {Claim | undefined} */
let scrolledTo;

/** @param {State} state */
export function claims(state) {
  const { sheet, search } = state;
  const excerpts = excerptsOf(state);
  const claim = openClaim(state);
  if (claim !== scrolledTo) scrollTo(".ed-claim.is-chosen");
  scrolledTo = claim;
  const finder = sheet.pages.length
    ? h(
        "label.ed-search",
        icon("search"),
        h("input.ed-field", {
          id: "paper-search",
          type: "search",
          "aria-label": "Search the paper",
          placeholder: "Search the paper",
          autocomplete: "off",
          maxlength: 200,
          value: search?.query ?? "",
          oninput: withValue(searchPaper),
        }),
        !search && kbd("/"),
      )
    : sheet.editable && button("Type a claim", () => set({ dialog: "typedClaim" }));
  const nothing = search?.found
    ? "No sentence of the paper has all these words."
    : `No claim was found. ${sheet.pages.length ? "Search the paper for a method's name" : "Type one"}, or skip the figure.`;
  return [
    heading(2, "Claim", finder),
    h(
      "ol.ed-claims",
      { key: `${sheet.urls.page} ${Boolean(search?.found)}` },
      excerpts.map((excerpt, index) => card(state, excerpt, index, excerpt.text === claim?.text)),
      h(
        "li.ed-hint",
        excerpts.length ? "Click a sentence to use it, or drag over just the words that you need." : nothing,
      ),
    ),
  ];
}

/** @param {State} state @param {Excerpt} excerpt @param {number} index @param {boolean} chosen */
function card(state, excerpt, index, chosen) {
  const { content, sheet } = state;
  const { passage, start, end } = locate(state.passages, excerpt);
  const { text } = passage;
  const expanded = state.expanded === excerpt.text;
  const from = expanded ? 0 : text.lastIndexOf(" ", start - CONTEXT_CHARACTERS) + 1;
  const to = expanded ? text.length : `${text} `.indexOf(" ", Math.min(end + CONTEXT_CHARACTERS, text.length));
  const key = content.claims.find((claim) => claim.text === excerpt.text)?.key;
  const uses = new Set(
    content.points.filter(({ claim }) => claim === key).map(({ example }) => exampleNumber(content, example)),
  );
  const link = (/** @type {string} */ name, /** @type {() => void} */ act, /** @type {Props} */ props = {}) =>
    button(name, act, { class: "ed-link", ...props });
  const onmousedown = (/** @type {MouseEvent} */ down) => {
    const paragraph = /** @type {Element} */ (down.currentTarget);
    // On the window, because a selection often ends outside the paragraph.
    if (down.button === 0 && sheet.editable)
      addEventListener("mouseup", () => takeSelection(paragraph, excerpt, from), { once: true });
  };
  return h(
    "li.ed-claim",
    { class: chosen && "is-chosen" },
    button(index + 1, () => useClaim(excerpt), {
      class: "ed-number",
      "aria-label": `Use claim ${index + 1}`,
      "aria-pressed": chosen,
      disabled: !sheet.editable,
    }),
    h(
      "p",
      { onmousedown, class: [from > 0 && "is-cut-before", to < text.length && "is-cut-after"] },
      h("span.ed-context", text.slice(from, start)),
      h("span.ed-sentence", highlighted(excerpt.text, content.methods)),
      h("span.ed-context", text.slice(end, to)),
    ),
    h(
      "div.ed-claim-actions",
      excerpt.page
        ? link(`Page ${excerpt.page}`, () => showPage(excerpt), { title: "See it on the PDF page" })
        : h("span", excerpt.source),
      (expanded || to - from < text.length) &&
        link(expanded ? "Less" : "Paragraph", () => set({ expanded: expanded ? null : excerpt.text }), {
          "aria-expanded": expanded,
        }),
      sheet.editable &&
        content.examples.length > 1 &&
        link("Use for all examples", () => useClaim(excerpt, true), { title: index < 9 && `Shift+${index + 1}` }),
      uses.size > 0 &&
        h("span.ed-used", icon("check"), uses.size > 1 ? `${uses.size} examples` : `Example ${[...uses]}`),
    ),
  );
}

/** @param {string} text @param {Method[]} methods */
function highlighted(text, methods) {
  const found = mentions(text, methods);
  return [
    found.map(({ start, end, method }, index) => [
      text.slice(found[index - 1]?.end ?? 0, start),
      h("mark", { "data-role": method.role, title: method.name }, text.slice(start, end)),
    ]),
    text.slice(found.at(-1)?.end ?? 0),
  ];
}

/**
 * A click takes the sentence, and a drag the words under it.
 * @param {Element} paragraph @param {Excerpt} excerpt @param {number} shownFrom
 */
function takeSelection(paragraph, excerpt, shownFrom) {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return useClaim(excerpt);
  const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
  const offsetOf = (/** @type {Node} */ node, /** @type {number} */ offset) => {
    const range = new Range();
    range.selectNodeContents(paragraph);
    if (range.comparePoint(node, offset) <= 0) range.setEnd(node, offset);
    return shownFrom + range.toString().length;
  };
  useSpan(excerpt, offsetOf(startContainer, startOffset), offsetOf(endContainer, endOffset));
  selection.removeAllRanges();
}
