// One row of the stage: a pane for each variant's block, and one for their difference.
/** @import {Block, Item, Row} from "./types.js" */
/** @typedef {{element: HTMLElement, body: HTMLElement, extra: HTMLElement, identity: HTMLElement}} Pane */
/** @typedef {{mode: "side" | "flip" | "difference", shown: number, base: number, zoom: number}} Look */
/** @typedef {{pick: (variant: number) => void, look: (change: Partial<Look>) => void, layout: () => void}} Owner */

import { get } from "./api.js";
import { handOver, showAudio } from "./audio.js";
import { fill, h, notice, sentence, setVars } from "./dom.js";
import { fitFrames, showFrame } from "./frames.js";
import { fitImages, mount, overlay, showImage } from "./images.js";
import { codeSize, showLines, showText } from "./text.js";

const headerHeight = 36;
const gap = 10;

export class StageRow {
  /** @param {Item} item @param {Row} row @param {Owner} owner */
  constructor(item, row, owner) {
    this.item = item;
    this.row = row;
    this.owner = owner;
    this.blocks = row.blocks.filter((block) => block !== null);
    // A row of text that accompanies other kinds of block is shown small.
    this.minor = this.all("text") && item.rows.some((other) => other.blocks.some((block) => block && block.kind !== "text"));
    this.comparable = this.blocks.length > 1 && (this.all("image") || this.blocks.every((block) => block.lines || block.text?.includes("\n")));
    this.element = h("section", { class: this.minor ? "row minor" : "row", "aria-label": row.view || undefined });
    /** Where follow() last scrolled each pane, so that the scroll event that this causes is ignored. @type {WeakMap<Element, string>} */
    this.followedTo = new WeakMap();
    this.panes = row.blocks.map((block, i) => this.variantPane(block, i));
    /** @type {Pane | undefined} */
    this.difference = undefined;
    this.element.append(...this.panes.map((pane) => pane.element));
  }

  /** @param {string} kind */
  all(kind) {
    return this.blocks.every((block) => block.kind === kind);
  }

  /** @param {string} name @param {string} kind @param {...(Node | string)} lead @returns {Pane} */
  pane(name, kind, ...lead) {
    const body = h("div", { class: `body ${kind}` });
    body.onscroll = () => this.follow(body);
    const [identity, extra] = [h("span", { class: "identity" }), h("span", { class: "extra" })];
    const header = h("header", {}, lead[0], identity, ...lead.slice(1), extra);
    return { element: h("div", { class: "pane", role: "group", "aria-label": name }, header, body), body, extra, identity };
  }

  /** @param {Block | null} block @param {number} i */
  variantPane(block, i) {
    const label = this.item.labels[i];
    const caption = [this.row.view, block?.title].filter(Boolean).join(" · ");
    const name = `Variant ${label}${caption && `, ${caption}`}`;
    const pick = () => this.owner.pick(i);
    const letter = h("button", { tabindex: -1, "aria-label": `Pick ${label}`, click: pick }, h("span", { class: "letter" }, label));
    const pane = this.pane(name, block?.kind ?? "", letter, h("span", { class: "soft" }, caption));
    const { body } = pane;
    if (!block) {
      body.append(notice("Nothing here", `${label} has no such part.`));
    } else if (block.problem) {
      body.append(notice("This part cannot be shown", block.problem));
    } else if (block.lines) {
      showLines(body, block.lines);
    } else if (block.kind === "image") {
      showImage(body, block.address ?? "", name, this.owner.layout);
    } else if (block.kind === "audio") {
      showAudio(body, block.address ?? "", name);
    } else if (block.kind === "url") {
      showFrame(pane, block, name, this.item.id, this.owner.layout);
    } else {
      showText(body, block.text ?? "", this.minor ? [] : this.blocks.map((peer) => peer.text ?? ""));
      body.onclick = () => getSelection()?.isCollapsed && pick();
    }
    return pane;
  }

  /** Scrolls the other panes with one. @param {HTMLElement} body */
  follow(body) {
    const position = (/** @type {Element} */ of) => `${of.scrollLeft},${of.scrollTop}`;
    if (this.followedTo.get(body) === position(body)) return; // a shorter pane must not pull the rest back
    this.followedTo.delete(body);
    for (const other of this.element.querySelectorAll(".body")) {
      if (other === body) continue;
      other.scrollTo(body.scrollLeft, body.scrollTop);
      this.followedTo.set(other, position(other));
    }
  }

