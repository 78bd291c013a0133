// The contact sheet: move between figures, and switch whether each is a comparison.

import { request } from "./request.js";

const CARD = ".contact-sheet li";
/** @type {Record<string, string>} */
const OPENERS = { Enter: "[data-correct]", a: "[data-triage=comparison] button.take" };

/** @param {HTMLElement} card @param {string} triage */
function show(card, triage) {
  for (const counter of document.querySelectorAll("[data-count]")) {
    counter.textContent = String(
      Number(counter.textContent) + (counter.getAttribute("data-count") === triage ? 1 : -1),
    );
  }
  card.dataset.triage = triage;
  card.querySelector("button")?.setAttribute("aria-pressed", String(triage === "comparison"));
}

// One after another, so that two quick switches reach the server in order.
let sending = Promise.resolve();

/** @param {HTMLElement} card */
function toggle(card) {
  sending = sending.then(async () => {
    const triage = card.dataset.triage === "comparison" ? "other" : "comparison";
    try {
      await request(card.dataset.url ?? "", "PUT", { triage });
      show(card, triage);
    } catch (error) {
      alert(`That change was not saved. ${/** @type {Error} */ (error).message}`);
    }
  });
}

document.addEventListener("click", ({ target }) => {
  const card = target instanceof Element && target.closest("[aria-pressed], img")?.closest(CARD);
  if (card instanceof HTMLElement) {
    card.focus();
    toggle(card);
  }
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof HTMLElement)) return;
  if (target.closest("input, textarea, select")) return;
  const cards = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(CARD)]);
  const index = cards.indexOf(target);
  const columns = cards.filter((card) => card.offsetTop === cards[0].offsetTop).length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[key];
  if (step) {
    const nextPage = `a[rel=${step > 0 ? "next" : "prev"}]`;
    const next = cards[index < 0 ? 0 : index + step] ?? document.querySelector(nextPage);
    next?.focus();
  } else if (key === " " && index >= 0) toggle(target);
  else if (key in OPENERS && index >= 0) /** @type {HTMLElement} */ (target.querySelector(OPENERS[key]))?.click();
  else return;
  event.preventDefault();
});
