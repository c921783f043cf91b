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

/** For a change that has no Undo, so that the keyboard's does not take back an earlier one in its place. */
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
export function complain(error) {
  toast(sentence(error));
}
