// The canon screen: its tabs, its search, and which rows and editors are shown.
/** @import {Broken, Canon, Entry, PastChange, Ruling} from "./types.js" */
/** @import {OpenEdit} from "./editor.js" */
/** @import {Kind} from "./entry.js" */

import { get, post } from "./api.js";
import { button, count, fill, h, notice, setPressed } from "./dom.js";
import { allWordsOf, Editor } from "./editor.js";
import { entryRow, seen } from "./entry.js";
import { thisTab } from "./memory.js";
import { damaged } from "./queue.js";
import { headline, identities } from "./reveal.js";
import { Query, searchable } from "./search.js";
import { Selection } from "./selection.js";
import { showError, refuseUndo, toast } from "./toast.js";
import { Usage } from "./usage.js";
import { Welcome } from "./welcome.js";

const pageSize = 30;

/** @typedef {"rules" | "notes" | "review" | "verdicts" | "evidence"} Part */
/** @type {Record<Part, {title: string, kind?: Kind, empty: [string, string]}>} */
const parts = {
  rules: { title: "Rules", kind: "rule", empty: ["No rules yet", "A rule comes from each verdict that you give."] },
  notes: { title: "Notes", kind: "note", empty: ["No notes yet", "Agents leave a note when they learn something that the code does not show."] },
  review: { title: "To review", kind: "note", empty: ["Nothing to review", "A note appears here when it is new, and when its code has gone."] },
  verdicts: { title: "Verdicts", empty: ["No verdicts yet", "When an agent asks a question, it appears here by itself."] },
  evidence: { title: "Evidence", kind: "rule", empty: ["None in this time", "Counting starts when an agent works here with stet wired."] },
};
const partNames = /** @type {Part[]} */ (Object.keys(parts));

/** Gives an element these children, and leaves alone those that are in place. @param {Element} parent @param {Element[]} children */
function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  children.forEach((child, i) => parent.children[i] !== child && parent.insertBefore(child, parent.children[i] ?? null));
}

/** Returns the key of an edit, so that an entry or a new rule has one editor at most. @param {Omit<OpenEdit, "words">} draft */
function draftKey({ kind, base, note }) {
  return base ? `${kind} ${seen(base).id}` : `new ${note?.id ?? ""}`;
}

export class CanonView {
  /** @param {(ruling: Ruling) => void} reopen @param {() => void} showImport */
  constructor(reopen, showImport) {
    this.reopen = reopen;
    /** @type {Canon | undefined} */
    this.canon = undefined;
    /** @type {Broken[]} */
    this.broken = [];
    this.limit = pageSize;
    this.loads = 0; // counts requests, so that a late reply does not replace a newer one
    this.loaded = 0; // the number of the newest request that was answered
    this.searches = 0;
    this.query = new Query("");
    /** @type {Map<string, HTMLElement>} the rows shown, keyed by their content */
    this.rows = new Map();
    /** @type {Map<string, Editor>} */
    this.editors = new Map();
    const drafts = thisTab.get("drafts", /** @type {OpenEdit[]} */ ([]));
    for (const draft of drafts) this.addEditor(draft);
    /** @type {Part} */
    this.part = drafts[0]?.kind === "note" || drafts[0]?.note ? "notes" : "rules";

    const add = () => this.edit({ kind: "rule", words: allWordsOf("rule") });
    this.selection = new Selection((route, body) => this.write(route, body), () => this.render());
    this.usage = new Usage(() => this.render());
    this.welcome = new Welcome({ add, showImport });
    this.tabs = partNames.map((part) => button("", () => this.turnTo(part), "quiet"));
    this.search = h("input", { type: "search", placeholder: "Word, path or #tag", "aria-label": "Search the canon", input: () => this.find() });
    this.problems = h("div", { class: "problems" });
    this.history = h("details", { class: "history", hidden: true });
    this.above = h("div");
    this.list = h("ul");
    this.below = h("div");
    const finder = h("div", { class: "finder" }, h("div", { role: "group", "aria-label": "Show" }, ...this.tabs), this.search, button("Add a rule", add));
    this.element = h("div", { class: "canon", tabindex: -1 }, this.problems, finder, this.history, this.above, this.list, this.below, this.selection.element);
  }

  /** Whether the person is in the middle of something, which a new question must not displace. */
  get editing() {
    return this.editors.size > 0 || this.selection.ticked.size > 0;
  }

  async load() {
    const mine = ++this.loads;
    /** @type {Canon | undefined} */
    const canon = await get("canon").catch(showError);
    if (!canon || mine < this.loaded) return;
    this.canon = canon;
    this.loaded = mine;
    const entries = [...canon.rules, ...canon.notes];
    entries.forEach(searchable); // now, so that the first key of a search does not wait for it
    this.selection.keepOnly(entries);
    this.showProblems(this.broken);
    this.showHistory(canon.undoable);
    if (this.part === "evidence") void this.usage.load();
    await this.find(this.limit);
  }

