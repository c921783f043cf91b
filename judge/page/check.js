// A rule's check, folded away until it is wanted. The server proves it as it is typed.
/** @import {Trial} from "./types.js" */
/** @typedef {{forbid?: string, require?: string}} Patterns */

import { post } from "./api.js";
import { button, count, fill, h, sentence } from "./dom.js";

export class CheckEditor {
  /** @param {Patterns} patterns @param {{id?: string, rule?: string, judged?: boolean}} source @param {() => void} input */
  constructor(patterns, source, input) {
    this.source = source;
    this.input = input;
    this.trials = 0;
    const pattern = (/** @type {string} */ name, /** @type {string} */ placeholder) =>
      h("input", { name, placeholder, maxlength: 1000, spellcheck: "false", autocomplete: "off", autocapitalize: "off", input });
    this.forbid = pattern("forbid", "No new line may match");
    this.require = pattern("require", "Each file must match");
    [this.forbid.value, this.require.value] = [patterns.forbid ?? "", patterns.require ?? ""];
    const field = (/** @type {string} */ name, /** @type {Node} */ control) => h("label", {}, h("span", { class: "eyebrow" }, name), control);
    this.fields = h("div", { class: "patterns", hidden: !patterns.forbid && !patterns.require }, field("Forbid", this.forbid), field("Require", this.require));
    this.result = h("div", { class: "trial", "aria-live": "polite" });
    this.element = h("div", { class: "check" }, this.fields, this.result);
  }

  get patterns() {
    return { forbid: this.forbid.value, require: this.require.value };
  }

  /** @param {string} forbid */
  open(forbid) {
    this.fields.hidden = false;
    this.forbid.value = forbid;
    this.forbid.focus();
    this.input();
  }

  /** @param {string[]} globs */
  async test(globs) {
    const mine = ++this.trials;
    const { id, rule, judged } = this.source;
    /** @type {Trial} */
    const trial = await post("try", { id, rule, globs, ...this.patterns }).catch((error) => ({ problem: error.message, examples: [] }));
    if (mine !== this.trials) return;
    const { problem, suggestion, provable, examples, today } = trial;
    if (this.fields.hidden || !(this.forbid.value || this.require.value)) {
      const offer = suggestion ? ["To enforce it, forbid ", button(suggestion, () => this.open(suggestion), "link pattern"), this.fields.hidden && " or "] : [];
      const own = this.fields.hidden && button(suggestion ? "write a check" : "Add a check", () => this.open(""), "link");
      fill(this.result, (provable || !judged) && h("p", { class: "soft" }, ...offer, own));
      return;
    }
    const rows = examples.map(({ label, won, flagged, first }) =>
      h(
        "p",
        { class: won === flagged > 0 ? "example bad" : "example soft" },
        `${label} ${won ? "won" : "lost"}, and ${flagged ? `is flagged${flagged > 1 ? ` ${count(flagged, "time")}` : ""}: ` : won ? "passes." : "is missed."}`,
        flagged > 0 && h("code", {}, first),
      ),
    );
    const standing = rows.length === 0 ? "" : problem ? "Not proved, so it cannot be kept. " : "Proved. ";
    fill(this.result, ...rows, problem && rows.length === 0 ? h("p", { class: "bad" }, sentence(problem)) : h("p", { class: "soft" }, standing, today && sentence(today)));
  }
}
