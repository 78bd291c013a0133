// Turns key presses into commands, and keeps the focus where they work.

import { COMMANDS } from "./commands.js";
import { byId, focus } from "./dom.js";
import { endGesture } from "./history.js";
import { state } from "./store.js";

const TEXT_FIELDS = "input:not([type=checkbox], [type=radio]), textarea, select";
/** @type {Record<string, string>} */
const NAMES = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };

export const focusStage = () => focus(byId("stage"));

export function listenToKeys() {
  let byPointer = false;
  addEventListener("keydown", (event) => {
    byPointer = false;
    if (!event.repeat && !isTextField(event.target)) endGesture();
    dispatch(event);
  });
  addEventListener("pointerdown", () => {
    byPointer = true;
  });
  addEventListener("focusout", endGesture);
  // A control that was used with the mouse would otherwise keep the focus, and take the next Enter or arrow.
  const release = (/** @type {Event} */ { type, target }) => {
    const control = target instanceof Element && target.closest(type === "click" ? "button, summary" : "select");
    if (byPointer && control === document.activeElement && !control?.closest("dialog, form")) focusStage();
  };
  addEventListener("click", release, { capture: true }); // Before a dialog opens and remembers where to return it.
  addEventListener("change", release);
}

/** @param {EventTarget | null} target */
const isTextField = (target) => target instanceof Element && target.matches(TEXT_FIELDS);

/** @param {KeyboardEvent} event */
function dispatch(event) {
  const target = /** @type {Element} */ (event.target);
  if (event.defaultPrevented || event.isComposing || state.dialog || state.leaving) return;
  const chord = chordOf(event);
  if (isTextField(target)) {
    const leaves = chord === "Escape" || (chord === "Enter" && target.matches("input") && !target.closest("form"));
    if (leaves) focusStage();
    if (chord !== "Escape") return;
  }
  if (chord === "Enter" && (event.repeat || target.closest("button, a, summary"))) return;
  if (state.drag && chord !== "Escape") return;
  const command = Object.values(COMMANDS).find(({ keys, when }) => keys.includes(chord) && when(state));
  if (!command) return;
  event.preventDefault();
  command.run(command.keys.indexOf(chord), event);
}

/**
 * Shift is left out where it only serves to type a sign.
 * @param {KeyboardEvent} event
 */
function chordOf(event) {
  const digit = event.code.match(/^Digit(\d)$/)?.[1];
  const isSign = event.key.length === 1 && !/[\p{L}\d]/u.test(event.key);
  // Some layouts put a sign of ours, such as "/", on a digit key.
  const asSign = isSign && (!digit || "/=+?".includes(event.key));
  const key =
    (!asSign && digit) || (NAMES[event.key] ?? (event.key.length === 1 ? event.key.toUpperCase() : event.key));
  const typed = asSign && event.getModifierState("AltGraph");
  const held = [
    !typed && (event.ctrlKey || event.metaKey) && "Ctrl",
    !typed && event.altKey && "Alt",
    !asSign && event.shiftKey && "Shift",
  ];
  return [...held.filter(Boolean), key].join("+");
}
