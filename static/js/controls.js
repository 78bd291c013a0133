// What a data attribute makes a control do, on any page: data-confirm, data-copy and data-key.

/** @param {EventTarget | null} target @param {string} selector @returns {HTMLElement | null} */
const closest = (target, selector) => (target instanceof Element ? target.closest(selector) : null);

document.addEventListener("click", async (event) => {
  const question = closest(event.target, "[data-confirm]")?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();

  const copier = closest(event.target, "[data-copy]");
  const field = document.getElementById(copier?.dataset.copy ?? "");
  if (copier && field instanceof HTMLInputElement) {
    field.select();
    // A lab's server without HTTPS has no clipboard.
    await navigator.clipboard?.writeText(field.value);
    copier.textContent = navigator.clipboard ? "Copied" : "Selected: copy it now";
  }
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (closest(event.target, "input, textarea, select")) return;
  if (event.key === "Enter" && closest(event.target, "a, button, summary")?.checkVisibility()) return;
  const controls = document.querySelectorAll(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  const control = [...controls].find((each) => each.checkVisibility());
  if (control instanceof HTMLElement) {
    event.preventDefault();
    control.click();
  }
});
