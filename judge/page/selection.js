// The entries that are ticked, and the bar that acts on them all.
/** @import {Entry} from "./types.js" */
/** @import {Kind} from "./entry.js" */

import { button, count, fill, h, sentence } from "./dom.js";
import { packOf, seen } from "./entry.js";
import { valuesOf } from "./fields.js";
import { showError } from "./toast.js";
import { globsOf } from "./wording.js";

/** An entry that has changed since it was ticked is no longer selected. @param {Entry} entry */
const keyOf = ({ id, origin, revision }) => `${origin} ${id} ${revision}`;

export class Selection {
  /** @param {(route: string, body: object) => Promise<void>} write @param {() => void} redraw */
  constructor(write, redraw) {
    this.write = write;
    this.redraw = redraw;
    /** @type {Map<string, Entry>} */
    this.ticked = new Map();
    /** @type {Kind} */
    this.kind = "rule";
    this.busy = false;
    this.summary = h("div", { class: "summary", "aria-live": "polite" });
    this.verbs = h("div", { class: "verbs" });
    this.step = h("form", { hidden: true });
    this.error = h("p", { class: "bad", role: "alert" });
    this.element = h("section", { class: "selection", "aria-label": "The selection", hidden: true }, this.summary, this.verbs, this.step, this.error);
  }

  /** @param {Entry} entry */
  has(entry) {
    return this.ticked.has(keyOf(entry));
  }

  /** @param {Entry[]} entries @param {boolean} selected */
  set(entries, selected) {
    for (const entry of entries) {
      if (selected && !packOf(entry)) this.ticked.set(keyOf(entry), entry);
      else this.ticked.delete(keyOf(entry));
    }
    this.redraw();
  }

  /** Drops what is no longer there as it was. @param {Entry[]} all */
  keepOnly(all) {
    if (this.ticked.size > 0) this.ticked = new Map(all.filter((entry) => this.has(entry)).map((entry) => [keyOf(entry), entry]));
  }

  /** @param {Kind} kind @param {Entry[]} found */
  show(kind, found) {
    this.kind = kind;
    const entries = [...this.ticked.values()];
    this.element.hidden = entries.length === 0;
    if (entries.length === 0) {
      this.ask();
      return;
    }
    const more = found.filter((entry) => !this.has(entry) && !packOf(entry)).length;
    const within = found.filter((entry) => this.has(entry)).length;
    fill(
      this.summary,
      h("strong", {}, `${count(entries.length, kind)} selected`),
      within < entries.length && h("span", { class: "warn" }, `${entries.length - within} not in this list`),
      more > 0 && button(`Select all ${(within + more).toLocaleString("en")}`, () => this.set(found, true), "link"),
      button("Clear", () => this.set(entries, false), "link"),
    );
    const pin = !entries.every((entry) => valuesOf(entry).pin);
    fill(
      this.verbs,
      button("Rescope", () => this.ask("Set the scope", (scope) => this.act("revise-all", { globs: globsOf(scope) }), "Globs; none is every file")),
      button("Tag", () => this.ask("Add the tags", (tags) => this.act("revise-all", { tags: [tags] }), "Tags; commas separate them")),
      kind === "rule" && button(pin ? "Pin" : "Unpin", () => this.act("revise-all", { pin })),
      button("Remove", () => this.ask("Remove them", () => this.act("remove", {})), "bad"),
    );
  }

  /** Shows the second step of an action or, with no verb, the actions. @param {string} [verb] @param {(typed: string) => unknown} [go] @param {string} [label] of a field */
  ask(verb, go, label) {
    this.step.hidden = !verb;
    this.verbs.hidden = Boolean(verb);
    fill(this.error);
    if (!verb) return;
    const input = h("input", { placeholder: label, "aria-label": label, spellcheck: "false", autocomplete: "off", autocapitalize: "off" });
    const cancel = button("Cancel", () => this.ask());
    fill(this.step, label && input, h("button", { class: "primary" }, verb), cancel);
    this.step.onsubmit = (event) => {
      event.preventDefault();
      go?.(input.value);
    };
    (label ? input : cancel).focus();
  }

  /** @param {string} route @param {object} change */
  async act(route, change) {
    if (this.busy) return;
    this.busy = true;
    const entries = [...this.ticked.values()];
    try {
      await this.write(route, { kind: this.kind, entries: entries.map(seen), ...change });
      this.set(entries, false);
    } catch (error) {
      if (this.element.hidden) showError(error); // all that were selected have changed
      else fill(this.error, sentence(error));
    } finally {
      this.busy = false;
    }
  }
}
