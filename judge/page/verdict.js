// The verdict bar: a choice and a reason.
/** @import {Item} from "./types.js" */
/** @typedef {{label?: string, verdict?: string, because: string}} Verdict */

import { button, fill, h, hint, sentence, setPressed } from "./dom.js";
import { thisBrowser } from "./memory.js";

/** What an agent is told when its one variant is turned down. */
export const rejected = "rejected";

/** Keeps a verdict as if half typed, or forgets it. @param {string} id @param {Verdict | null} verdict */
export function remember(id, verdict) {
  thisBrowser.set(`verdict:${id}`, verdict);
}

export class VerdictBar {
  /** @param {Item} item @param {(label: string) => void} onPick @param {(verdict: Verdict) => Promise<void>} onDecide */
  constructor(item, onPick, onDecide) {
    this.item = item;
    this.onPick = onPick;
    this.onDecide = onDecide;
    const { labels } = item;
    /** @type {{name: string, key: string, label?: string, verdict?: string}[]} */
    const fixed = labels.length === 1
      ? [{ name: "Accept", key: "y", label: labels[0] }, { name: "Reject", key: "n", verdict: rejected }]
      : labels.map((label) => ({ name: label, key: label.toLowerCase(), label }));
    this.choices = [...fixed, { name: labels.length === 2 ? "Neither" : "Other", key: "" }];
    this.buttons = this.choices.map(({ name, key }, i) => {
      const shortcut = key === name.toLowerCase() ? undefined : key.toUpperCase() || String(i + 1);
      return button(name, () => this.pick(i), "choice", shortcut);
    });

    const input = () => this.save();
    this.own = h("input", { class: "own", "aria-label": "Your verdict", placeholder: "Your verdict", maxlength: 1000, autocomplete: "off", input });
    this.reason = h("input", { class: "reason", "aria-label": "Reason", maxlength: 5000, autocomplete: "off", input });
    this.error = h("p", { class: "bad", role: "alert" });
    this.element = h(
      "form",
      { class: "verdict", "aria-label": "Verdict" },
      h("div", { role: "group", "aria-label": "Your pick" }, ...this.buttons),
      h("div", { class: "words" }, this.own, this.reason, h("button", { class: "primary" }, "Decide", hint("↵"))),
      this.error,
    );
    this.element.onsubmit = (event) => {
      event.preventDefault();
      this.submit();
    };

    const saved = thisBrowser.get(`verdict:${item.id}`, /** @type {Verdict} */ ({ because: "" }));
    this.chosen = fixed.findIndex(({ label, verdict }) => label === saved.label && verdict === saved.verdict);
    if (this.chosen < 0 && saved.verdict !== undefined) {
      this.chosen = fixed.length;
      this.own.value = saved.verdict;
    }
    this.reason.value = saved.because;
    this.show();
  }

  get inOwnWords() {
    return this.chosen === this.choices.length - 1;
  }

  /** @returns {Verdict} */
  get verdict() {
    const { label, verdict } = this.choices[this.chosen] ?? {};
    return { label, verdict: this.inOwnWords ? this.own.value : verdict, because: this.reason.value };
  }

  /** Picks by label or digit. @param {string} key @returns {boolean} whether it names a choice */
  pickByKey(key) {
    let i = this.choices.findIndex((choice) => choice.key === key || choice.label?.toLowerCase() === key);
    if (i < 0 && /^[1-9]$/.test(key) && Number(key) <= this.choices.length) i = Number(key) - 1;
    if (i >= 0) this.pick(i);
    return i >= 0;
  }

  /** @param {number} i */
  pick(i) {
    const again = this.chosen === i;
    this.choose(i);
    // What is typed next is the reason, unless the verdict still lacks words or is picked again to change them.
    (this.inOwnWords && (again || !this.own.value) ? this.own : this.reason).focus();
  }

  /** @param {number} i -1 for none */
  choose(i) {
    this.chosen = i;
    if (this.inOwnWords && !this.own.value && this.item.labels.length === 2) this.own.value = "neither";
    this.save();
    this.show();
  }

  show() {
    this.buttons.forEach((control, i) => setPressed(control, i === this.chosen));
    this.own.hidden = !this.inOwnWords;
    this.reason.placeholder = this.chosen < 0 ? "Pick one, then say why" : "Because… (this becomes the rule)";
    this.onPick(this.verdict.label ?? "");
  }

  save() {
    fill(this.error);
    remember(this.item.id, this.verdict);
  }

  submit() {
    if (this.chosen < 0) {
      fill(this.error, `Pick first: ${this.choices.map((choice) => choice.name).join(", ")}.`);
      this.buttons[0].focus();
    } else if (this.inOwnWords && !this.own.value.trim()) {
      fill(this.error, "Say what your verdict is.");
      this.own.focus();
    } else if (!this.reason.value.trim()) {
      fill(this.error, document.activeElement !== this.own && "A verdict needs a reason.");
      this.reason.focus();
    } else {
      this.onDecide(this.verdict).catch((error) => fill(this.error, sentence(error)));
    }
  }
}
