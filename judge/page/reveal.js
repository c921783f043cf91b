// After the verdict: which variant was which, and the rule's final wording.
/** @import {Ruling} from "./types.js" */
/** @import {Drafted, Version} from "./draft.js" */
/** @import {Words} from "./wording.js" */
/** @typedef {Drafted & {earlier?: string, decidedAt: string, verdict: string, because: string}} Saved a draft, and the verdict that it was for */
/** @typedef {Words & {revision?: string, keep?: boolean}} Settling */

import { get } from "./api.js";
import { button, h } from "./dom.js";
import { Draft, wordsOf } from "./draft.js";
import { thisTab } from "./memory.js";
import { rejected, remember } from "./verdict.js";

/** @param {Ruling} ruling */
export function headline({ verdict, revealed, proposal }) {
  if (proposal) return verdict === rejected ? "Proposal rejected" : "Proposal accepted";
  if (revealed.some(({ label }) => label === verdict)) return revealed.length === 1 ? "Accepted" : `You chose ${verdict}`;
  return verdict === rejected ? "Rejected" : `“${verdict}”`;
}

/** @param {Ruling} ruling */
export function identities({ verdict, revealed }) {
  const line = (/** @type {{label: string, is: string}} */ { label, is }) =>
    h("li", { class: label === verdict && "picked" }, h("span", { class: "letter" }, label), h("span", {}, is));
  return h("ul", { class: "identities", "aria-label": "Which was which" }, ...revealed.map(line));
}

/** @param {Ruling} ruling @returns {Version} */
function versionOf({ rule, detail, globs, revision }) {
  return { words: rule ? wordsOf(rule, detail) : { text: "", scope: globs.join(", ") }, revision };
}

/** @param {Ruling} ruling @returns {Saved | null} */
function savedFor({ id }) {
  return thisTab.get(`wording:${id}`, null);
}

/** @param {Ruling} ruling @param {Drafted & {earlier?: string}} drafted */
function store({ id, decidedAt, verdict, because }, drafted) {
  thisTab.set(`wording:${id}`, { ...drafted, decidedAt, verdict, because });
}

/** Forgets a wording that has become a rule. @param {Ruling} ruling */
export function forgetWording({ id }) {
  thisTab.set(`wording:${id}`, null);
}

/** Keeps the words of a verdict that is being undone, for the next one. @param {Ruling} ruling */
export function keepWords(ruling) {
  const { id, verdict, because, revealed, rule, decidedAt } = ruling;
  remember(id, revealed.some(({ label }) => label === verdict) ? { label: verdict, because } : { verdict, because });
  const base = versionOf(ruling);
  if (rule && savedFor(ruling)?.decidedAt !== decidedAt) store(ruling, { words: base.words, base });
}

/**
 * What was typed outlasts an undo. A text written for another pick may say the opposite, so that is only offered.
 * @param {Ruling} ruling @returns {Drafted & {earlier?: string}}
 */
function firstDraft(ruling) {
  const [saved, base] = [savedFor(ruling), versionOf(ruling)];
  if (!saved) return { words: base.words, base };
  if (saved.decidedAt === ruling.decidedAt) return saved;
  const own = saved.words.text === saved.because ? "" : saved.words.text;
  if (own && saved.verdict === ruling.verdict) return { words: saved.words, base };
  return { words: { ...saved.words, text: base.words.text }, base, earlier: own || saved.earlier };
}

export class Reveal {
  /** @param {Ruling} ruling @param {(wording: Settling) => Promise<void>} onSettle @param {() => void} onUndo */
  constructor(ruling, onSettle, onUndo) {
    this.ruling = ruling;
    const { weak, id, decidedAt } = ruling;
    const { earlier, ...first } = firstDraft(ruling);
    thisTab.set("wording", true);
    const noRule = button("No rule", () => this.wording.attempt(this.draft.save({ text: "", scope: "" })));
    /** @type {Draft} */
    this.draft = new Draft(first, {
      kind: "rule",
      id,
      judged: true,
      whenEmpty: weak ? `Your reason would make a weak rule: ${weak}. Write one, or go on without.` : "Press Enter, and the verdict stands without a rule.",
      verb(empty, isWeak) {
        noRule.hidden = empty;
        return empty ? "No rule" : isWeak ? "Keep anyway" : "Keep rule";
      },
      actions: [button("Undo", onUndo), noRule],
    }, {
      store: (drafted) => store(ruling, { ...drafted, earlier }),
      save: (words, revision) => onSettle({ ...words, revision }),
      giveWay: () => onSettle({ text: "", scope: "", keep: true }),
      async current() {
        const now = (await get("item", { id })).ruling;
        return now?.decidedAt === decidedAt ? versionOf(now) : undefined;
      },
    });
    this.released = h("p", { class: "soft", hidden: true }, "The agent has gone on with the rule as it stood. You can still reword it.");
    const offer = earlier && h("p", { class: "soft earlier" }, "Before the undo you wrote: ", button(earlier, () => this.draft.rewrite({ ...this.wording.words, text: earlier }), "link"));
    this.element = h(
      "section",
      { class: "reveal", "aria-labelledby": "verdict-given" },
      h("div", {}, h("h2", { id: "verdict-given" }, headline(ruling)), identities(ruling), this.released, offer),
      this.wording.element,
    );
  }

  get wording() {
    return this.draft.wording;
  }
}
