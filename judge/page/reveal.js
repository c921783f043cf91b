// After the verdict: which variant was which, and the rule's final wording.
/** @import {Ruling} from "./types.js" */
/** @import {Words} from "./wording.js" */

import { button, h } from "./dom.js";
import { valuesOf } from "./fields.js";
import { thisTab } from "./memory.js";
import { rejected } from "./verdict.js";
import { Wording } from "./wording.js";

/** @param {Ruling} ruling */
export function headline({ verdict, revealed, proposal }) {
  if (proposal) return verdict === rejected ? "Proposal rejected" : "Proposal accepted";
  if (revealed.some(({ label }) => label === verdict)) return revealed.length === 1 ? "Accepted" : `You chose ${verdict}`;
  return verdict === rejected ? "Rejected" : `“${verdict}”`;
}

/** @param {Ruling} ruling */
export function identities({ verdict, revealed }) {
  const line = (/** @type {{label: string, is: string}} */ { label, is }) =>
    h("li", { class: label === verdict && "picked" }, h("span", { class: "letter" }, label), h("span", {}, is));
  return h("ul", { class: "identities", "aria-label": "Which was which" }, ...revealed.map(line));
}

/** Keeps the wording of a verdict that is being undone, for the next one. @param {Ruling} ruling */
export function keepWording(ruling) {
  thisTab.set(`undone:${ruling.id}`, ruling);
}

/** The scope outlasts an undo, and so does the text if the verdict is the same again. @param {Ruling} ruling @returns {Words} */
function firstWords(ruling) {
  const undone = thisTab.get(`undone:${ruling.id}`, ruling);
  const { rule } = undone.verdict === ruling.verdict && undone.because === ruling.because ? undone : ruling;
  return { text: rule?.text ?? "", scope: (undone.rule ?? ruling.rule ?? ruling).globs.join(", "), ...valuesOf(rule), user: rule?.origin === "user" };
}

export class Reveal {
  /** @param {Ruling} ruling @param {(words: Words) => Promise<void>} onSettle @param {() => void} onUndo */
  constructor(ruling, onSettle, onUndo) {
    this.ruling = ruling;
    const { weak, id, decidedAt } = ruling;
    const saved = thisTab.get("wording", { decidedAt: "", text: "", scope: "" });
    const onInput = (/** @type {Words} */ words) => thisTab.set("wording", { ...words, decidedAt });
    const noRule = button("No rule", () => this.wording.attempt(onSettle({ text: "", scope: "" })));
    /** @type {Wording} */
    this.wording = new Wording({
      kind: "rule",
      id,
      judged: true,
      words: saved.decidedAt === decidedAt ? saved : firstWords(ruling),
      whenEmpty: weak ? `Your reason would make a weak rule: ${weak}. Write one, or go on without.` : "Press Enter, and the verdict stands without a rule.",
      verb(empty, isWeak) {
        noRule.hidden = empty;
        return empty ? "No rule" : isWeak ? "Keep anyway" : "Keep rule";
      },
      actions: [button("Undo", onUndo), noRule],
      onSave: onSettle,
      onInput,
    });
    onInput(this.wording.words);
    this.released = h("p", { class: "soft", hidden: true }, "The agent has gone on with the rule as it stood. You can still reword it.");
    this.element = h(
      "section",
      { class: "reveal", "aria-labelledby": "verdict-given" },
      h("div", {}, h("h2", { id: "verdict-given" }, headline(ruling)), identities(ruling), this.released),
      this.wording.element,
    );
  }
}
