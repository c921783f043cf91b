// The editor for a rule or a note and its scope. The server checks both as they are typed.
/** @import {Preview} from "./types.js" */
/** @typedef {{text: string, scope: string, user?: boolean}} Words with the values of a rule's fields */
/**
 * @typedef {object} Options
 * @property {"rule" | "note"} kind
 * @property {string} [id] of the question that the rule comes from
 * @property {string} [rule] the id of the rule that is being edited
 * @property {boolean} [judged] a check is offered only if the variants can prove it
 * @property {boolean} [owned] the rule exists, so whose it is cannot be chosen
 * @property {Words} words
 * @property {string} whenEmpty what to say while there is no text
 * @property {(empty: boolean, weak: boolean) => string} verb for the main button
 * @property {HTMLElement[]} actions the other buttons
 * @property {(words: Words) => Promise<void>} onSave
 * @property {(words: Words) => void} [onInput]
 * @property {string} [key] shown on the main button, in place of Enter
 */

import { post } from "./api.js";
import { CheckEditor } from "./check.js";
import { button, count, fill, h, hint, sentence } from "./dom.js";

/** Only the server knows which commas separate globs. @param {string} scope */
export function globsOf(scope) {
  return scope.trim() ? [scope] : [];
}

/** @param {string} name @param {Node} control */
export function labelled(name, control) {
  return h("label", {}, h("span", { class: "eyebrow" }, name), control);
}

/** @param {HTMLInputElement} box ticked for a personal rule */
export function personalSwitch(box) {
  return h("label", { class: "switch soft", title: "Keep it as your own rule, outside this repository" }, box, "In all my repositories");
}

export class Wording {
  /** @param {Options} options */
  constructor(options) {
    this.options = options;
    this.checks = 0;
    this.timer = 0;
    const { kind, words } = options;
    const input = () => this.changed();
    this.text = h("textarea", { rows: 1, placeholder: kind === "rule" ? "What should an agent do next time?" : "What is true of these files?", input });
    this.scope = h("input", { placeholder: "Every file", spellcheck: "false", autocomplete: "off", autocapitalize: "off", input });
    this.text.value = words.text;
    this.scope.value = words.scope;
    this.remark = h("p", { class: "remark", "aria-live": "polite" });
    this.matches = h("div", { class: "matches", "aria-live": "polite" });
    this.checkEditor = kind === "rule" ? new CheckEditor(words, options, input) : undefined;
    // Whose rule it is can be chosen only while it is being made.
    this.user = options.id && !options.owned ? h("input", { name: "user", type: "checkbox", checked: Boolean(words.user), input }) : undefined;
    if (this.user) this.checkEditor?.settings.append(personalSwitch(this.user));
    this.save = h("button", { class: "primary" });
    this.element = h(
      "form",
      { class: "wording" },
      labelled(kind === "rule" ? "The rule" : "The note", this.text),
      this.remark,
      h("div", { class: "last" }, labelled("Applies to", this.scope), h("div", { class: "actions" }, ...options.actions, this.save)),
      this.matches,
      this.checkEditor?.element,
    );
    this.element.onsubmit = (event) => {
      event.preventDefault();
      this.attempt(options.onSave(this.words));
    };
    this.text.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      if (!event.repeat) this.element.requestSubmit();
    };
    this.label(false);
    void this.check();
  }

  /** @returns {Words} */
  get words() {
    return { text: this.text.value, scope: this.scope.value, ...this.checkEditor?.values, ...(this.user && { user: this.user.checked }) };
  }

  focus() {
    this.text.focus();
    this.text.setSelectionRange(this.text.value.length, this.text.value.length);
  }

  /** Shows a failure beside the words, which stay. @param {Promise<void>} action */
  attempt(action) {
    action.catch((error) => {
      this.checks++; // a check still under way must not wipe this
      clearTimeout(this.timer);
      this.say("bad", sentence(error));
    });
  }

  changed() {
    this.options.onInput?.(this.words);
    this.label(false);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.check(), 120);
  }

  /** @param {boolean} weak */
  label(weak) {
    fill(this.save, this.options.verb(!this.text.value.trim(), weak), hint(this.options.key ?? "↵"));
  }

  /** @param {string} style @param {string} text */
  say(style, text) {
    fill(this.remark, h("span", { class: style }, text));
  }

  async check() {
    const mine = ++this.checks;
    const { kind, id, whenEmpty } = this.options;
    const { text, scope } = this.words;
    void this.checkEditor?.test(globsOf(scope));
    /** @type {Preview} */
    const preview = await post("preview", { kind, id, text, globs: globsOf(scope) }).catch((error) => ({ problem: error.message }));
    if (mine !== this.checks) return;
    this.label(Boolean(preview.weak));
    if (preview.problem) this.say("bad", sentence(preview.problem));
    else if (preview.weak) this.say("warn", `This is a weak rule: ${preview.weak}.`);
    else this.say("soft", text.trim() ? "" : whenEmpty);
    fill(this.matches, ...(preview.problem ? [] : this.describe(preview)));
  }

  /** @param {Preview} preview */
  describe({ files, complete, sample, missed }) {
    const names = h("code", {}, sample.join(", ") + (files > sample.length ? ", …" : ""));
    const lines = missed.map(({ glob, near }) => {
      const offer = near ? [" Did you mean ", button(near, () => this.replace(glob, near), "link"), "?"] : [];
      return h("p", { class: "warn" }, h("code", {}, glob), complete ? " matches no file yet." : " matches none of the files looked at.", ...offer);
    });
    if (files === 0) return lines;
    return [h("p", { class: "soft" }, `${complete ? "Matches" : "Matches at least"} ${count(files, "file")}: `, names), ...lines];
  }

  /** @param {string} glob @param {string} near */
  replace(glob, near) {
    const typed = `, ${this.scope.value.trim().replace(/\s*,\s*(?![^{]*\})/g, ", ")}, `;
    const fixed = typed.includes(`, ${glob}, `) ? typed.replace(`, ${glob}, `, () => `, ${near}, `) : `${typed}${near}, `;
    this.scope.value = fixed.slice(2, -2);
    this.scope.focus();
    this.changed();
  }
}
