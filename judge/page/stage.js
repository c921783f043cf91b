// The stage is the area that shows a question's variants: side by side, flipped, or as a difference.
/** @import {Item, Ruling} from "./types.js" */
/** @import {Look} from "./row.js" */

import { togglePlay } from "./audio.js";
import { button, fill, h, notice, setPressed } from "./dom.js";
import { StageRow } from "./row.js";

const maxZoom = 16;

export class Stage {
  /** @param {Item} item @param {(variant: number) => void} pick */
  constructor(item, pick) {
    this.item = item;
    /** @type {Look} */
    this.look = { mode: "side", shown: 0, base: 0, zoom: 1 };
    this.element = h("div", { class: "stage", tabindex: -1, role: "region", "aria-label": "Variants", "aria-describedby": "heading" });
    this.resizes = new ResizeObserver(() => this.layout());
    /** @type {StageRow[]} */
    this.rows = [];
    for (const row of item.rows) {
      this.rows.push(new StageRow(item, row, { pick, look: (change) => this.change(change), layout: () => this.layout() }));
    }
    const cookieless = "These pages are not all on one host that the judge can share, so some get no cookies here. To see one signed in, use Open alone.";
    fill(this.element, item.cookieless && h("p", { class: "warn caveat" }, cookieless), ...this.rows.map((row) => row.element), this.rows.length === 0 && notice("Nothing to show", "These variants have no blocks."));
    this.resizes.observe(this.element);

    this.modes = {
      side: button("Side by side", () => this.change({ mode: "side" }), "quiet"),
      flip: button("Flip", () => this.flip(), "quiet", "S"),
      difference: button("Difference", () => this.compare(), "quiet", "X"),
    };
    this.modes.difference.hidden = !this.rows.some((row) => row.comparable);
    const step = (/** @type {string} */ sign, /** @type {string} */ name, /** @type {number} */ by) =>
      h("button", { class: "quiet step", "aria-label": name, click: () => this.zoom(by) }, sign);
    this.tools = [
      item.labels.length > 1 && h("div", { role: "group", "aria-label": "Compare" }, ...Object.values(this.modes)),
      this.element.querySelector("img") !== null &&
        h("div", { role: "group", "aria-label": "Zoom" }, step("−", "Zoom out", 1 / 1.5), button("Fit", () => this.zoom(0), "quiet"), step("+", "Zoom in", 1.5)),
    ];
    this.element.addEventListener("wheel", (event) => this.pinch(event), { passive: false });
    this.element.addEventListener("play", (event) => this.listenTo(event.target), true);
    this.change({});
  }

  /** @param {Partial<Look>} change */
  change(change) {
    const before = this.look;
    this.look = { ...before, ...change };
    for (const [mode, control] of Object.entries(this.modes)) setPressed(control, mode === this.look.mode);
    const focused = this.element.contains(document.activeElement);
    for (const row of this.rows) row.show(this.look, before);
    if (focused && document.activeElement?.closest(".behind")) this.element.focus({ preventScroll: true });
    this.layout();
  }

  layout() {
    const { clientWidth, clientHeight } = this.element;
    if (clientWidth === 0) return;
    const peek = this.rows.length > 1 ? 52 : 0; // so that the next row is seen to be there
    const padding = 2 * parseFloat(getComputedStyle(this.element).paddingTop);
    const caveat = this.element.querySelector(".caveat");
    const above = caveat ? caveat.clientHeight + padding / 2 : 0;
    for (const row of this.rows) row.layout(clientWidth - padding, clientHeight - padding - above - peek, this.look.zoom);
  }

  /** Stacks the variants in one frame or, if they are, shows the next. */
  flip() {
    const { mode, shown } = this.look;
    const n = this.item.labels.length;
    if (n > 1) this.change({ mode: "flip", shown: mode === "flip" ? (shown + 1) % n : shown });
  }

  compare() {
    const { mode, shown, base } = this.look;
    if (this.modes.difference.hidden) return;
    if (mode === "difference") this.change({ mode: "side" });
    else this.change({ mode: "difference", shown: shown === base ? (base + 1) % this.item.labels.length : shown });
  }

  /** @param {number} factor 0 to fit */
  zoom(factor) {
    this.change({ zoom: factor === 0 ? 1 : Math.min(maxZoom, Math.max(0.25, this.look.zoom * factor)) });
  }

  /** A pinch on a trackpad arrives as the wheel with Ctrl. @param {WheelEvent} event */
  pinch(event) {
    if (!event.ctrlKey || !(event.target instanceof Element) || !event.target.closest(".body.image")) return;
    event.preventDefault();
    this.zoom(Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 100));
  }

  /** Makes the variant being heard the one that a flip starts from. @param {EventTarget | null} audio */
  listenTo(audio) {
    const heard = this.rows.map((row) => row.panes.findIndex((pane) => pane.body.querySelector("audio") === audio)).find((i) => i >= 0);
    if (heard !== undefined && this.look.mode === "side") this.look.shown = heard;
  }

  /** @returns {boolean} whether there is audio */
  play() {
    const audio = this.rows.map((row) => row.panes[this.look.shown].body.querySelector("audio")).find(Boolean);
    if (audio) togglePlay(audio);
    return Boolean(audio);
  }

  /** Scrolls the stage or, if all of it is in sight, the panes. @param {number} by pixels */
  scroll(by) {
    const { element } = this;
    const target = element.scrollHeight > element.clientHeight ? element : element.querySelector(".pane:not(.behind) > .body");
    target?.scrollBy(0, by);
  }

  /** @param {string} label of the variant picked, if any */
  mark(label) {
    const picked = this.item.labels.indexOf(label);
    for (const row of this.rows) row.panes.forEach((pane, i) => pane.element.classList.toggle("picked", i === picked));
    if (picked >= 0 && this.look.mode === "flip") this.change({ shown: picked });
  }

  /** @param {Ruling} ruling */
  reveal(ruling) {
    this.mark(ruling.verdict);
    for (const row of this.rows) {
      // A text's identity is often the text itself.
      row.panes.forEach((pane, i) => fill(pane.identity, ruling.revealed[i].is !== row.row.blocks[i]?.text && ruling.revealed[i].is));
    }
  }

  /** Scrolls to the picked variant if none of it is in good sight, as on a phone once the reveal has taken its room. */
  showPicked() {
    const { top, bottom } = this.element.getBoundingClientRect();
    const picked = [...this.element.querySelectorAll(".pane.picked")];
    const inSight = picked.map((pane) => pane.getBoundingClientRect()).some((box) => Math.min(bottom, box.bottom) - Math.max(top, box.top) > 100);
    if (!inSight) picked[0]?.scrollIntoView({ block: "nearest" });
  }

  close() {
    this.resizes.disconnect();
  }
}
