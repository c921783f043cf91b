// A rule being worded. Its words survive redraws and reloads, and overwrite a change made elsewhere only if the person says so.
/** @import {Entry} from "./types.js" */
/** @import {Options, Words} from "./wording.js" */
/** @typedef {{words: Words, revision: string}} Version of a rule; with no text if there is none */
/** @typedef {{words: Words, base: Version}} Drafted what is typed, and what that started from */
/**
 * @typedef {object} Owner
 * @property {(drafted: Drafted) => void} store
 * @property {(words: Words, revision: string) => Promise<void>} save
 * @property {() => Promise<Version | undefined>} current reads the rule afresh
 * @property {() => Promise<void>} [giveWay] ends the wording and leaves the rule as it is
 */

import { conflictBox } from "./conflict.js";
import { button, h } from "./dom.js";
import { fields, valuesOf } from "./fields.js";
import { Wording } from "./wording.js";

/** @param {Entry} rule @param {string} [detail] the text below its first line @returns {Words} */
export function wordsOf(rule, detail) {
  return { text: [rule.text, detail].filter(Boolean).join("\n"), scope: rule.globs.join(", "), ...valuesOf(rule), user: rule.origin === "user" };
}

/** Shows all that a rule says. @param {Words} words */
export function showWords(words) {
  const values = valuesOf(words);
  const facts = fields.filter(({ key }) => key in values).map(({ name, key, kind }) =>
    h("span", {}, ` · ${name} `, kind !== "switch" && h("code", {}, [values[key]].flat().join(", "))));
  return h("blockquote", { class: "rule" }, h("p", {}, words.text), h("p", { class: "soft" }, h("code", {}, words.scope || "Every file"), ...facts));
}

/**
 * Merges two edits. Each part comes from whoever changed it, and from mine if both did. If both changed the text, both texts are kept.
 * @param {Words} base @param {Words} mine @param {Words} theirs @returns {Words}
 */
function combine(base, mine, theirs) {
  const [was, typed, now] = [base, mine, theirs].map((words) => /** @type {Record<string, unknown>} */ ({ scope: words.scope, user: Boolean(words.user), ...valuesOf(words) }));
  const parts = Object.keys({ ...typed, ...now }).map((key) => [key, JSON.stringify(typed[key]) === JSON.stringify(was[key]) ? now[key] : typed[key]]);
  const changed = new Set([mine.text, theirs.text].filter((text) => text && text !== base.text));
  return { ...Object.fromEntries(parts), text: [...changed].join("\n") || base.text };
}

export class Draft {
  /** @param {Drafted} drafted @param {Omit<Options, "words" | "onSave" | "onInput">} options @param {Owner} owner */
  constructor({ words, base }, options, owner) {
    this.base = base;
    this.options = options;
    this.owner = owner;
    /** @type {HTMLElement | undefined} */
    this.conflict = undefined;
    this.wording = this.editor(words);
  }

  /** @param {Words} words @returns {Wording} */
  editor(words) {
    const onInput = (/** @type {Words} */ typed) => this.owner.store({ words: typed, base: this.base });
    onInput(words);
    return new Wording({ ...this.options, words, onInput, onSave: (typed) => this.save(typed) });
  }

  /** Puts other words in the editor. @param {Words} words */
  rewrite(words) {
    const old = this.wording.element;
    this.wording = this.editor(words);
    old.replaceWith(this.wording.element);
    this.wording.focus();
  }

  /** @param {Words} words */
  async save(words) {
    try {
      await this.owner.save(words, this.base.revision);
    } catch (error) {
      const theirs = await this.owner.current().catch(() => undefined);
      if (!theirs || theirs.revision === this.base.revision) throw error;
      this.showConflict(theirs);
    }
  }

  /** Shows the rule as it now reads above the person's words. Only one of its buttons lets a save through. @param {Version} theirs */
  showConflict(theirs) {
    const { base } = this;
    const choice = (/** @type {string} */ name, /** @type {(mine: Words) => void} */ then) => button(name, () => {
      this.base = theirs;
      this.conflict?.remove();
      then(this.wording.words);
    });
    const { giveWay } = this.owner;
    const exists = theirs.words.text !== "";
    this.conflict?.remove();
    this.conflict = conflictBox(
      "rule",
      exists && showWords(theirs.words),
      exists && choice("Edit both together", (mine) => this.rewrite(combine(base.words, mine, theirs.words))),
      giveWay
        ? button(exists ? "Keep that one" : "Leave it removed", () => this.wording.attempt(giveWay()))
        : exists && choice("Use that one", (mine) => this.rewrite({ ...mine, text: theirs.words.text, scope: theirs.words.scope })),
      choice(exists ? "Replace it with mine" : "Save mine", (mine) => this.wording.attempt(this.save(mine))),
    );
    this.wording.element.prepend(this.conflict);
    this.conflict.scrollIntoView({ block: "nearest" });
  }
}
