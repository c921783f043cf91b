// Which screen is shown, and how the person's actions and the queue's changes switch it.
/** @import {Item, Ruled, State} from "./types.js" */
/** @import {Verdict} from "./verdict.js" */
/** @import {Settling} from "./reveal.js" */
/** @import {SeenVerdict} from "./undo.js" */

import { get, post, tab } from "./api.js";
import { CanonView } from "./canon.js";
import { button, byId, dialog, fill, h, notice, sentence, setPressed, typing } from "./dom.js";
import { ImportView, takeHandover } from "./import.js";
import { thisTab } from "./memory.js";
import { moveToSite } from "./move.js";
import { Proposal } from "./proposal.js";
import { Question } from "./question.js";
import { listQueue, showPosition } from "./queue.js";
import { forgetWording, keepWords } from "./reveal.js";
import { clearToast, showError, toast } from "./toast.js";
import { askAboutEdit, forgetVerdict, recordVerdict, verdicts } from "./undo.js";
import { remember } from "./verdict.js";
import { globsOf } from "./wording.js";

export class App {
  /** @param {State} state */
  constructor(state) {
    this.state = state;
    /** @type {Question | undefined} */
    this.question = undefined;
    /** @type {Proposal | undefined} */
    this.proposal = undefined;
    /** @type {CanonView | undefined} */
    this.canon = undefined;
    /** @type {ImportView | undefined} */
    this.importing = undefined;
    this.browsing = false; // the person asked for the canon, so a question does not displace it
    this.busy = false;
    this.undoing = false;
    this.loadingId = ""; // the question being fetched
    this.failed = ""; // a question that could not be fetched
  }

  /** Goes back to where the tab was before a reload. */
  async start() {
    const id = this.state.draft || thisTab.get("question", "");
    const wording = this.state.draft || thisTab.get("wording", null);
    const importing = takeHandover() || thisTab.get("importing", false);
    if (importing && !wording) this.showImport();
    else if (wording || this.isPending(id)) await this.open(id);
    if (this.question?.bar.reason.value) this.question.bar.reason.focus();
    this.reconcile();
  }

  get currentId() {
    return this.loadingId || ((this.question ?? this.proposal)?.item.id ?? "");
  }

  /** @param {string} id */
  isPending(id) {
    return this.state.pending.some((waiting) => waiting.id === id);
  }

  /** @param {State} state */
  receive(state) {
    if (state.read < this.state.read) return;
    if (state.canon !== this.state.canon) void this.canon?.load();
    this.state = state;
    this.reconcile();
  }

  /** Brings the page into line with the queue, without taking away anything being typed. */
  reconcile() {
    if (this.busy) return;
    const { state, question, proposal, canon } = this;
    showPosition(state, this.currentId);
    if (dialog("queue").open) this.listQueue();
    canon?.showProblems(state.broken);
    if (state.damaged?.includes(this.currentId) || this.loadingId || this.importing) return;
    const first = state.pending.find(({ id }) => id !== this.failed);
    if (question?.reveal) {
      question.reveal.released.hidden = state.draft === question.item.id;
      if (!this.isPending(question.item.id)) return;
      keepWords(question.reveal.ruling);
      toast("That verdict was undone somewhere else.");
      void this.open(question.item.id);
    } else if (question) {
      if (!this.isPending(question.item.id)) this.withdraw("question", question.bar.error);
    } else if (proposal) {
      if (!this.isPending(proposal.item.id)) this.withdraw("proposal", proposal.error);
    } else if (first && !this.browsing && !canon?.editing && !typing()) {
      void this.open(first.id);
    } else {
      this.showCanon();
    }
  }

  /** Tells the person that what is shown has left the queue. @param {string} noun @param {Element} error where to say it while they type */
  withdraw(noun, error) {
    const text = `This ${noun} was decided or withdrawn somewhere else.`;
    if (typing()) {
      // Moving on now would turn the rest of their sentence into keys on the next question.
      fill(error, `${text} Press Esc to go on.`);
    } else {
      toast(text);
      void this.advance(0);
    }
  }

