// A rule's fields, such as its patterns. The server's table says which there are.
/** @typedef {{name: string, key: string, kind: "text" | "choice" | "list" | "switch", role: "term" | "example" | "setting", help: string, choices: string[] | null, provable: boolean}} Field */
/** @typedef {Record<string, string | string[] | boolean>} Values by key */

import { get } from "./api.js";
import { h } from "./dom.js";

/** @type {Field[]} */
export const fields = [];

export async function loadFields() {
  fields.push(...(await get("fields")).fields);
}

/** Picks the fields that are set in a rule or a proposal. @param {any} rule @returns {Values} */
export function valuesOf(rule) {
  return Object.fromEntries(fields.filter(({ key }) => rule?.[key] === true || rule?.[key]?.length > 0).map(({ key }) => [key, rule[key]]));
}

/** Whether a rule has a term: a field that demands something, unlike an example or a setting. @param {any} rule */
export function hasTerms(rule) {
  return fields.some(({ key, role }) => role === "term" && key in valuesOf(rule));
}

/** One field's part of a form. */
export class Control {
  /** @param {Field} field @param {Values[string] | undefined} value @param {() => void} input */
  constructor(field, value, input) {
    this.field = field;
    const { name, key, kind, role, help, choices } = field;
    const about = help[0].toUpperCase() + help.slice(1);
    if (kind === "switch") {
      this.input = h("input", { name: key, type: "checkbox", checked: Boolean(value), input });
      this.element = h("label", { class: "switch soft", title: about }, this.input, name);
      return;
    }
    const tag = kind === "list" || role === "example" ? "textarea" : "input";
    const typing = { placeholder: kind === "list" ? `${about}, one a line` : about, rows: tag === "textarea" && 1, spellcheck: "false", autocomplete: "off", autocapitalize: "off" };
    this.input = choices
      ? h("select", { name: key, title: about, input }, ...["", ...choices].map((choice) => h("option", {}, choice)))
      : h(tag, { name: key, ...typing, input });
    this.input.value = [value ?? ""].flat().join("\n");
    this.element = h("label", {}, h("span", { class: "eyebrow" }, name), this.input);
  }

  get value() {
    const { value, checked } = /** @type {HTMLInputElement} */ (this.input);
    return this.field.kind === "switch" ? checked : this.field.kind === "list" ? value.split("\n").filter(Boolean) : value;
  }
}
