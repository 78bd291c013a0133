// The review page: the blind question first, then the verdict.

const review = /** @type {HTMLElement} */ (document.getElementById("review"));
const form = /** @type {HTMLFormElement} */ (review.querySelector("form"));
const blindFirst = /** @type {HTMLInputElement} */ (document.getElementById("blind-first"));
const all = (/** @type {string} */ selector) => /** @type {HTMLElement[]} */ ([...review.querySelectorAll(selector)]);
const approve = /** @type {HTMLButtonElement | null} */ (form.querySelector("[value=approve]"));

/** @param {string} letter Empty if the reviewer did not answer. */
function reveal(letter) {
  review.dataset.stage = "revealed";
  if (!letter) return;
  form.blind_answer.value = letter;
  const { answer } = all(".letters")[0].dataset;
  const [outcome] = all("#blind-outcome");
  outcome.className = letter === answer ? "passes" : "warns";
  outcome.textContent = `You chose ${letter}${letter === answer ? ", as the authors did" : `; the authors chose ${answer}`}.`;
  outcome.hidden = false;
}

/** Shows the fields of one verdict, or with no name goes back to approving. @param {string} name */
function choose(name) {
  for (const part of all("[data-for]")) part.hidden = !part.dataset.for?.split(" ").includes(name);
  for (const opener of all("[data-opens]")) opener.setAttribute("aria-expanded", String(opener.dataset.opens === name));
  if (approve) approve.hidden = Boolean(name);
  all("[data-for] :is(input, select)")
    .find((field) => field.checkVisibility())
    ?.focus();
}

review.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  if (button?.dataset.letter !== undefined) reveal(button.dataset.letter);
  if (button?.dataset.opens) choose(button.getAttribute("aria-expanded") === "true" ? "" : button.dataset.opens);
});

form.addEventListener("keydown", (event) => {
  if (event.key === "Escape") choose("");
  if (event.key !== "Enter" || !(event.target instanceof HTMLElement && event.target.matches("input, select"))) return;
  // A browser would press the form's first button, which approves, whatever is being typed.
  event.preventDefault();
  all("form button:not([type])")
    .find((button) => !button.hidden)
    ?.click();
});

form.addEventListener("submit", (event) => {
  if (event.submitter !== approve) return;
  const isLoaded = all(".question img").every((image) => /** @type {HTMLImageElement} */ (image).naturalWidth > 0);
  const unwaived = all("[data-waiver]").find((field) => !(/** @type {HTMLInputElement} */ (field).value.trim()));
  if (!isLoaded || unwaived) event.preventDefault();
  unwaived?.focus();
});

// Once the crops have been read, the gates may have more to say.
document.addEventListener("htmx:beforeSwap", (event) => {
  const { detail } = /** @type {CustomEvent} */ (event);
  detail.shouldSwap = false;
  if (!detail.serverResponse.includes('id="reading"') && !form.note?.value) location.reload();
});

blindFirst.checked = localStorage.getItem("blind-first") !== "no";
blindFirst.addEventListener("change", () => {
  localStorage.setItem("blind-first", blindFirst.checked ? "yes" : "no");
  if (!blindFirst.checked) reveal("");
});
// A box that kept the focus would swallow the keys.
for (const box of all(".page-head input")) box.addEventListener("change", () => box.blur());
if (!blindFirst.checked) reveal("");
if (form.querySelector("[data-starts-open]")) choose("mend");