  /** @param {Look} look @param {Look} before */
  show(look, before) {
    const comparing = look.mode === "difference" && this.comparable;
    const stacked = look.mode === "flip" || comparing;
    this.element.classList.toggle("stacked", stacked);
    this.panes.forEach((pane, i) => pane.element.classList.toggle("behind", comparing || (stacked && i !== look.shown)));

    const [from, to] = [before.shown, look.shown].map((i) => this.panes[i].body.querySelector("audio"));
    if (from && to && from !== to && look.mode === "flip") handOver(from, to);

    if (look.mode === before.mode && look.shown === before.shown && look.base === before.base) return;
    const focused = this.difference?.element.querySelector("select:focus")?.getAttribute("name");
    this.difference?.element.remove();
    this.difference = comparing ? this.differencePane(look) : undefined;
    if (this.difference) this.element.append(this.difference.element);
    [...this.element.querySelectorAll("select")].find((select) => select.name === focused)?.focus();
  }

  /** @param {Look} look */
  differencePane(look) {
    const { labels } = this.item;
    const end = (/** @type {"base" | "shown"} */ which, /** @type {string} */ name) => {
      if (labels.length === 2) return h("span", { class: "letter" }, labels[look[which]]);
      const select = h("select", { name: which, "aria-label": name }, ...labels.map((label, i) => h("option", { selected: i === look[which] }, label)));
      select.onchange = () => this.owner.look({ [which]: select.selectedIndex });
      return select;
    };
    const ends = h("span", {}, end("base", "Compare from"), " → ", end("shown", "Compare to"));
    const pane = this.pane(`Difference from ${labels[look.base]} to ${labels[look.shown]}`, "", ends, h("span", { class: "soft" }, this.row.view));
    pane.element.classList.add("difference");
    this.compare(pane, look).catch((error) => fill(pane.body, notice("These cannot be compared", sentence(error))));
    return pane;
  }

  /** @param {Pane} pane @param {Look} look */
  async compare({ body, extra }, { base, shown }) {
    const [from, to] = [this.row.blocks[base], this.row.blocks[shown]];
    if (!from || !to) throw new Error("one of them has no such part");
    if (from.kind === "image") {
      const [a, b] = [base, shown].map((i) => this.panes[i].body.querySelector("img"));
      if (!a || !b) throw new Error("one of the images is damaged");
      const { canvas, summary } = await overlay(a, b);
      mount(body, canvas);
      fill(extra, summary);
      body.scrollTo(this.panes[base].body.scrollLeft, this.panes[base].body.scrollTop);
      return;
    }
    const { lines } = await get("compare", { id: this.item.id, from: from.place, to: to.place });
    if (lines.length > 0) fill(extra, `− only with ${this.item.labels[base]}, + only with ${this.item.labels[shown]}`);
    if (lines.length === 0) fill(body, notice("No difference", "This part is the same in both."));
    else showLines(body, lines);
  }

  /** @param {number} width @param {number} height that the row may take @param {number} zoom */
  layout(width, height, zoom) {
    const n = this.element.classList.contains("stacked") ? 1 : this.panes.length;
    const listings = this.blocks.flatMap((block) => (block.lines ? [block.lines] : []));
    const wide = [...this.element.querySelectorAll("img")].some((image) => image.naturalWidth > Math.max(600, image.naturalHeight));
    const narrowest = listings.length > 0 ? 400 : this.all("image") && !wide ? 170 : 280;
    const most = Math.max(1, Math.min(4, Math.floor(width / narrowest)));
    const lines = Math.ceil(n / most);
    const columns = Math.ceil(n / lines);
    const least = columns === 1 ? 230 : 160;
    const room = Math.floor(Math.max(Math.min(least, height - headerHeight), (height - gap * (lines - 1)) / lines - headerHeight));
    setVars(this.element, { columns, room: `${room}px`, "code-size": `${codeSize(listings, width / columns - gap, room)}px` });
    fitFrames(this.element, this.row.view);
    const scale = fitImages(this.element, room, zoom);
    for (const { body, extra } of this.panes) {
      if (scale > 0 && body.querySelector("img")) fill(extra, `${Math.round(scale * 100)}%`);
      body.tabIndex = body.scrollHeight > body.clientHeight || body.scrollWidth > body.clientWidth ? 0 : -1;
    }
  }
}