  /** @param {string} id */
  async open(id) {
    this.loadingId = id;
    showPosition(this.state, id);
    /** @type {Item | Error} */
    const item = await get("item", { id }).catch((error) => error);
    if (this.loadingId !== id) return;
    this.loadingId = "";
    if (item instanceof Error) {
      this.failed = id;
      showError(item);
      if (this.isPending(this.currentId)) showPosition(this.state, this.currentId);
      else this.showCanon();
      return;
    }
    this.leave();
    this.browsing = false;
    thisTab.set("question", id);
    if (!item.ruling) thisTab.set("wording", null);
    if (!item.ruling && moveToSite(item.site)) {
      this.loadingId = id; // nothing else opens while the page leaves
      return;
    }
    if (item.proposal) {
      this.proposal = new Proposal(item, item.proposal, {
        accept: ({ scope, ...words }) => this.answer("accept", { ...words, globs: globsOf(scope) }),
        reject: (because) => this.answer("reject", { because }),
      });
    } else {
      this.question = new Question(item, {
        decide: (verdict) => this.decide(verdict),
        settle: (words) => this.settle(words),
        undo: () => this.undo(),
      });
    }
    this.reconcile();
  }

  /** Closes whichever screen is shown. */
  leave() {
    this.question?.close();
    this.question = this.proposal = this.canon = this.importing = undefined;
    thisTab.set("importing", null);
    setPressed(byId("show-canon"), false);
  }

  showCanon() {
    if (!this.canon) {
      this.leave();
      this.loadingId = "";
      thisTab.set("wording", null);
      this.canon = new CanonView((ruling) => this.undo(ruling), () => this.showImport());
      fill(byId("tools"), button("Import instructions", () => this.mayLeave() && this.showImport(), "quiet"));
      fill(byId("bar"));
      fill(byId("main"), this.canon.element);
      setPressed(byId("show-canon"), true);
      this.canon.element.focus();
      this.canon.showProblems(this.state.broken);
      void this.canon.load();
    }
    const { pending, project, problem } = this.state;
    fill(byId("heading"), problem ? "The queue cannot be read" : pending.length > 0 ? "The canon" : "Nothing is waiting");
    fill(byId("aside"), h("span", {}, problem || `What stands in ${project}`));
    showPosition(this.state, "");
  }

  showImport() {
    this.leave();
    this.loadingId = "";
    this.browsing = true;
    thisTab.set("importing", true);
    this.importing = new ImportView(() => this.toggleCanon());
    fill(byId("heading"), "Import");
    fill(byId("aside"), h("span", {}, `The instructions in ${this.state.project}, word for word`));
    fill(byId("tools"));
    fill(byId("main"), this.importing.element);
    fill(byId("bar"), this.importing.bar);
    this.importing.element.focus();
    void this.importing.refresh();
  }

  /** Reports whether the person may leave what is shown, and if not says why. */
  mayLeave() {
    if (this.question?.reveal) {
      toast("Keep the rule, or choose no rule, first.");
      return false;
    }
    return !this.busy && !this.importing?.busy;
  }

  toggleCanon() {
    if (!this.mayLeave()) return;
    this.browsing = !this.canon;
    const last = thisTab.get("question", "");
    if (this.browsing) this.showCanon();
    else if (this.isPending(last)) void this.open(last);
    else void this.advance(0);
  }

  /** Moves through the queue. @param {number} by */
  step(by) {
    const { pending } = this.state;
    const at = pending.findIndex(({ id }) => id === this.currentId);
    const to = pending.at(at < 0 ? 0 : (at + by) % pending.length);
    if (to && to.id !== this.currentId && this.mayLeave()) void this.open(to.id);
  }

  listQueue() {
    listQueue(this.state, this.currentId, (id) => this.mayLeave() && void this.open(id));
  }

  /** Shows the question at a place in the queue, or the first, or the canon. @param {number} at */
  async advance(at) {
    const next = this.state.pending[at] ?? this.state.pending[0];
    if (next) await this.open(next.id);
    else this.showCanon();
  }

