// Keeps the new suite's form within what the server takes, and its steps of the kind that is chosen.

const USUAL_STEPS = { sides: "1280, 640, 512, 384, 288", ratios: "1, 2.5, 5, 7.5, 10, 12.5, 15" };
const form = /** @type {HTMLFormElement} */ (document.getElementById("new-suite"));
const { uploads, steps, sweep } = /** @type {Record<string, HTMLInputElement>} */ (/** @type {any} */ (form.elements));
const most = Number(form.dataset.mostFiles);

/** @type {Record<string, string>} */
const typed = { ...USUAL_STEPS };
let kind = sweep.value;
sweep.addEventListener("change", () => {
  typed[kind] = steps.value;
  kind = sweep.value;
  steps.value = typed[kind];
});

uploads.addEventListener("change", () => {
  uploads.setCustomValidity((uploads.files?.length ?? 0) > most ? `Zip them: at most ${most} files can be sent.` : "");
  uploads.reportValidity();
});
