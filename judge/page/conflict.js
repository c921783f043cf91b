// The box that reports a change made elsewhere, in the wording step and in the canon's editor.
/** @import {Child} from "./dom.js" */

import { h } from "./dom.js";

/** @param {string} noun @param {Child} now how it reads, unless it was removed @param {...Child} buttons the buttons that resolve it */
export function conflictBox(noun, now, ...buttons) {
  const title = `Not saved: this ${noun} was ${now ? "changed somewhere else, and now reads:" : "removed somewhere else. Your words are still here."}`;
  return h("div", { class: "conflict", role: "alert" }, h("strong", { class: "warn" }, title), now, h("div", { class: "ways" }, ...buttons));
}
