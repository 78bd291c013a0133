import { useClaim } from "../actions/claims.js";
import { skip } from "../actions/sheets.js";
import { h } from "../dom.js";
import { set } from "../store.js";
import { button } from "../views/controls.js";

export const skipForm = () =>
  reasonForm(false, "The figure goes back to the queue for someone else. What you have drawn is kept.", [
    "The paper makes no claim about it",
    "I cannot tell which panel is which method",
    "It is outside my field",
    "The figure is cut off or damaged",
  ]);

export const notComparisonForm = () =>
  reasonForm(true, "The figure leaves everyone's queue. It can be put back from its paper's page.", [
    "It shows only one method",
    "It is a chart or a table",
    "It is a diagram",
    "It shows samples of a data set",
  ]);

/** @param {boolean} notComparison @param {string} effect @param {string[]} reasons */
function reasonForm(notComparison, effect, reasons) {
  return form(
    ({ reason }) => skip(reason, notComparison),
    h("p", effect),
    h(
      "div.ed-reasons",
      reasons.map((reason, index) => button(reason, () => skip(reason, notComparison), { autofocus: index === 0 })),
    ),
    field(
      "Or another reason",
      h("input.ed-field", { name: "reason", required: true, maxlength: 500, autocomplete: "off" }),
    ),
    submit(notComparison ? "Take it out of the queue" : "Skip"),
  );
}

export function typedClaimForm() {
  const use = (/** @type {Record<string, string>} */ { text, source }) => {
    set({ dialog: null });
    useClaim({ text, source, page: null, box: null });
  };
  return form(
    use,
    field(
      "The authors' words, exactly",
      h("textarea.ed-field", { name: "text", rows: 4, required: true, maxlength: 5000, autofocus: true }),
    ),
    field(
      "Where they come from",
      h("input.ed-field", {
        name: "source",
        required: true,
        maxlength: 300,
        placeholder: "Such as the project page, or the talk's slide 12",
      }),
    ),
    submit("Use this claim"),
  );
}

/** @param {(values: Record<string, string>) => unknown} send @param {...Child} children */
function form(send, ...children) {
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const values = new FormData(/** @type {HTMLFormElement} */ (event.target));
    send(Object.fromEntries([...values].map(([name, value]) => [name, String(value).trim()])));
  };
  return h("form.ed-stack", { onsubmit }, children);
}

/** @param {string} label @param {Markup} control */
const field = (label, control) => h("label", h("span.ed-label", label), control);

/** @param {string} text */
const submit = (text) => h("div.ed-actions", h("button.ed-primary", text));