  /**
   * Makes one change at a time. The queue is read again before `then` runs, so
   * that no older state can arrive after it.
   * @param {string} route @param {object} body @param {(reply: Ruled) => unknown} then
   */
  async change(route, body, then) {
    if (this.busy) return;
    this.busy = true;
    try {
      const reply = await post(route, body);
      await get("state", { tab }).then((state) => this.receive(state), showError);
      await then(reply);
    } finally {
      this.busy = false;
      this.reconcile();
    }
  }

  /** @param {Verdict} verdict */
  async decide(verdict) {
    const { question } = this;
    if (!question || this.loadingId) return;
    const { id } = question.item;
    const place = this.state.pending.findIndex((waiting) => waiting.id === id);
    await this.change("decide", { id, tab, ...verdict }, ({ ruling, warnings }) => {
      remember(id, null);
      thisTab.set("place", place);
      recordVerdict(ruling);
      if (warnings) toast(sentence(warnings[0]), { warnings: warnings.slice(1) });
      else clearToast();
      question.showRuling(ruling);
    });
  }

  /** Settles the current proposal. @param {"accept" | "reject"} route @param {object} body */
  async answer(route, body) {
    if (!this.proposal || this.loadingId) return;
    const { id } = this.proposal.item;
    const place = this.state.pending.findIndex((waiting) => waiting.id === id);
    await this.change(route, { id, ...body }, async ({ ruling, warnings }) => {
      recordVerdict(ruling);
      toast(ruling.rule ? `Rule ${ruling.rule.ref} stands.` : "Rejected. It will not be offered again.", { warnings, undo: () => this.undo(ruling) });
      await this.advance(place);
    });
  }

  /** @param {Settling} wording */
  async settle({ scope, ...words }) {
    if (!this.question?.reveal) return;
    const { id, decidedAt } = this.question.reveal.ruling;
    await this.change("settle", { id, decidedAt, ...words, globs: globsOf(scope) }, async ({ ruling, warnings }) => {
      thisTab.set("wording", null);
      if (words.text.trim()) forgetWording(ruling);
      toast(ruling.rule ? `Rule ${ruling.rule.ref} stands.` : "The verdict stands, with no rule.", { warnings, undo: () => this.undo(ruling) });
      await this.advance(thisTab.get("place", 0));
    });
  }

  /** Takes back a verdict: that given, or the last from this tab. @param {SeenVerdict} [verdict] */
  async undo(verdict = this.question?.reveal?.ruling ?? verdicts().at(-1)) {
    if (!verdict) {
      toast("No verdict from this tab to undo. Older ones are in the canon.");
    } else if (!this.busy && !this.undoing) {
      this.undoing = true;
      await this.reopen(verdict).catch(showError);
      this.undoing = false;
    }
  }

  /** Undoes a verdict. If that fails, it is still the next one to undo. @param {SeenVerdict} verdict */
  async reopen(verdict) {
    const { id, decidedAt } = verdict;
    /** @type {Item | undefined} */
    const item = await get("item", { id }).catch((error) => (error.status === 404 ? undefined : Promise.reject(error)));
    if (item?.ruling?.decidedAt !== decidedAt) {
      forgetVerdict(verdict);
      toast("That verdict is undone already.");
      return;
    }
    const answer = await askAboutEdit(item.ruling);
    if (answer === "cancel") return;
    keepWords(item.ruling);
    await this.change("undo", { id, decidedAt, revision: answer === "remove" ? item.ruling.revision : "" }, async ({ ruling, warnings }) => {
      forgetVerdict(verdict);
      toast(ruling.rule ? `Undone, and rule ${ruling.rule.ref} is removed.` : "Undone.", { warnings });
      await this.open(id);
    });
  }
}

/** Shows why the page cannot start. @param {unknown} error */
export function showFailure(error) {
  byId("top").querySelector("nav")?.setAttribute("hidden", "");
  fill(byId("main"), h("div", { class: "canon" }, notice("This page cannot reach the judge", sentence(error))));
}
