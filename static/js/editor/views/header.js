import { discardEdits } from "../actions/sheets.js";
import { COMMANDS } from "../commands.js";
import { h } from "../dom.js";
import { set } from "../store.js";
import { button, commandButton, commandIcon, icon, kbd } from "./controls.js";

/** @param {State} state */
export function header(state) {
  const { figure, paper_title: title, progress, urls, editable } = state.sheet;
  const total = progress.done + progress.left;
  return [
    h(
      "a.ed-ghost",
      { href: urls.project, "aria-label": "Back to the project", title: "Back to the project" },
      icon("back"),
    ),
    h("h1", { title }, h("strong", figure.label), h("span", title)),
    editable && [
      h(
        "span.ed-progress",
        { title: "Figures that you have submitted, and that are still waiting" },
        h("progress", { max: total, value: progress.done, "aria-hidden": true }),
        `${progress.done} done, ${progress.left} to go`,
      ),
      saveState(state.saving),
      commandIcon(state, COMMANDS.undo, "undo"),
      commandIcon(state, COMMANDS.redo, "redo"),
    ],
    commandIcon(state, COMMANDS.history, "history"),
    commandIcon(state, COMMANDS.help, "help"),
    h(
      "button.ed-ghost",
      { "data-switch-theme": "", "aria-label": "Light or dark", title: "Light or dark" },
      icon("theme"),
    ),
    editable && [
      commandButton(state, COMMANDS.skip, "Skip"),
      commandButton(state, COMMANDS.notComparison, "Not a comparison"),
      commandButton(state, COMMANDS.submit, ["Submit", kbd("Ctrl+Enter")], { class: "ed-primary" }),
    ],
  ];
}

/** @param {Saving} saving */
function saveState({ status }) {
  /** @type {[import("./controls.js").Icon, string]} */
  const [sign, text] =
    status === "saved" ? ["check", "Saved"] : status === "saving" ? ["dots", "Saving"] : ["warns", "Unsaved"];
  return h("span.ed-save", { id: "save-state", "data-status": status }, icon(sign), text);
}

/**
 * Whatever needs attention before the work itself.
 * @param {State} state
 */
export function notices(state) {
  const { sheet, strays } = state;
  return [
    savingTrouble(state),
    sheet.notice && h("p.ed-notice", sheet.notice),
    strays
      .slice(0, 1)
      .map(({ url, label }) =>
        h(
          "p.ed-notice.is-warning",
          icon("warns"),
          `This browser holds unsent edits of another sheet (${label}).`,
          h("a", { href: url }, "Open it to save them"),
        ),
      ),
  ];
}

/** @param {State} state */
function savingTrouble({ saving: { status, message, kept }, sheet, conflict }) {
  if (status === "saved" || status === "saving") return null;
  const safety = kept ? "Your edits are kept in this browser" : "Keep this tab open: your edits are only here";
  const remedies = {
    offline: [`The server is not answering. ${safety}, and will be saved when it is back.`],
    "logged-out": [
      `You are logged out, or no longer have this sheet. ${safety}, and will be saved once you log in as its author.`,
      h("a", { href: `${sheet.urls.login}?next=${sheet.urls.project}`, target: "_blank" }, "Log in, in a new tab"),
    ],
    refused: conflict
      ? [`${message} ${safety}.`, button("Compare the two versions", () => set({ dialog: "conflict" }))]
      : [
          `Not saved. ${message} ${safety}; undo the last one to go on.`,
          button("Discard them", () => confirm("Discard every edit that is not saved?") && discardEdits()),
        ],
  };
  return h("p.ed-notice.is-warning", icon("warns"), remedies[status]);
}
