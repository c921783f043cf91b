// The review of an import. This tab holds the person's choices; the server plans afresh from them at each change.
/** @import {Choice, Unit} from "./import-unit.js" */

import { post } from "./api.js";
import { button, count, fill, h, notice, sentence } from "./dom.js";
import { lines, settledUnit, UnitCard } from "./import-unit.js";
import { thisTab } from "./memory.js";
import { toast } from "./toast.js";

/**
 * @typedef {{root?: string, named?: string[], move?: boolean, all?: boolean, choices?: Record<string, Choice>}} Request
 * @typedef {{rules: {updates?: string, moved?: boolean}[], files: {taken: number, left: number}[], resident: {before: number, after: number},
 *   unhooked: string[], mostHeldBack: number}} Result
 * @typedef {{units: Unit[], result: Result, lost: string[], revision: string, warnings: string[]}} Plan
 * @typedef {{result: Result, import: string, warnings: string[] | null}} Done
 */

const typingPause = 300;

/** Stores the choices that stet import put in the address, and reports whether there was one. */
export function takeHandover() {
  const encoded = /^#import=([\w-]*)$/.exec(location.hash)?.[1];
  if (encoded === undefined) return false;
  history.replaceState(null, "", location.pathname + location.search);
  try {
    const bytes = Uint8Array.from(atob(encoded.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
    thisTab.set("import", JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    toast("The address was cut short, so the choices made in the terminal are missing. Open the whole of it.");
  }
  thisTab.set("imported", null);
  return true;
}

/** @param {Result} result */
function rulesOf({ rules }) {
  const updates = rules.filter((rule) => rule.updates).length;
  return [(rules.length > updates || updates === 0) && count(rules.length - updates, "rule"), updates > 0 && count(updates, "update")].filter(Boolean).join(" and ");
}

/** What an import does, or did. @param {Result} result */
function summary(result) {
  const { files, resident, unhooked, mostHeldBack } = result;
  const total = (/** @type {"taken" | "left"} */ key) => files.reduce((sum, file) => sum + file[key], 0);
  const figure = (/** @type {number} */ n) => n.toLocaleString("en");
  const tokens = resident.before === resident.after ? `${figure(resident.before)}, unchanged` : `${figure(resident.before)} before, ${figure(resident.after)} after`;
  return [
    h(
      "p",
      { class: "figures" },
      h("strong", {}, rulesOf(result)),
      h("span", {}, `${count(total("taken"), "line")} taken, ${figure(total("left"))} left`),
      h("span", {}, `Resident tokens: ${tokens}`),
    ),
    unhooked.length > 0 && h("p", { class: "warn" }, `Without stet's hooks, these clients lose what is moved: ${unhooked.join(", ")}.`),
    mostHeldBack > 0 && h("p", { class: "warn" }, `A delivery has no room for all of them: up to ${count(mostHeldBack, "rule")} will be held back.`),
  ];
}

export class ImportView {
  /** @param {() => void} showCanon */
  constructor(showCanon) {
    this.showCanon = showCanon;
    /** @type {Request} */
    this.request = thisTab.get("import", {});
    this.request.choices ??= {};
    this.choices = this.request.choices;
    /** What each chosen unit was, so that it can be named if it disappears. @type {Record<string, string>} */
    this.names = thisTab.get("import-names", {});
    /** @type {Done | undefined} */
    this.done = thisTab.get("imported", undefined);
    /** @type {Plan | undefined} */
    this.plan = undefined;
    /** @type {Map<string, UnitCard>} */
    this.cards = new Map();
    this.layout = ""; // the units that the list was built for
    this.outdated = true; // a choice was made after the plan was fetched
    this.planning = false;
    this.changes = 0;
    this.timer = 0;
    this.busy = false;

    const move = h("input", { type: "checkbox", role: "switch", checked: this.request.move ?? false });
    move.onchange = () => {
      this.request.move = move.checked;
      this.changed(0);
    };
    this.controls = h(
      "div",
      { class: "controls", hidden: true },
      h("label", { class: "move" }, move, h("span", {}, "Move them out of their files", h("span", { class: "soft" }, "A pointer stays. Units with no scope are never moved."))),
      h("div", { role: "group", "aria-label": "Every file" }, ...this.bulk("all", () => true)),
    );
    this.problems = h("div", { class: "problems" });
    this.list = h("div", {}, notice("Reading the instructions", "Nothing is written until you import."));
    this.remarks = h("div", { class: "remarks soft" });
    this.review = h("div", {}, this.controls, this.problems, this.list, this.remarks);
    this.outcome = h("div");
    this.element = h("div", { class: "canon import", tabindex: -1 }, this.outcome, this.review);

    this.summary = h("div", { class: "summary", role: "status" });
    this.error = h("p", { class: "bad", role: "alert" });
    this.submit = button("Import", () => this.apply(), "primary");
    this.bar = h("div", { class: "verdict import-bar" }, this.summary, this.submit, this.error);
    this.render();
  }

  /**
   * Makes the buttons that choose for many units. Keeping passes over the folded ones, unless they are all that is meant.
   * @param {string} what @param {(unit: Unit) => boolean} meant @param {Unit["group"]} [kept]
   */
  bulk(what, meant, kept = "offered") {
    const choose = (/** @type {boolean} */ take) => {
      const units = this.plan?.units.filter((unit) => meant(unit) && (take ? unit.group === kept : unit.group !== "settled"));
      for (const unit of units ?? []) this.record(unit, { take });
      this.changed(0);
    };
    return [button(`Keep ${what}`, () => choose(true), "quiet"), button(`Leave ${what}`, () => choose(false), "quiet")];
  }

  /** @param {Unit} unit @param {Choice} choice */
  record(unit, choice) {
    this.choices[unit.key] = { ...this.choices[unit.key], ...choice };
    this.names[unit.key] = `${unit.source}, ${lines(unit).toLowerCase()}`;
  }

  /** @param {number} pause before asking for a new plan */
  changed(pause) {
    thisTab.set("import", this.request);
    thisTab.set("import-names", this.names);
    this.changes++;
    this.outdated = true;
    fill(this.error);
    this.render();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.refresh(), pause);
  }

  /** Asks for plans, one at a time, until one has every choice. */
  async refresh() {
    if (this.done || this.planning) return;
    this.planning = true;
    const asked = this.changes;
    /** @type {Plan | Error} */
    const plan = await post("import/plan", this.request).catch((error) => error);
    this.planning = false;
    if (asked !== this.changes) {
      await this.refresh();
    } else if (plan instanceof Error) {
      fill(this.error, sentence(plan), " ", button("Try again", () => this.changed(0), "link"));
      if (!this.plan) fill(this.list, notice("The instructions cannot be read", "The reason is below.", this.request.root && this.widen()));
    } else {
      this.plan = plan;
      this.outdated = false;
      this.render();
    }
  }

  /** Makes the button that drops a terminal's limits on what is read. */
  widen() {
    const drop = () => {
      this.request.root = this.request.named = undefined;
      this.changed(0);
    };
    return button("Read all of this project's instructions", drop, "link");
  }

  render() {
    const { plan, done } = this;
    this.review.hidden = this.bar.hidden = Boolean(done);
    fill(this.outcome, done && this.imported(done));
    this.submit.disabled = true;
    if (!plan || done) return;
    this.arrange(plan.units);
    for (const unit of plan.units) this.cards.get(unit.key)?.show(unit, this.choices[unit.key] ?? {});
    this.controls.hidden = plan.units.length === 0;
    fill(
      this.problems,
      plan.lost.length > 0 && this.lost(plan.lost),
      this.request.named && h("p", { class: "soft" }, "Only the files that you named are read. ", this.widen()),
    );
    fill(this.remarks, ...plan.warnings.map((text) => h("p", {}, text)));
    const refused = plan.units.filter((unit) => unit.take && unit.refusal);
    const showRefused = () => {
      const card = this.cards.get(refused[0].key);
      card?.element.closest("details")?.setAttribute("open", "");
      card?.globs.focus();
    };
    fill(
      this.summary,
      ...summary(plan.result),
      refused.length > 0 && h("p", { class: "bad" }, `${count(refused.length, "scope")} cannot be used. `, button("Show", showRefused, "link")),
      plan.lost.length > 0 && h("p", { class: "bad" }, "Some of your choices no longer apply. ", button("Show", () => this.problems.querySelector("button")?.focus(), "link")),
    );
    this.bar.ariaBusy = String(this.outdated);
    this.submit.disabled = this.outdated || this.busy || refused.length + plan.lost.length > 0 || plan.result.rules.length === 0;
  }

  /** Builds the list, if its units are not those shown. Folds that were open stay so. @param {Unit[]} units */
  arrange(units) {
    const layout = JSON.stringify(units.map((unit) => [unit.key, unit.group, unit.group === "settled" && [unit.line, unit.why]]));
    if (layout === this.layout) return;
    this.layout = layout;
    const focused = /** @type {HTMLElement | null} */ (document.activeElement);
    const opened = new Set([...this.list.querySelectorAll("details")].filter((fold) => fold.open).map((fold) => fold.dataset.fold));
    const sections = [...new Set(units.map((unit) => unit.source))].map((source) => this.file(source, units.filter((unit) => unit.source === source)));
    fill(this.list, ...sections, units.length === 0 && notice("Nothing to import", "No CLAUDE.md, AGENTS.md or other tool's instructions were found. To name a file, use: stet import FILE"));
    for (const fold of this.list.querySelectorAll("details")) fold.open = opened.has(fold.dataset.fold);
    focused?.focus({ preventScroll: true });
  }

  /** @param {string} source @param {Unit[]} units */
  file(source, units) {
    const [offered, unscoped, settled] = ["offered", "unscoped", "settled"].map((group) => units.filter((unit) => unit.group === group));
    const cards = (/** @type {Unit[]} */ some) => h("ul", {}, ...some.map((unit) => this.card(unit).element));
    const fold = (/** @type {Unit[]} */ some, /** @type {string} */ title, /** @type {HTMLElement[]} */ ...content) =>
      some.length > 0 && h("details", { "data-fold": `${source} ${title}` }, h("summary", {}, `${count(some.length, "unit")} ${title}`), ...content);
    const inFile = (/** @type {Unit} */ unit) => unit.source === source;
    const advice = h(
      "div",
      { class: "advice" },
      h("p", { class: "soft" }, "These stay where they are. Give one a scope, or keep it for the clients that do not read this file."),
      h("div", { role: "group", "aria-label": `${source}, with no scope` }, ...this.bulk("these", (unit) => inFile(unit) && unit.group === "unscoped", "unscoped")),
    );
    return h(
      "section",
      {},
      h("header", {}, h("h2", {}, source), offered.length > 0 && h("div", { role: "group", "aria-label": source }, ...this.bulk("file", inFile))),
      cards(offered),
      fold(unscoped, "with no scope", advice, cards(unscoped)),
      fold(settled, "with nothing to choose", h("ul", {}, ...settled.map(settledUnit))),
    );
  }

  /** @param {Unit} unit */
  card(unit) {
    const card = this.cards.get(unit.key) ?? new UnitCard(unit, (choice, typed) => {
      this.record(unit, choice);
      this.changed(typed ? typingPause : 0);
    });
    this.cards.set(unit.key, card);
    return card;
  }

  /** Lists the choices whose unit has changed or gone, with any scope that was typed. @param {string[]} keys */
  lost(keys) {
    const forget = () => {
      for (const key of keys) delete this.choices[key];
      this.element.focus({ preventScroll: true });
      this.changed(0);
    };
    const items = keys.filter((key) => key in this.choices).map((key) => {
      const { take, globs = [], on = [] } = this.choices[key];
      return h("li", {}, `${take ? "Keep" : "Leave"} ${this.names[key] ?? "a unit chosen in the terminal"} `, h("code", {}, [...globs, ...on].join(", ")));
    });
    const title = h("p", { class: "bad" }, "The text has changed since you made these choices, so those units are back at their defaults. Your other choices stand.");
    return h("div", { class: "lost" }, title, h("ul", {}, ...items), button("Forget these choices", forget));
  }

  /** Shows a finished import. It has no button where Import was, so the second half of a double click lands on nothing. @param {Done} done */
  imported({ result, warnings }) {
    const again = () => {
      this.choices = this.request.choices = {};
      this.finish(undefined);
    };
    return h(
      "div",
      { class: "imported" },
      h("h2", {}, "Imported"),
      h("div", { class: "summary" }, ...summary(result), ...(warnings ?? []).map((text) => h("p", { class: "warn" }, text))),
      h("div", { class: "actions" }, button("See the canon", this.showCanon, "primary"), button("Undo", () => this.undo()), button("Import more", again, "quiet")),
    );
  }

  /** Shows a finished import or, with none, goes back to the review. @param {Done | undefined} done */
  finish(done) {
    this.done = done;
    thisTab.set("imported", done ?? null);
    this.changed(0);
    this.element.focus();
  }

  async apply() {
    if (this.submit.disabled) return;
    this.busy = this.review.inert = this.submit.disabled = true;
    /** @type {Done | Error} */
    const reply = await post("import/apply", { ...this.request, revision: this.plan?.revision }).catch((error) => error);
    this.busy = this.review.inert = false;
    this.finish(reply instanceof Error ? undefined : reply);
    if (reply instanceof Error) fill(this.error, sentence(reply));
  }

  /** Takes back the import, and offers its choices again. */
  async undo() {
    if (!this.done || this.busy) return;
    this.busy = true;
    const reply = await post("import/undo", { import: this.done.import }).catch((error) => error);
    this.busy = false;
    if (reply instanceof Error) {
      this.render();
      this.outcome.firstElementChild?.append(h("p", { class: "bad", role: "alert" }, sentence(reply)));
      return;
    }
    toast("The import is undone. Your choices are as you left them.", { warnings: reply.warnings });
    this.finish(undefined);
  }
}
