import { byId, h, render } from "../dom.js";
import { set } from "../store.js";
import { iconButton } from "../views/controls.js";
import { leafPicker, reasonPicker, runnerUpPicker } from "./codebook.js";
import { notComparisonForm, skipForm, typedClaimForm } from "./forms.js";
import { guide, keys } from "./help.js";
import { pdfPage, questions } from "./pictures.js";
import { conflict, history } from "./versions.js";

/** @type {Record<DialogName, [title: string, size: string, view: (state: State) => Child]>} */
const DIALOGS = {
  guide: ["Annotating a figure", "medium", guide],
  keys: ["Keys", "large", keys],
  leaf: ["In what way is the winner better?", "side", leafPicker],
  runnerUp: ["Which leaf came second?", "side", runnerUpPicker],
  reason: ["Why can a judge not check this claim?", "side", reasonPicker],
  skip: ["Why skip this figure?", "small", skipForm],
  notComparison: ["Why is this not a comparison?", "small", notComparisonForm],
  typedClaim: ["Type a claim", "small", typedClaimForm],
  page: ["The paper", "large", pdfPage],
  question: ["What a judge sees", "large", questions],
  history: ["History", "large", history],
  conflict: ["This sheet has two versions", "large", conflict],
};

const close = () => set({ dialog: null });

/** @param {State} state */
export function showDialog(state) {
  const element = /** @type {HTMLDialogElement} */ (byId("dialog"));
  if (!state.dialog) {
    element.close();
    return render(element, null);
  }
  const [title, size, view] = DIALOGS[state.dialog];
  element.dataset.size = size;
  element.oncancel = close;
  element.onpointerdown = ({ target }) => target === element && close();
  render(
    element,
    h(
      "div.ed-dialog-body",
      { key: state.dialog },
      h("div.ed-heading", h("h2", { id: "dialog-title" }, title), iconButton("close", "Close", close)),
      view(state),
    ),
  );
  if (!element.open) element.showModal();
}
