// The box that tells of a change made elsewhere, in the wording step and in the canon's editor.
/** @import {Child} from "./dom.js" */

import { h } from "./dom.js";

/** @param {string} noun @param {Child} now how it reads, unless it was removed @param {...Child} ways the buttons that go on from here */
export function conflictBox(noun, now, ...ways) {
  const title = `Not saved: this ${noun} was ${now ? "changed somewhere else, and now reads:" : "removed somewhere else. Your words are still here."}`;
  return h("div", { class: "conflict", role: "alert" }, h("strong", { class: "warn" }, title), now, h("div", { class: "ways" }, ...ways));
}
