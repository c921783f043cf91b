// One proposal on show: its wording and scope to edit, its evidence, and a way to turn it down.
/** @import {Item, Suggested} from "./types.js" */
/** @import {Words} from "./wording.js" */
/** @typedef {{accept: (words: Words) => Promise<void>, reject: (because: string) => Promise<void>}} Answers */

import { button, byId, count, fill, h, hint, sentence } from "./dom.js";
import { hasTerms, valuesOf } from "./fields.js";
import { thisTab } from "./memory.js";
import { Wording } from "./wording.js";

/** @param {Suggested["evidence"]} evidence */
function quotes(evidence) {
  const items = evidence.map(({ quote, source }) => h("li", {}, h("blockquote", {}, quote), source && h("p", { class: "soft" }, source)));
  const title = h("h2", { id: "evidence-title", class: "eyebrow" }, `Evidence: ${count(evidence.length, "quote")}`);
  const promise = h("p", { class: "soft" }, "Only the rule is committed, never the quotes.");
  return h("section", { class: "evidence", "aria-labelledby": "evidence-title" }, h("header", {}, title, promise), h("ul", {}, ...items));
}

export class Proposal {
  /** @param {Item} item @param {Suggested} suggested @param {Answers} answers */
  constructor(item, suggested, answers) {
    const { globs, evidence, for: rule } = suggested;
    this.item = item;
    // What was typed outlasts a reload, and an undo.
    const key = `proposal:${item.id}`;
    const saved = thisTab.get(key, { text: item.question, scope: globs.join(", "), ...valuesOf(suggested), user: Boolean(rule?.startsWith("me:")), because: "" });
    const save = () => thisTab.set(key, { ...this.wording.words, because: this.reason.value });
    /** @type {Wording} */
    this.wording = new Wording({
      kind: "rule",
      id: item.id,
      words: saved,
      whenEmpty: "Word the rule, or reject the proposal.",
      verb: (_, weak) => (weak ? "Accept anyway" : "Accept"),
      actions: [button("Reword", () => this.wording.focus(), undefined, "E")],
      onSave: answers.accept,
      onInput: save,
      key: "Y ↵",
    });
    /** @type {HTMLInputElement} */
    this.reason = h("input", {
      class: "reason", "aria-label": "Reason for rejecting", placeholder: "Why not? (optional; Enter rejects)", maxlength: 5000, autocomplete: "off", input: save,
    });
    this.reason.value = saved.because;
    this.error = h("p", { class: "bad", role: "alert" });
    const reject = h("button", { "aria-keyshortcuts": "N" }, "Reject", hint("N"));
    const bar = h("form", { class: "verdict refusal", "aria-label": "Reject" }, h("div", { class: "words" }, this.reason, reject), this.error);
    bar.onsubmit = (event) => {
      event.preventDefault();
      answers.reject(this.reason.value).catch((error) => fill(this.error, sentence(error)));
    };
    this.element = h("div", { class: "canon proposal", tabindex: -1 }, this.wording.element, evidence.length > 0 && quotes(evidence));

    fill(byId("heading"), rule ? `Add this ${hasTerms(suggested) ? "check" : "setting"} to rule ${rule}?` : "Make this a rule?");
    fill(byId("aside"), h("span", {}, "A proposal. It binds nobody until you accept it."));
    fill(byId("tools"));
    fill(byId("main"), this.element);
    fill(byId("bar"), bar);
    this.element.focus();
  }

  /** Each only moves the keyboard, so a word that begins with one answers nothing. */
  get commands() {
    return {
      y: () => this.wording.save.focus(),
      n: () => this.reason.focus(),
      e: () => this.wording.focus(),
    };
  }
}