  /** @param {Broken[]} broken in the queue */
  showProblems(broken) {
    this.broken = broken;
    const warnings = [...new Set(this.canon?.warnings)].map((text) => h("p", { class: "warn" }, text));
    fill(this.problems, ...[...broken, ...(this.canon?.broken ?? [])].map(damaged), ...warnings);
  }

  /** @param {PastChange[]} changes */
  showHistory(changes) {
    const row = (/** @type {PastChange} */ change) =>
      h("li", {}, h("strong", {}, change.what), h("span", { class: "soft" }, change.text), h("button", { class: "quiet", "aria-label": `Undo: ${change.what}`, click: () => this.restore(change) }, "Undo"));
    this.history.hidden = changes.length === 0;
    fill(this.history, h("summary", {}, `${count(changes.length, "change")} that you can undo`), h("ul", {}, ...changes.map(row)));
  }

  /** @param {PastChange} change */
  async restore(change) {
    await post("restore", { change: change.id }).then(({ warnings }) => toast(`Undone: ${change.what.toLowerCase()}.`, { warnings }), showError);
    await this.load();
  }

  /** Makes a change and says so. Whether it works or not, the screen then shows what is stored. @param {string} route @param {object} body */
  async write(route, body) {
    try {
      const { change, kind, entry, existed, kept, warnings } = await post(route, body);
      const duplicate = existed ? `The canon already says this, as ${kind} ${entry.ref}. ` : "";
      if (change) {
        toast(`${duplicate}${change.what}.`, { warnings, undo: () => this.restore(change) });
      } else {
        toast(duplicate || (entry ? `Added ${kind} ${entry.ref}.` : `Kept ${count(kept, "note")}.`), { warnings });
        refuseUndo();
      }
    } finally {
      await this.load();
    }
  }

  /** @param {OpenEdit} draft */
  addEditor(draft) {
    const key = draftKey(draft);
    const close = () => {
      this.editors.delete(key);
      this.keepDrafts();
      this.render();
    };
    const editor = new Editor(draft, {
      keep: () => this.keepDrafts(),
      save: (route, body) => this.write(route, body).then(close),
      cancel: () => {
        close();
        if (Object.keys(editor.changes).length > 0) toast("Your edit was not saved.", { undo: () => this.edit(draft) });
      },
    });
    this.editors.set(key, editor);
    return editor;
  }

  keepDrafts() {
    thisTab.set("drafts", [...this.editors.values()].map(({ draft }) => draft));
  }

  /** @param {OpenEdit} draft */
  edit(draft) {
    const editor = this.editors.get(draftKey(draft)) ?? this.addEditor(draft);
    this.keepDrafts();
    if (this.belongsIn(draft, this.part)) this.render();
    else this.turnTo(this.belongsIn(draft, "rules") ? "rules" : "notes");
    editor.element.scrollIntoView({ block: "nearest" });
    editor.wording.focus();
  }

  /** Whether an edit is shown under a tab. A rule being made from a note is shown with the notes. @param {OpenEdit} draft @param {Part} part */
  belongsIn({ kind, note }, part) {
    return parts[part].kind === (note ? "note" : kind);
  }

  /** @param {Part} part */
  turnTo(part) {
    if (parts[part].kind !== parts[this.part].kind) this.selection.ticked.clear();
    this.part = part;
    this.limit = pageSize;
    if (part === "evidence") void this.usage.load();
    this.render();
  }

  async find(limit = pageSize) {
    const mine = ++this.searches;
    const query = new Query(this.search.value);
    if (query.candidate) await query.locate().catch(showError);
    if (mine !== this.searches) return;
    this.query = query;
    this.limit = limit;
    this.render();
  }

