// The blind question that the open data point makes.

import { COMMANDS } from "../commands.js";
import { h } from "../dom.js";
import { commandButton } from "./controls.js";

/** @param {State} state */
export function question(state) {
  const [first] = state.questions;
  const more = state.questions.length > 1 && h("span.ed-badge", `1 of ${state.questions.length}`);
  return [
    h("div.ed-heading", h("h2", "What a judge sees"), more),
    first
      ? [
          h("p", { title: first.text }, first.text),
          commandButton(
            state,
            COMMANDS.question,
            h("img", { key: first.image.split("?")[0], src: first.image, alt: "The lettered panels. Enlarge them." }),
            { class: "ed-composite" },
          ),
        ]
      : h("p.ed-empty", "The blind question appears here once a data point has a winner, a rival and a leaf."),
  ];
}
