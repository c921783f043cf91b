// The verdicts that this tab can take back, and the dialog that asks before an edited rule is removed.
/** @import {Ruling} from "./types.js" */
/** @typedef {{id: string, decidedAt: string}} SeenVerdict */

import { button, h } from "./dom.js";
import { showWords, wordsOf } from "./draft.js";
import { thisTab } from "./memory.js";
import { withdrawUndo } from "./toast.js";

/** Those given in this tab, oldest first. @returns {SeenVerdict[]} */
export function verdicts() {
  return thisTab.get("verdicts", []);
}

/** @param {SeenVerdict} verdict */
export function recordVerdict({ id, decidedAt }) {
  withdrawUndo();
  thisTab.set("verdicts", [...verdicts().filter((other) => other.id !== id).slice(-50), { id, decidedAt }]);
}

/** Forgets a verdict that has been undone. @param {SeenVerdict} verdict */
export function forgetVerdict({ id }) {
  withdrawUndo();
  thisTab.set("verdicts", verdicts().filter((other) => other.id !== id));
}

/** Asks what becomes of a rule that was edited after its verdict. @param {Ruling} ruling @returns {Promise<"keep" | "remove" | "cancel">} */
export function askAboutEdit({ rule, detail, edited }) {
  if (!rule || !edited) return Promise.resolve("keep");
  /** @type {HTMLDialogElement} */
  const box = h(
    "dialog",
    { class: "edited", "aria-labelledby": "edited-title" },
    h("h2", { id: "edited-title" }, `Rule ${rule.ref} was edited after this verdict`),
    showWords(wordsOf(rule, detail)),
    h(
      "div",
      { class: "ways" },
      button("Cancel", () => box.close()),
      button("Undo, and keep the rule", () => box.close("keep"), "primary"),
      button("Undo, and remove it", () => box.close("remove"), "bad"),
    ),
  );
  document.body.append(box);
  box.showModal();
  return new Promise((answer) => {
    box.onclose = () => {
      box.remove();
      answer(box.returnValue === "keep" || box.returnValue === "remove" ? box.returnValue : "cancel");
    };
  });
}