  render() {
    const { canon, query, part } = this;
    if (!canon) return;
    const focused = this.element.contains(document.activeElement) && /** @type {HTMLElement} */ (document.activeElement);
    const [rules, notes] = [query.filter(canon.rules), query.filter(canon.notes)];
    const matching = { rules, notes, review: notes.filter((note) => note.review), verdicts: query.filter(canon.verdicts), evidence: part === "evidence" ? this.usage.pick(rules) : [] };
    partNames.forEach((name, i) => {
      const unsaved = (name === "rules" || name === "notes") && [...this.editors.values()].some(({ draft }) => this.belongsIn(draft, name) && !this.belongsIn(draft, part));
      fill(this.tabs[i], parts[name].title, name !== "evidence" && h("span", { class: "soft" }, ` ${matching[name].length.toLocaleString("en")}`), unsaved && h("span", { class: "warn" }, "unsaved"));
      setPressed(this.tabs[i], name === part);
      this.tabs[i].hidden = name === "review" && name !== part && !canon.notes.some((note) => note.review);
    });
    const found = matching[part];
    const entries = part === "verdicts" ? [] : matching[part];
    arrange(this.list, this.rowsFor(found.slice(0, this.limit), canon));
    const fresh = part === "rules" && canon.rules.length === 0 && query.words.length === 0 && this.list.children.length === 0;
    arrange(this.above, fresh ? [this.welcome.show()] : this.header(entries));
    fill(this.below, !fresh && this.footer(found.length));
    this.selection.show(parts[part].kind ?? "rule", entries);
    if (focused && document.activeElement !== focused) (focused.isConnected ? focused : this.element).focus({ preventScroll: true });
  }

  /** Returns what is shown above the rows. @param {Entry[]} found */
  header(found) {
    const { part, query } = this;
    const lead = part === "evidence" ? [this.usage.element] : [];
    if (query.place && (part === "rules" || part === "notes")) {
      const governing = found.filter((entry) => query.governs(entry)).length;
      const others = found.length > governing && " The rest only mention it.";
      lead.push(h("p", { class: "lead" }, h("span", {}, query.words.length > 1 && "Of these, ", `${count(governing, parts[part].kind ?? "")} ${governing === 1 ? "applies" : "apply"} to `, h("code", {}, query.place.path), governing > 1 ? ", closest first." : ".", others)));
    }
    if (part === "review" && found.length > 0) {
      lead.push(h("p", { class: "lead" }, h("span", {}, "New or stale since you last kept them. Agents get new ones already."), button(`Keep all ${found.length.toLocaleString("en")}`, () => this.keepNotes(found), "link")));
    }
    return lead;
  }

  /** Returns what is shown below the rows. @param {number} found */
  footer(found) {
    const more = () => {
      this.limit += 100;
      this.render();
    };
    if (found > this.limit) return button(`Show more of the ${(found - this.limit).toLocaleString("en")} left`, more, "more");
    if (this.list.children.length > 0 || (this.part === "evidence" && !this.usage.report)) return undefined;
    const { kind, empty } = parts[this.part];
    return this.query.words.length > 0 ? notice(`No ${kind ?? "verdict"}s match`, "Try fewer words.") : notice(...empty);
  }

  /** An open editor takes its entry's place, or comes first if that is not shown. @param {(Entry | Ruling)[]} shown @param {Canon} canon */
  rowsFor(shown, canon) {
    const { kind = "rule" } = parts[this.part];
    const editors = [...this.editors.values()].filter(({ draft }) => this.belongsIn(draft, this.part));
    for (const editor of editors) {
      const { base } = editor.draft;
      if (base) editor.compare(canon[kind === "rule" ? "rules" : "notes"].find(({ id, origin }) => id === base.id && origin === base.origin));
    }
    const earlier = this.rows;
    this.rows = new Map();
    const rows = shown.map((one) => {
      const at = editors.findIndex(({ draft }) => (draft.base ?? draft.note)?.id === one.id);
      if (at >= 0) return editors.splice(at, 1)[0].element;
      const key = JSON.stringify([this.part, one, this.part === "evidence" && [this.usage.days, this.usage.byId.get(one.id)]]);
      const row = earlier.get(key) ?? ("question" in one ? this.verdict(one) : this.entry(kind, one));
      this.rows.set(key, row);
      const box = /** @type {HTMLInputElement | null} */ (row.querySelector(".select"));
      if (box && !("question" in one)) box.checked = this.selection.has(one);
      return row;
    });
    return [...editors.map(({ element }) => element), ...rows];
  }

  /** @param {Entry[]} notes */
  keepNotes(notes) {
    this.write("keep", { entries: notes.map(seen) }).catch(showError);
  }

  /** @param {Kind} kind @param {Entry} entry */
  entry(kind, entry) {
    const Edit = () => this.edit({ kind, base: entry, words: allWordsOf(kind, entry) });
    const review = { Keep: () => this.keepNotes([entry]), "Make a rule": () => this.edit({ kind: "rule", note: entry, words: allWordsOf("rule", entry) }) };
    return entryRow(entry, {
      kind,
      actions: this.part === "review" ? review : entry.versions ? {} : { Edit },
      remove: () => this.write("remove", { kind, ...seen(entry) }).catch(showError),
      select: (selected) => this.selection.set([entry], selected),
      extra: this.part === "evidence" && this.usage.describe(entry),
    });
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
