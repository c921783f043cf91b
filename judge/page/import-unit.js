// One unit of an import: its source beside the rule that it would become.

import { button, fill, h, sentence, setPressed } from "./dom.js";
import { globsOf } from "./wording.js";

/**
 * @typedef {{key: string, source: string, line: number, last: number, text: string, group: "offered" | "unscoped" | "settled", why: string,
 *   take: boolean, globs: string[], on: string[], becomes?: string, rule?: string, flags?: string, refusal?: string}} Unit
 * @typedef {{take?: boolean, globs?: string[], on?: string[]}} Choice
 */

/** @param {Unit} unit */
export function lines({ line, last }) {
  return line === last ? `Line ${line}` : `Lines ${line}–${last}`;
}

/** A card lasts as long as its unit, so that a new plan takes neither the focus nor what is typed. */
export class UnitCard {
  /** @param {Unit} unit @param {(choice: Choice, typed: boolean) => void} choose */
  constructor(unit, choose) {
    this.place = h("h3", { class: "eyebrow" });
    this.why = h("span", { class: "why" });
    this.keep = button("Keep", () => choose({ take: true }, false), "choice");
    this.leave = button("Leave", () => choose({ take: false }, false), "choice");
    this.choices = h("div", { role: "group" }, this.keep, this.leave);
    this.becomes = h("h3", { class: "eyebrow" });
    this.rule = h("pre", { class: "rule" });
    this.flags = h("p", { class: "soft" });
    this.refusal = h("p", { class: "bad", role: "alert" });
    const field = (/** @type {string} */ name, /** @type {string} */ placeholder, /** @type {(text: string) => Choice} */ read) => {
      const input = h("input", { name, placeholder, spellcheck: "false", autocapitalize: "off", autocomplete: "off" });
      input.oninput = () => choose({ take: true, ...read(input.value) }, true);
      return input;
    };
    this.globs = field("globs", "Every file", (text) => ({ globs: globsOf(text) }));
    this.on = field("on", "None", (text) => ({ on: text.split(",").map((pattern) => pattern.trim()).filter(Boolean) }));
    const scope = h("div", { class: "scope" }, h("label", {}, "Globs", this.globs), h("label", {}, "Before commands", this.on));
    this.element = h(
      "li",
      { class: "unit" },
      h("header", {}, this.choices, this.why),
      h("div", { class: "side" }, this.place, h("pre", { class: "source" }, unit.text)),
      h("div", { class: "side" }, this.becomes, this.rule, this.flags, scope, this.refusal),
    );
  }

  /** @param {Unit} unit @param {Choice} choice which may be newer than the unit */
  show(unit, choice) {
    const { take = unit.take, globs = unit.globs, on = unit.on } = choice;
    this.element.classList.toggle("left", !take);
    this.choices.ariaLabel = `${unit.source}, ${lines(unit)}`;
    setPressed(this.keep, take);
    setPressed(this.leave, !take);
    say(this.place, lines(unit));
    const byDefault = unit.why ? `Left by default: ${unit.why}` : "Kept by default";
    const { becomes = "" } = unit;
    say(this.why, `${byDefault}. ${take ? becomes : `If kept: ${becomes.charAt(0).toLowerCase()}${becomes.slice(1)}`}.`);
    say(this.becomes, take ? "Becomes" : "Would become");
    say(this.rule, unit.rule ?? "");
    say(this.flags, unit.flags ?? "");
    say(this.refusal, unit.refusal ?? "");
    this.globs.ariaInvalid = String(Boolean(unit.refusal && choice.globs));
    this.on.ariaInvalid = String(Boolean(unit.refusal && choice.on));
    if (document.activeElement !== this.globs) this.globs.value = globs.join(", ");
    if (document.activeElement !== this.on) this.on.value = on.join(", ");
  }
}

/** Leaves text that is the same alone, so that it stays selected and is not announced again. @param {Element} element @param {string} text */
function say(element, text) {
  if (element.textContent !== text) fill(element, text);
}

/** A unit with nothing to choose. @param {Unit} unit */
export function settledUnit(unit) {
  return h("li", { class: "settled" }, h("span", { class: "eyebrow" }, lines(unit)), h("span", {}, sentence(unit.why)), h("code", { class: "soft" }, unit.text));
}
