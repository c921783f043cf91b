// The canon: search, edit and remove rules and notes, and look back at verdicts.
/** @import {Broken, Canon, Entry, Ruling} from "./types.js" */

import { get, post } from "./api.js";
import { button, fill, h, notice, press, sentence } from "./dom.js";
import { fields, valuesOf } from "./fields.js";
import { damaged } from "./queue.js";
import { headline, identities } from "./reveal.js";
import { complain, toast } from "./toast.js";
import { globsOf, Wording } from "./wording.js";

const pageSize = 100;

/** @typedef {"rules" | "notes" | "verdicts"} Part */
/** @type {Record<Part, string>} */
const beginnings = {
  rules: "A rule comes from each verdict that you give, or from: stet rule",
  notes: "Agents leave a note when they learn something that the code does not show.",
  verdicts: "When an agent asks a question, it appears here by itself.",
};
const parts = /** @type {Part[]} */ (Object.keys(beginnings));

/** @param {Entry | Ruling} found */
function searchable(found) {
  const words = "question" in found
    ? [found.question, found.verdict, found.because, ...found.revealed.map(({ is }) => is)]
    : [found.ref, found.n, found.text, found.body, found.anchor, found.error, ...Object.values(valuesOf(found)).filter((value) => value !== true), found.stale ? "stale" : "", ...found.tags];
  return [...words, ...found.globs].join("\n").toLowerCase();
}

/** @param {Entry} note */
function anchorLine(note) {
  const code = h("code", {}, note.anchor);
  if (note.stale) return h("div", { class: "facts" }, h("strong", { class: "warn" }, "Stale"), code, "is gone from the code");
  return h("div", { class: "facts" }, code, note.place ? `at ${note.place}` : "was not found, but not every file could be searched");
}

/** @param {Entry} rule */
function fieldsLine(rule) {
  const values = valuesOf(rule);
  const facts = fields.filter(({ key, role }) => key in values && role !== "example").map(({ name, key, kind }) =>
    h("span", {}, name, ...(kind === "switch" ? [] : [values[key]].flat().flatMap((value) => [" ", h("code", {}, String(value))]))));
  const state = rule.broken ? h("strong", { class: "bad" }, sentence(rule.broken)) : fields.some(({ key, provable }) => provable && key in values) && !values.bad && h("span", {}, "Unproved");
  return facts.length > 0 && h("div", { class: "facts" }, ...facts, state);
}

export class CanonView {
  /** @param {(ruling: Ruling) => void} reopen */
  constructor(reopen) {
    this.reopen = reopen;
    /** @type {Canon | undefined} */
    this.canon = undefined;
    /** @type {Broken[]} */
    this.broken = [];
    /** @type {Part} */
    this.part = "rules";
    this.limit = pageSize;
    this.loads = 0;
    this.tabs = parts.map((part) => button("", () => this.turnTo(part), "quiet"));
    this.search = h("input", { type: "search", placeholder: "Search", "aria-label": "Search the canon", input: () => this.turnTo(this.part) });
    this.problems = h("div", { class: "problems" });
    this.list = h("div");
    const finder = h("div", { class: "finder" }, h("div", { role: "group", "aria-label": "Show" }, ...this.tabs), this.search);
    this.element = h("div", { class: "canon", tabindex: -1 }, this.problems, finder, this.list);
  }

  get editing() {
    return this.list.querySelector("form") !== null;
  }

  async load() {
    const mine = ++this.loads;
    const canon = await get("canon").catch(complain);
    if (!canon || mine !== this.loads) return;
    this.canon = canon;
    this.showProblems(this.broken);
    if (!this.editing) this.render();
  }

  /** @param {Broken[]} broken in the queue */
  showProblems(broken) {
    this.broken = broken;
    const warnings = (this.canon?.warnings ?? []).map((text) => h("p", { class: "warn" }, text));
    fill(this.problems, ...[...broken, ...(this.canon?.broken ?? [])].map(damaged), ...warnings);
  }

  /** @param {Part} part */
  turnTo(part) {
    [this.part, this.limit] = [part, pageSize];
    this.render();
  }

