import { GROUPS } from "../commands.js";
import { h } from "../dom.js";
import { set } from "../store.js";
import { button, kbd } from "../views/controls.js";

const STEPS = [
  [
    "Check the panels",
    "A panel is one picture. The heads along the edges give its method and its example. Mend what is wrong, then accept.",
    "Enter",
  ],
  [
    "Choose a claim",
    "For each example, pick the sentence in which the authors say that one method looks better. You record their verdict, not your own.",
    "1…9",
  ],
  [
    "Confirm the data point",
    "Check the suggested winner and its rivals, and choose the leaf: the way in which it looks better, such as Blur or Detail.",
    "Q W E",
    "Enter",
  ],
  [
    "Submit",
    "Everything is saved as you go, and can be undone. Submitting sends the figure to review and brings the next.",
    "Ctrl+Enter",
  ],
];

export function guide() {
  return [
    h("p", "Each figure compares methods. You turn what its authors claim about it into blind questions for a judge."),
    h(
      "ol.ed-guide",
      STEPS.map(([title, text, ...keys], index) =>
        h(
          "li",
          h("span.ed-step", { "aria-hidden": true }, index + 1),
          h("div", h("h3", title), h("p", text)),
          h("div", keys.map(kbd)),
        ),
      ),
    ),
    h(
      "div.ed-actions",
      button("See all keys", () => set({ dialog: "keys" })),
      button("Start", () => set({ dialog: null }), { class: "ed-primary", autofocus: true }),
    ),
  ];
}

export function keys() {
  const group = (/** @type {[string, Record<string, Command>]} */ [name, commands]) =>
    h(
      "section",
      h("h3", name),
      h(
        "dl",
        Object.values(commands).map(({ label, shown }) => [h("dt", h("kbd", kbd(shown).children)), h("dd", label)]),
      ),
    );
  return [
    h(
      "div.ed-keys",
      { tabindex: 0, role: "group", "aria-label": "Keys", autofocus: true },
      h("div", Object.entries(GROUPS).map(group)),
    ),
    h(
      "div.ed-actions",
      button("Show the first-time guide", () => set({ dialog: "guide" })),
    ),
  ];
}
