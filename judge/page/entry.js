// A rule or a note, as the canon screen shows it.
/** @import {Entry} from "./types.js" */
/** @import {Child} from "./dom.js" */
/** @typedef {"rule" | "note"} Kind */
/**
 * @typedef {object} RowOptions
 * @property {Kind} kind
 * @property {Record<string, () => unknown>} actions by their verbs; Remove is added
 * @property {() => unknown} remove
 * @property {(selected: boolean) => void} select
 * @property {Child} extra in place of what its check flags
 */

import { post } from "./api.js";
import { flaggedPlaces } from "./check.js";
import { button, fill, h, sentence } from "./dom.js";
import { fields, valuesOf } from "./fields.js";

/** The name of the pack that a rule is from, or "". @param {Entry} entry */
export function packOf({ origin }) {
  return origin && origin !== "user" && origin !== "project" ? origin : "";
}

/** @param {Entry} entry */
export function labelOf(entry) {
  return entry.origin === "user" || packOf(entry) ? entry.ref : String(entry.n);
}

/** Identifies an entry to the server, with the revision that the person saw. @param {Entry} entry */
export function seen({ id, origin, revision }) {
  return { id: origin === "user" ? `me:${id}` : id, revision };
}

/** @param {Entry} note */
function anchorLine(note) {
  const code = h("code", {}, note.anchor);
  if (note.stale) return h("div", { class: "facts" }, h("strong", { class: "warn" }, "Stale"), code, "is gone from the code");
  return h("div", { class: "facts" }, code, note.place ? `at ${note.place}` : "was not found, but not every file could be searched");
}

/** Whether a rule has a check that reads files' text. @param {Entry} rule */
function hasTextCheck(rule) {
  const values = valuesOf(rule);
  return fields.some(({ key, provable }) => provable && key in values);
}

/** @param {Entry} rule */
function fieldsLine(rule) {
  const values = valuesOf(rule);
  const facts = fields.filter(({ key, role }) => key in values && role !== "example").map(({ name, key, kind }) =>
    h("span", {}, name, ...(kind === "switch" ? [] : [values[key]].flat().flatMap((value) => [" ", h("code", {}, String(value))]))));
  const state = rule.broken ? h("strong", { class: "bad" }, sentence(rule.broken)) : hasTextCheck(rule) && !values.bad && h("span", {}, "Unproved");
  return facts.length > 0 && h("div", { class: "facts" }, ...facts, state);
}

/** Runs a rule's check over the project when it is unfolded. @param {Entry} rule */
function flagsFold(rule) {
  const result = h("div", { class: "soft", "aria-live": "polite" }, "Looking…");
  const look = async () => {
    if (!fold.open) return;
    const trial = await post("try", { rule: packOf(rule) ? undefined : seen(rule).id, globs: rule.globs, ...valuesOf(rule) }).catch((error) => ({ problem: error.message }));
    if (trial.problem) fill(result, h("p", { class: "bad" }, sentence(trial.problem)));
    else fill(result, h("p", {}, sentence(trial.today)), flaggedPlaces(trial.flagged));
  };
  const fold = h("details", { class: "flags", toggle: look }, h("summary", {}, "What it flags"), result);
  return fold;
}

/** Shows everything in an entry. @param {Entry} entry */
export function describe(entry) {
  const pack = packOf(entry);
  return h(
    "div",
    { class: "about" },
    h("h2", {}, entry.text),
    entry.body && h("p", {}, entry.body),
    Boolean(entry.versions) && h("div", { class: "facts" }, h("strong", { class: "warn" }, `One of ${entry.versions} versions that a merge left`), "All apply until you remove the wrong one."),
    entry.anchor && anchorLine(entry),
    entry.error && h("div", { class: "facts" }, "error", h("code", {}, entry.error)),
    fieldsLine(entry),
    h(
      "div",
      { class: "facts" },
      entry.review === "new" && h("strong", {}, "New"),
      entry.origin === "user" && h("strong", {}, "Yours, in all your repositories"),
      pack && h("strong", {}, `From the pack ${pack}`),
      ...(entry.globs.length > 0 ? entry.globs.map((glob) => h("code", {}, glob)) : [h("span", {}, "Every file")]),
      ...[...entry.tags.map((tag) => `#${tag}`), entry.date, entry.client && `by ${entry.client}`].map((fact) => fact && h("span", {}, fact)),
    ),
  );
}

/** @param {Entry} entry @param {RowOptions} options */
export function entryRow(entry, { kind, actions, remove, select, extra }) {
  const name = `${kind} ${labelOf(entry)}`;
  const about = describe(entry);
  if (extra) about.append(extra);
  else if (hasTextCheck(entry) && !entry.broken) about.append(flagsFold(entry));
  const bar = h("div", { class: "actions" });
  if (packOf(entry)) return h("li", { class: "entry" }, h("span", { class: "n" }, labelOf(entry)), about, bar);

  const showActions = () => fill(bar, ...Object.entries({ ...actions, Remove: confirm }).map(([verb, click]) =>
    h("button", { class: "quiet", "aria-label": `${verb} ${name}`, click }, verb)));
  const focusFirst = () => bar.querySelector("button")?.focus();
  const cancel = () => {
    showActions();
    focusFirst();
  };
  // Cancel takes the place of Remove, so that a second press there removes nothing.
  const confirm = () => {
    const back = button("Cancel", cancel, "quiet");
    fill(bar, button(`Remove ${name}`, remove, "quiet bad"), back);
    back.focus();
  };
  showActions();
  const box = h("input", { type: "checkbox", class: "select", "aria-label": `Select ${name}` });
  box.onchange = () => select(box.checked);
  return h("li", { class: "entry" }, h("label", { class: "n" }, box, labelOf(entry)), about, bar);
}
