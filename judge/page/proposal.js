// The screen for a proposal: its wording and scope to edit, its evidence, and a way to turn it down.
/** @import {Item, Suggested} from "./types.js" */
/** @import {Words} from "./wording.js" */
/** @typedef {{accept: (words: Words & {revision: string}) => Promise<void>, reject: (because: string) => Promise<void>}} Answers */

import { get } from "./api.js";
import { button, byId, count, fill, h, hint, sentence } from "./dom.js";
import { Draft, wordsOf } from "./draft.js";
import { hasTerms, valuesOf } from "./fields.js";
import { thisTab } from "./memory.js";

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
    const [key, reasonKey] = [`draft:${item.id}`, `rejection:${item.id}`];
    const versionOf = (/** @type {Suggested} */ { rule: now, revision }) => ({ words: now ? wordsOf(now) : { text: "", scope: "" }, revision });
    const base = versionOf(suggested);
    const { text, scope } = suggested.rule ? base.words : { text: item.question, scope: globs.join(", ") };
    const words = { text, scope, ...valuesOf(suggested), user: Boolean(suggested.user || rule?.startsWith("me:")) };
    const save = () => thisTab.set(reasonKey, this.reason.value);
    /** @type {Draft} */
    this.draft = new Draft(thisTab.get(key, { words, base }), {
      kind: "rule",
      id: item.id,
      owned: Boolean(suggested.rule),
      whenEmpty: "Word the rule, or reject the proposal.",
      verb: (_, weak) => (weak ? "Accept anyway" : "Accept"),
      actions: [button("Reword", () => this.wording.focus(), undefined, "E")],
      key: "Y ↵",
    }, {
      store: (drafted) => thisTab.set(key, drafted),
      save: (typed, revision) => answers.accept({ ...typed, revision }),
      current: async () => versionOf((await get("item", { id: item.id })).proposal),
    });
    /** @type {HTMLInputElement} */
    this.reason = h("input", {
      class: "reason", "aria-label": "Reason for rejecting", placeholder: "Why not? (optional; Enter rejects)", maxlength: 5000, autocomplete: "off", input: save,
    });
    this.reason.value = thisTab.get(reasonKey, "");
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

  get wording() {
    return this.draft.wording;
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
