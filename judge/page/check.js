// A rule's check, folded away until it is wanted. The server tests it as it is typed.
/** @import {Flagged, Trial} from "./types.js" */
/** @import {Values} from "./fields.js" */

import { post } from "./api.js";
import { button, count, fill, h, sentence } from "./dom.js";
import { Control, fields, hasTerms, valuesOf } from "./fields.js";

/** Lists the files and lines that a check flags. @param {Flagged[]} flagged */
export function flaggedPlaces(flagged) {
  const place = (/** @type {Flagged} */ { path, line, text, missing }) =>
    h("li", {}, h("code", { class: "soft" }, missing ? path : `${path}:${line}`), h("code", {}, missing ? `lacks ${missing}` : text.trim()));
  return flagged.length > 0 && h("ul", { class: "flagged", tabindex: 0, "aria-label": "What it flags" }, ...flagged.map(place));
}

export class CheckEditor {
  /** @param {object} rule @param {{id?: string, rule?: string, judged?: boolean}} source @param {() => void} input */
  constructor(rule, source, input) {
    this.source = source;
    this.input = input;
    this.trials = 0;
    const values = valuesOf(rule);
    // A verdict takes its examples from the variants.
    this.controls = fields.filter(({ role }) => role !== "example" || !source.judged).map((field) => new Control(field, values[field.key], input));
    const settings = this.controls.filter(({ field }) => field.role === "setting" && field.kind === "switch");
    this.folding = this.controls.filter((control) => !settings.includes(control));
    for (const { field, element } of this.folding) element.hidden = !(field.key in values);
    /** @type {HTMLSelectElement} */
    this.more = h("select", { name: "more", "aria-label": "Add a field", change: () => this.unfold(this.more.value) });
    this.fields = h("div", { class: "patterns", hidden: !hasTerms(values) }, ...this.folding.map(({ element }) => element), this.more);
    this.result = h("div", { class: "trial", "aria-live": "polite" });
    this.settings = h("div", { class: "settings" }, ...settings.map(({ element }) => element));
    this.element = h("div", { class: "check" }, this.fields, this.result, this.settings);
    this.unfold();
  }

  /** Shows one more field, and the examples beside a pattern. The rest stay in a list. @param {string} [key] */
  unfold(key) {
    const chosen = this.folding.find(({ field }) => field.key === key);
    if (chosen) chosen.element.hidden = false;
    const provable = this.folding.some(({ field, element }) => field.provable && !element.hidden);
    for (const { field, element } of this.folding) if (provable && field.role === "example") element.hidden = false;
    const rest = this.folding.filter(({ element }) => element.hidden);
    fill(this.more, h("option", { value: "" }, "Add a field…"), ...rest.map(({ field }) => h("option", { value: field.key }, `${field.name}: ${field.help}`)));
    this.more.hidden = rest.length === 0;
    chosen?.input.focus();
  }

  /** The fields' values. The examples are dropped if no field is left that they could test. @returns {Values} */
  get values() {
    const all = Object.fromEntries(this.controls.map(({ field, value }) => [field.key, value]));
    if (!hasTerms(all)) for (const { field } of this.controls) if (field.role === "example") all[field.key] = "";
    return all;
  }

  /** @param {string} forbid */
  open(forbid) {
    this.fields.hidden = false;
    const input = /** @type {HTMLInputElement} */ (this.fields.querySelector("[name=forbid]"));
    input.value = forbid;
    this.unfold("forbid");
    this.input();
  }

  /** @param {string[]} globs */
  async test(globs) {
    const mine = ++this.trials;
    const { id, rule, judged } = this.source;
    /** @type {Trial} */
    const trial = await post("try", { id, rule, globs, ...this.values }).catch((error) => ({ problem: error.message, examples: [] }));
    if (mine !== this.trials) return;
    const { problem, suggestion, provable, examples, today, flagged: places = [] } = trial;
    if (this.fields.hidden || !hasTerms(this.values)) {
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
    if (!judged) this.result.append(flaggedPlaces(places) || "");
  }
}
