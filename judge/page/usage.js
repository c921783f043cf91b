// The evidence: what the usage log counted, in all and for each rule.
/** @import {Counts, Day, Entry, Report, RuleReport} from "./types.js" */

import { get } from "./api.js";
import { button, count, fill, h, sentence, setPressed } from "./dom.js";

/** @type {Record<keyof Counts, string>} */
const meanings = { delivered: "reached an agent", held: "held a call until it was read", stopped: "denied a call that broke it" };
const effects = /** @type {(keyof Counts)[]} */ (Object.keys(meanings));
const periods = { "7 days": 7, "30 days": 30, "90 days": 90 };
/** @type {Record<string, (rule: RuleReport) => boolean>} */
const groups = {
  Fired: (rule) => effects.some((effect) => rule[effect] > 0),
  "Never fired": (rule) => !groups.Fired(rule),
  "Said again": (rule) => rule.saidAgain > 0,
};
const explanations = /** @type {Record<string, string>} */ ({
  Fired: "Those that stopped the most come first.",
  "Never fired": "No agent met these in this time. The scope may be wrong, or nobody worked there.",
  "Said again": "You told an agent these again after they were rules. Other words, or a check, may help.",
});

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...(Node | string)} children */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {number} n */
const figure = (n) => n.toLocaleString("en");

export class Usage {
  /** @param {() => void} redraw */
  constructor(redraw) {
    this.redraw = redraw;
    this.days = 30;
    this.group = "Fired";
    this.loads = 0;
    /** @type {Report | undefined} */
    this.report = undefined;
    /** @type {Map<string, RuleReport>} */
    this.byId = new Map();
    this.periods = Object.entries(periods).map(([name, days]) => button(name, () => this.load(days), "quiet"));
    this.groups = Object.keys(groups).map((name) => button("", () => this.turnTo(name), "quiet"));
    this.totals = h("div", {}, h("p", { class: "soft" }, "Counting…"));
    this.explanation = h("p", { class: "soft" });
    const heading = h("header", {}, h("h2", {}, "What the rules did in this clone"), h("div", { role: "group", "aria-label": "Period" }, ...this.periods));
    this.element = h("section", { class: "usage" }, heading, this.totals, h("div", { role: "group", "aria-label": "Rules to list" }, ...this.groups), this.explanation);
  }

  /** @param {string} group */
  turnTo(group) {
    this.group = group;
    this.redraw();
  }

  async load(days = this.days) {
    const mine = ++this.loads;
    /** @type {Report | Error} */
    const report = await get("report", { days: String(days) }).catch((error) => error);
    if (mine !== this.loads) return;
    if (report instanceof Error) {
      fill(this.totals, h("p", { class: "bad" }, sentence(report)));
      return;
    }
    this.report = report;
    this.days = days;
    this.byId = new Map(report.rules.map((rule) => [rule.id, rule]));
    Object.values(periods).forEach((period, i) => setPressed(this.periods[i], period === days));
    const total = (/** @type {keyof Counts} */ effect) => {
      const sum = report.days.reduce((n, day) => n + day[effect], 0);
      return h("div", {}, h("span", { class: "eyebrow" }, effect), h("strong", {}, figure(sum)), this.chart(report.days, effect), h("span", { class: "soft" }, `A rule ${meanings[effect]}`));
    };
    const caveat = h("p", { class: "soft" }, "These are counts, not proof: they do not say what an agent would have done without the rule.");
    fill(this.totals, h("div", { class: "totals" }, ...effects.map(total)), tokens(report.tokens), caveat);
    this.redraw();
  }

  /** Those of the chosen group, busiest first. @param {Entry[]} rules */
  pick(rules) {
    const counted = rules.flatMap((entry) => {
      const rule = this.byId.get(entry.id);
      return rule ? [{ entry, rule }] : [];
    });
    Object.entries(groups).forEach(([name, holds], i) => {
      fill(this.groups[i], name, h("span", { class: "soft" }, figure(counted.filter(({ rule }) => holds(rule)).length)));
      setPressed(this.groups[i], name === this.group);
    });
    fill(this.explanation, explanations[this.group]);
    const busiest = counted.filter(({ rule }) => groups[this.group](rule)).sort(({ rule: a }, { rule: b }) => b.stopped - a.stopped || b.held - a.held || b.delivered - a.delivered);
    return busiest.map(({ entry }) => entry);
  }

  /** A bar for each day of the period, scaled to the highest. @param {Day[]} days @param {keyof Counts} effect */
  chart(days, effect) {
    const counted = days.filter((day) => day[effect] > 0);
    const most = Math.max(0, ...counted.map((day) => day[effect]));
    const bars = counted.map(({ date, [effect]: n }) => {
      const x = (Date.parse(date) - Date.parse(this.report?.since ?? date)) / 86_400_000;
      const height = Math.max(2, (20 * n) / most);
      return svg("rect", { x: x + 0.1, y: 20 - height, width: 0.8, height }, svg("title", {}, `${date}: ${n}`));
    });
    const label = `${effect} on ${count(counted.length, "day")} of the last ${this.days}, at most ${most} in a day`;
    return svg("svg", { class: `chart ${effect}`, role: "img", "aria-label": label, viewBox: `0 0 ${this.days} 20`, preserveAspectRatio: "none" }, ...bars);
  }

  /** One rule's counts. @param {Entry} entry */
  describe(entry) {
    const rule = this.byId.get(entry.id);
    if (!rule) return undefined;
    const stop = rule.lastStopped;
    const one = (/** @type {keyof Counts} */ effect) => h("div", {}, h("span", {}, h("strong", {}, figure(rule[effect])), ` ${effect}`), this.chart(rule.days, effect));
    return h(
      "div",
      { class: "counted" },
      groups.Fired(rule) && h("div", { class: "counts" }, ...effects.map(one)),
      stop && h("div", { class: "facts" }, `Last stopped ${new Date(stop.at).toLocaleDateString(undefined, { dateStyle: "medium" })}, in ${stop.where}`, stop.what && h("code", {}, stop.what)),
      rule.saidAgain > 0 && h("div", { class: "facts" }, h("strong", { class: "warn" }, `Said again ${count(rule.saidAgain, "time")}`)),
    );
  }
}

/** @param {Report["tokens"]} counted */
function tokens({ contexts, sent, brief, resident }) {
  if (contexts === 0) return h("p", { class: "soft" }, "No agent has started here with stet in this time, so there are no tokens to compare.");
  const most = Math.max(1, sent + brief, resident);
  const line = (/** @type {string} */ name, /** @type {number} */ n) => [
    h("span", {}, name),
    svg("svg", { class: "chart", "aria-hidden": "true", viewBox: `0 0 ${most} 1`, preserveAspectRatio: "none" }, svg("rect", { width: n, height: 1 })),
    h("strong", {}, figure(n)),
  ];
  return h(
    "div",
    { class: "tokens" },
    h("span", { class: "eyebrow" }, `Tokens over ${count(contexts, "context")}, estimated`),
    ...line("Sent by stet, with its brief", sent + brief),
    ...line("The same rules, resident", resident),
  );
}
