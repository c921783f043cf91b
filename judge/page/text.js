// Blocks of prose, code and diff.
/** @import {Line} from "./types.js" */

import { h, setVars } from "./dom.js";

/**
 * @param {HTMLElement} body
 * @param {string} text
 * @param {string[]} peers every text in its row, since all are set alike
 */
export function showText(body, text, peers) {
  body.append(h("p", { dir: "auto" }, ...marked(text)));
  const longest = Math.max(...peers.map((peer) => peer.length + 24 * (peer.split("\n").length - 1)));
  if (peers.length > 0 && longest <= 420) {
    body.classList.add("large");
    body.classList.toggle("centred", longest <= 160 && !peers.some((peer) => peer.includes("\n")));
    setVars(body, { size: `${Math.min(11, 54 / Math.sqrt(longest)).toFixed(1)}cqw` });
  }
}

/** @param {HTMLElement} body @param {Line[]} lines */
export function showLines(body, lines) {
  const chunkLines = 100;
  body.classList.add("listing");
  setVars(body, { digits: Math.max(2, String(lines.findLast((line) => line.n)?.n ?? 0).length) });
  if (lines.length <= chunkLines) {
    body.append(...lines.map(lineOf));
    return;
  }
  // The browser lays out only the chunks in sight.
  for (let at = 0; at < lines.length; at += chunkLines) {
    const chunk = lines.slice(at, at + chunkLines);
    body.append(h("div", { class: chunk.length === chunkLines && "chunk" }, ...chunk.map(lineOf)));
  }
}

/**
 * The largest type, from 13 to 16 pixels, in which all of a row's listings show whole.
 * @param {Line[][]} listings @param {number} width @param {number} height
 */
export function codeSize(listings, width, height) {
  const byHeight = (height - 30) / 1.6 / Math.max(1, ...listings.map((lines) => lines.length));
  if (byHeight < 14) return 13;
  const longest = Math.max(0, ...listings.flat().map(({ spans }) => columnsOf(spans.map((span) => span[1]).join(""))));
  return Math.max(13, Math.floor(Math.min(16, byHeight, (width - 50) / 0.61 / (longest + 2))));
}

/** @param {string} text */
function columnsOf(text) {
  return text.replaceAll("\t", "    ").length;
}

/**
 * Marks what would pass for something else: each tab, and spaces that end a line of code. Copying gives the text as it was.
 * @param {string} text @param {boolean} [endsLine]
 */
function marked(text, endsLine = false) {
  let end = text.length;
  while (endsLine && text[end - 1] === " ") end--;
  const parts = text.slice(0, end).split(/(\t)/).filter(Boolean).map((part) => (part === "\t" ? h("span", { class: "tab" }, part) : part));
  return end < text.length ? [...parts, h("span", { class: "trailing" }, text.slice(end))] : parts;
}

/** @param {Line} line */
function lineOf({ kind = "", n, spans }) {
  const element = h(
    "div",
    { class: `line ${kind}`, "data-n": n },
    kind === "add" && h("ins", {}, "+"),
    kind === "del" && h("del", {}, "−"),
    ...spans.flatMap(([style, text], i) => {
      const parts = marked(text, i === spans.length - 1);
      return style ? [h("span", { class: style }, ...parts)] : parts;
    }),
  );
  // What wraps hangs below the line's own indent, so that the code keeps its shape.
  const indent = columnsOf(spans[0]?.[1].match(/^\s*/)?.[0] ?? "");
  if (indent > 0) setVars(element, { hang: `${Math.min(16, 4 * Math.floor(indent / 4) + 4)}ch` });
  return element;
}
