// The form for a whole rule or note. What is typed in it is kept until it is saved or cancelled.
/** @import {Entry} from "./types.js" */
/** @import {Kind} from "./entry.js" */
/** @import {Words} from "./wording.js" */
/** @typedef {Words & {body: string, tags: string}} AllWords */
/**
 * @typedef {object} OpenEdit
 * @property {Kind} kind
 * @property {Entry} [base] the entry as it was when the edit began; a new rule has none
 * @property {Entry} [note] the note that a new rule is made from
 * @property {AllWords} words
 */
/**
 * @typedef {object} Host
 * @property {() => void} keep stores the draft, which has changed
 * @property {(route: string, body: object) => Promise<void>} save
 * @property {() => void} cancel
 */

import { conflictBox } from "./conflict.js";
import { button, h } from "./dom.js";
import { describe, labelOf, seen } from "./entry.js";
import { valuesOf } from "./fields.js";
import { globsOf, labelled, personalSwitch, Wording } from "./wording.js";

/** A note's body is part of what it says, and a rule's is its explanation. @param {Kind} kind @param {Entry} [entry] @returns {AllWords} */
export function allWordsOf(kind, entry) {
  const { text = "", body = "", globs = [], tags = [], origin = "" } = entry ?? {};
  const said = kind === "note" && body ? { text: `${text}\n${body}`, body: "" } : { text, body };
  return { ...said, scope: globs.join(", "), tags: tags.join(", "), user: origin === "user", ...valuesOf(entry) };
}

/** Puts words in the form that the server takes. @param {Partial<AllWords>} words */
function request({ scope, tags, ...rest }) {
  return { ...rest, globs: scope === undefined ? undefined : globsOf(scope), tags: tags === undefined ? undefined : [tags] };
}

export class Editor {
  /** @param {OpenEdit} draft @param {Host} host */
  constructor(draft, host) {
    this.draft = draft;
    this.host = host;
    this.saving = false;
    this.stored = draft.base; // the entry as it now is
    this.shown = draft.base?.revision; // the latest stored revision that the person has been shown
    const { kind, base, note, words } = draft;
    const input = () => this.changed();
    this.body = h("textarea", { name: "body", class: "explanation", rows: 2, placeholder: "Why, or how. Optional", input });
    this.tags = h("input", { name: "tags", placeholder: "None. Commas separate them", autocomplete: "off", autocapitalize: "off", input });
    this.user = h("input", { name: "user", type: "checkbox", checked: Boolean(words.user), input });
    this.body.value = words.body;
    this.tags.value = words.tags;
    this.wording = new Wording({
      kind,
      rule: base && seen(base).id,
      words,
      whenEmpty: base ? `To drop this ${kind}, cancel and remove it.` : "",
      verb: () => (base ? "Save" : "Add rule"),
      actions: [button("Cancel", host.cancel)],
      onInput: input,
      onSave: () => (base ? this.saveOver(base) : this.saveAsNew()),
    });
    const form = this.wording.element;
    if (kind === "rule") this.wording.remark.after(labelled("Explanation", this.body));
    this.wording.matches.after(labelled("Tags", this.tags));
    this.wording.checkEditor?.settings.append(personalSwitch(this.user));
    /** @type {HTMLElement | undefined} */
    this.conflict = undefined;
    form.append(form.querySelector(".actions") ?? "");
    if (note) form.prepend(h("p", { class: "soft" }, `This rule will take the place of note ${note.n}.`));
    this.element = h("li", { class: "entry open" }, h("span", { class: "n" }, base ? labelOf(base) : "New"), form);
  }

  changed() {
    this.draft.words = { ...this.wording.words, body: this.body.value, tags: this.tags.value, user: this.user.checked };
    this.host.keep();
  }

  /** What the person has changed since the edit began. @returns {Partial<AllWords>} */
  get changes() {
    /** @type {Record<string, unknown>} */
    const was = allWordsOf(this.draft.kind, this.draft.base);
    const stored = (/** @type {unknown} */ value) => [value || []].flat().join("\n");
    return Object.fromEntries(Object.entries(this.draft.words).filter(([key, value]) => stored(value) !== stored(was[key])));
  }

  /** Whatever the person has not changed stays as it is in the entry. @param {Entry} entry */
  saveOver(entry) {
    const { kind } = this.draft;
    return this.save("revise", { kind, ...seen(entry), ...(kind === "rule" && { body: entry.body }), ...request(this.changes) });
  }

  saveAsNew() {
    const { kind, note, words } = this.draft;
    return this.save("add", { kind, note: note && seen(note), ...request(words) });
  }

  /** @param {string} route @param {object} body */
  async save(route, body) {
    if (this.saving) return;
    this.saving = true;
    try {
      await this.host.save(route, body);
    } finally {
      this.saving = false;
      this.compare(this.stored);
    }
  }

  /** Shows a conflict if the entry has changed since the edit began. @param {Entry | undefined} now */
  compare(now) {
    const { kind, base } = this.draft;
    this.stored = now;
    if (!base || this.saving || this.shown === now?.revision) return;
    this.shown = now?.revision;
    this.conflict?.remove();
    if (now?.revision === base.revision) return;
    const choice = (/** @type {string} */ text, /** @type {() => Promise<void>} */ save) => button(text, () => this.wording.attempt(save()));
    this.conflict = now
      ? conflictBox(kind, describe(now), choice("Keep both", () => this.saveAsNew()), choice("Put my changes over it", () => this.saveOver(now)))
      : conflictBox(kind, undefined, choice(`Save as a new ${kind}`, () => this.saveAsNew()));
    this.wording.remark.after(this.conflict);
  }
}
