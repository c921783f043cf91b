// The screen for a question: its heading, its stage, and either the verdict bar or the reveal.
/** @import {Item, Ruling} from "./types.js" */
/** @import {Verdict} from "./verdict.js" */
/** @import {Words} from "./wording.js" */
/** @typedef {{decide: (verdict: Verdict) => Promise<void>, settle: (words: Words) => Promise<void>, undo: () => void}} Actions */

import { get } from "./api.js";
import { button, byId, dialog, fill, h } from "./dom.js";
import { Reveal } from "./reveal.js";
import { Stage } from "./stage.js";
import { VerdictBar } from "./verdict.js";

export class Question {
  /** @param {Item} item @param {Actions} actions */
  constructor(item, actions) {
    this.item = item;
    this.actions = actions;
    /** @type {Reveal | undefined} */
    this.reveal = undefined;
    /** @type {Stage} */
    this.stage = new Stage(item, (i) => this.reveal ?? this.bar.pick(i));
    this.bar = new VerdictBar(item, (label) => this.stage.mark(label), actions.decide);

    const asides = [item.how, item.notes].filter(Boolean);
    const [heading, aside] = [byId("heading"), h("span", {}, asides.join(" · "))];
    const more = button("More", () => dialog("details").showModal(), "link");
    fill(heading, item.question);
    fill(byId("aside"), aside, more);
    fill(byId("details-text"), ...[item.question, ...asides].map((text) => h("p", {}, text)));
    fill(byId("tools"), ...this.stage.tools);
    fill(byId("main"), this.stage.element);
    fill(byId("bar"), this.bar.element);
    this.clipping = new ResizeObserver(() => {
      more.hidden = aside.scrollWidth <= aside.clientWidth && heading.scrollHeight <= heading.clientHeight + 4;
    });
    this.clipping.observe(byId("top"));

    if (item.ruling) this.showRuling(item.ruling);
    else this.stage.element.focus();
    this.stage.layout();
    this.closing = new AbortController();
    addEventListener("stet:restarted", () => void this.restage(), { signal: this.closing.signal });
  }

  /** Shows the variants afresh, since their addresses last only as long as one run of the judge. */
  async restage() {
    const item = await get("item", { id: this.item.id }).catch(() => undefined); // the queue says if it has gone
    if (!item || this.closing.signal.aborted) return;
    const focused = this.stage.element.contains(document.activeElement);
    this.stage.close();
    this.stage = new Stage(item, (i) => this.reveal ?? this.bar.pick(i));
    fill(byId("tools"), ...this.stage.tools);
    fill(byId("main"), this.stage.element);
    if (this.reveal) this.stage.reveal(this.reveal.ruling);
    else this.stage.mark(this.bar.verdict.label ?? "");
    if (focused) this.stage.element.focus();
  }

  /** @param {Ruling} ruling */
  showRuling(ruling) {
    this.reveal = new Reveal(ruling, this.actions.settle, this.actions.undo);
    this.stage.reveal(ruling);
    fill(byId("bar"), this.reveal.element);
    this.reveal.element.querySelector(".picked")?.scrollIntoView({ block: "nearest" });
    this.stage.layout();
    this.stage.showPicked();
    this.reveal.wording.focus();
  }

  close() {
    this.closing.abort();
    this.stage.close();
    this.clipping.disconnect();
  }
}
