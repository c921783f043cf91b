// One passing message at a time.

import { button, byId, fill, h, sentence } from "./dom.js";

let timer = 0;
/** @type {(() => unknown) | undefined} */
let offered;

/** Returns the latest Undo that a message offered. It outlasts the message, for the keyboard. */
export function offeredUndo() {
  return offered;
}

export function withdrawUndo() {
  offered = undefined;
}

/** Call it after a change that cannot be undone, so that Ctrl+Z does not undo an earlier one instead. */
export function refuseUndo() {
  offered = () => toast("Your last change cannot be undone. Earlier ones are in the canon.");
}

/**
 * @param {string} text
 * @param {{warnings?: string[] | null, undo?: () => unknown}} [more]
 */
export function toast(text, { warnings, undo } = {}) {
  const whole = [text, ...(warnings ?? [])].join("\n");
  fill(byId("toast"), h("div", {}, h("span", {}, whole), undo && button("Undo", undo, "link")));
  offered = undo ?? offered;
  clearTimeout(timer);
  timer = setTimeout(clearToast, 4000 + 40 * whole.length);
}

export function clearToast() {
  fill(byId("toast"));
}

/** @param {unknown} error */
export function showError(error) {
  toast(sentence(error));
}
