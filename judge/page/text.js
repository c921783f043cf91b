// Blocks of prose, code and diff.
/** @import {Line} from "./types.js" */

import { h, setVars } from "./dom.js";

/**
 * @param {HTMLElement} body
 * @param {string} text
 * @param {string[]} peers every text in its row, since all are set alike
 */
export function showText(body, text, peers) {
  body.append(h("p", { dir: "auto" }, text));
  const longest = Math.max(...peers.map((peer) => peer.length + 24 * (peer.split("\n").length - 1)));
  if (peers.length > 0 && longest <= 420) {
    body.classList.add("large");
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

/** @param {Line} line */
function lineOf({ kind = "", n, spans }) {
  return h(
    "div",
    { class: `line ${kind}`, "data-n": n },
    kind === "add" && h("ins", {}, "+"),
    kind === "del" && h("del", {}, "−"),
    ...spans.map(([style, text]) => (style ? h("span", { class: style }, text) : text)),
  );
}