  render() {
    const { canon } = this;
    if (!canon) return;
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = (/** @type {Entry | Ruling} */ one) => words.every((word) => searchable(one).includes(word));
    const matching = parts.map((part) => [...canon[part]].filter(matches));
    parts.forEach((part, i) => {
      fill(this.tabs[i], part[0].toUpperCase() + part.slice(1), h("span", { class: "soft" }, ` ${matching[i].length}`));
      press(this.tabs[i], part === this.part);
    });
    const found = matching[parts.indexOf(this.part)];
    const more = () => {
      this.limit += pageSize;
      this.render();
    };
    const hadFocus = this.list.contains(document.activeElement);
    fill(
      this.list,
      h("ul", {}, ...found.slice(0, this.limit).map((one) => ("question" in one ? this.verdict(one) : this.entry(one)))),
      found.length > this.limit && button(`Show more of the ${found.length - this.limit} left`, more, "more"),
      found.length === 0 && (words.length > 0 ? notice(`No ${this.part} match`, "Try fewer words.") : notice(`No ${this.part} yet`, beginnings[this.part])),
    );
    if (hadFocus) this.element.focus({ preventScroll: true });
  }

  /** @param {Entry} entry */
  entry(entry) {
    const kind = this.part === "rules" ? "rule" : "note";
    const personal = entry.origin === "user";
    const pack = !personal && entry.origin !== "project" && entry.origin;
    const label = personal || pack ? entry.ref : String(entry.n);
    const name = `${kind} ${label}`;
    const seen = { kind, id: personal ? `me:${entry.id}` : entry.id, revision: entry.revision };
    const number = h("span", { class: "n" }, label);
    const element = h("li", { class: "entry" });
    const about = h(
      "div",
      { class: "about" },
      h("h2", {}, entry.text),
      entry.body && h("p", {}, entry.body),
      entry.anchor && anchorLine(entry),
      entry.error && h("div", { class: "facts" }, "error", h("code", {}, entry.error)),
      fieldsLine(entry),
      h(
        "div",
        { class: "facts" },
        personal && h("strong", {}, "Yours, in all your repositories"),
        pack && h("strong", {}, `From the pack ${pack}`),
        ...(entry.globs.length > 0 ? entry.globs.map((glob) => h("code", {}, glob)) : [h("span", {}, "Every file")]),
        ...[...entry.tags.map((tag) => `#${tag}`), entry.date].map((fact) => h("span", {}, fact)),
      ),
    );
    const offer = (/** @type {HTMLElement[]} */ ...actions) => {
      fill(element, number, about, h("div", { class: "actions" }, ...actions));
      return actions[0];
    };
    const action = (/** @type {string} */ verb, /** @type {() => void} */ click) =>
      h("button", { class: "quiet", "aria-label": `${verb} ${name}`, click }, verb);
    const rest = () => (pack ? offer() : offer(action("Edit", edit), action("Remove", confirm)));
    const write = async (/** @type {string} */ route, /** @type {object} */ change, /** @type {string} */ done) => {
      const { warnings } = await post(route, { ...seen, ...change });
      toast(`${done} ${name}.`, { warnings });
      rest().focus();
      await this.load();
    };
    const confirm = () => {
      const remove = () => write("remove", {}, "Removed").catch((error) => toast(sentence(error)));
      offer(button("Keep", () => rest().focus(), "quiet"), button(`Remove ${name}`, remove, "quiet bad")).focus();
    };
    const edit = () => {
      // A rule's body is its history, which an edit keeps. A note's is part of what it says.
      const words = { text: kind === "note" && entry.body ? `${entry.text}\n${entry.body}` : entry.text, scope: entry.globs.join(", "), ...valuesOf(entry) };
      const cancel = () => {
        rest().focus();
        if (!this.canon?.[this.part].some((other) => other === entry)) void this.load();
      };
      const wording = new Wording({
        kind,
        rule: seen.id,
        words,
        whenEmpty: `To drop this ${kind}, cancel and remove it.`,
        verb: () => "Save",
        actions: [button("Cancel", cancel)],
        onSave: (now) => {
          const [was, is] = [valuesOf(words), valuesOf(now)];
          const changed = Object.entries(now).filter(([key]) => JSON.stringify(was[key]) !== JSON.stringify(is[key]));
          const globs = now.scope === words.scope ? undefined : globsOf(now.scope);
          return write("revise", { text: now.text === words.text ? undefined : now.text, ...Object.fromEntries(changed), globs }, "Saved");
        },
      });
      fill(element, number, wording.element);
      wording.focus();
    };
    rest();
    return element;
  }

  /** @param {Ruling} ruling */
  verdict(ruling) {
    const date = new Date(ruling.decidedAt);
    const when = Number.isNaN(date.getTime()) ? "" : date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    return h(
      "li",
      { class: "entry past" },
      h(
        "div",
        { class: "about" },
        h("h2", {}, ruling.question),
        h("div", {}, h("strong", {}, headline(ruling)), ruling.because && ` — ${ruling.because}`),
        !ruling.proposal && identities(ruling),
        h("div", { class: "facts" }, when),
      ),
      h("div", { class: "actions" }, button("Undo", () => this.reopen(ruling), "quiet")),
    );
  }
}
