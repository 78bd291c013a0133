// Choosing a leaf or a reason code from the whole codebook.

import { changeOpenPoints, chooseLeaf, chooseReason } from "../actions/points.js";
import { find } from "../content/parts.js";
import { h, withValue } from "../dom.js";
import { clamp } from "../figure/geometry.js";
import { set } from "../store.js";
import { scrollTo } from "../views/controls.js";
import { definition } from "../views/leaf.js";

/** @param {State} state */
export function leafPicker(state) {
  const { leaves, reasons, misfit } = state.codebook;
  const take = (/** @type {Key} */ key) => (key === misfit ? chooseReason(key) : chooseLeaf(key));
  return picker(state, leaves, take, find(reasons, misfit));
}

/** @param {State} state */
export const runnerUpPicker = (state) =>
  picker(state, state.codebook.leaves, (key) =>
    changeOpenPoints(({ leaf }) => ({ runner_up: key === leaf ? null : key })),
  );

/** @param {State} state */
export const reasonPicker = (state) => picker(state, state.codebook.reasons, chooseReason);

/**
 * @param {State} state @param {(Entry | Leaf)[]} entries @param {(key: Key) => void} take
 * @param {Entry} [lastResort] Listed last, whatever is typed.
 */
function picker({ codebook, query, cursor }, entries, take, lastResort) {
  const matches = search(entries, query);
  const isAskedFor = lastResort && search([lastResort], query).length > 0;
  // With no match, an empty place stands before it, so that Enter after a typing error chooses nothing.
  /** @type {(Entry | Leaf | undefined)[]} */
  const found = [...matches, ...(matches.length || isAskedFor ? [] : [undefined]), ...(lastResort ? [lastResort] : [])];
  const current = found[cursor];
  const axisOf = (/** @type {Entry | Leaf | undefined} */ entry) =>
    entry && "axis" in entry
      ? [find(codebook.axes, entry.axis), find(codebook.groups, entry.group)]
          .flatMap((step) => step?.name ?? [])
          .join(" › ")
      : undefined;
  const choose = (/** @type {Key} */ key) => {
    take(key);
    set({ dialog: null });
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) set({ cursor: clamp(cursor + step, 0, found.length - 1) });
    else if (event.key === "Enter" && current) choose(current.key);
    else return;
    event.preventDefault();
    scrollTo(".ed-picker [aria-selected=true]");
  };
  const option = (/** @type {Entry | undefined} */ entry, /** @type {number} */ index) =>
    entry &&
    h(
      "li.ed-option",
      {
        id: `option-${entry.key}`,
        role: "option",
        "aria-selected": entry === current,
        onclick: () => choose(entry.key),
        onmousemove: () => set({ cursor: index }),
      },
      entry.name,
      h("small", axisOf(entry)),
    );
  return h(
    "div.ed-picker",
    h("input.ed-field", {
      role: "combobox",
      "aria-label": "Search the codebook",
      "aria-controls": "options",
      "aria-expanded": true,
      "aria-activedescendant": current && `option-${current.key}`,
      placeholder: "Type a name, or a word from the claim",
      autofocus: true,
      value: query,
      oninput: withValue((typed) => set({ query: typed, cursor: 0 })),
      onkeydown,
    }),
    h("ul.ed-options", { id: "options", key: query, role: "listbox", "aria-label": "Matches" }, found.map(option)),
    h(
      "div.ed-definition",
      current ? h("h3", current.name) : h("p", "Nothing matches. Try a shorter word."),
      current &&
        ("axis" in current
          ? [
              definition(codebook, current, choose),
              h("p.ed-hint", `A judge is asked: ${current.question}`),
              priority(codebook, current),
            ]
          : h("p", current.definition)),
    ),
  );
}

/** @param {Codebook} codebook @param {Leaf} leaf */
function priority({ axes }, leaf) {
  const before = axes
    .slice(
      0,
      axes.findIndex(({ key }) => key === leaf.axis),
    )
    .map(({ name }) => name);
  return (
    before.length > 0 &&
    h(
      "p.ed-hint",
      `If the claim also fits ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(before)}, that goes first.`,
    )
  );
}

/**
 * Names match by their start, by any part, or with letters left out; then cues and definitions.
 * @template {Entry | Leaf} T @param {T[]} entries @param {string} query
 */
function search(entries, query) {
  const typed = query.trim().toLowerCase();
  const scattered = new RegExp([...typed.replace(/[^\p{L}\p{N}]/gu, "")].join(".{0,4}") || "^$");
  const rank = (/** @type {T} */ entry) => {
    const name = entry.name.toLowerCase();
    const cues = "cues" in entry ? entry.cues : [];
    return [
      name.startsWith(typed),
      name.includes(typed),
      cues.some((cue) => cue.startsWith(typed) || typed.startsWith(cue)),
      scattered.test(name),
      entry.definition.toLowerCase().includes(typed),
    ].indexOf(true);
  };
  return entries.filter((entry) => rank(entry) >= 0).sort((a, b) => rank(a) - rank(b));
}
