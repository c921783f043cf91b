// Live pages and HTML files, in sandboxed frames.
/** @import {Block} from "./types.js" */

import { get } from "./api.js";
import { button, fill, h, notice } from "./dom.js";
import { enter } from "./focus.js";

/** A view with one of these names is laid out at that width, then scaled to fit. */
const viewWidths = new Map([["desktop", 1280], ["tablet", 820], ["mobile", 390], ["phone", 390]]);

/** @type {Record<string, [string, string]>} */
const troubles = {
  dead: ["Nothing answers at this address", "Its server may have stopped. Start it, then try again."],
  unframeable: ["This page refuses to be framed", "You can open it alone, but the new tab shows its address."],
};

/** These leave the frame in place, since the browser may do better than the probe. @type {Record<string, string>} */
const doubts = { slow: "Slow to answer", untrusted: "Its certificate is not trusted" };

/**
 * @param {{body: HTMLElement, extra: HTMLElement}} pane
 * @param {Block} block @param {string} name @param {string} id of the item @param {() => void} onShow
 */
export function showFrame({ body, extra }, block, name, id, onShow) {
  const open = (style = "") => h("a", { class: style, href: block.address, target: "_blank", rel: "noopener noreferrer" }, "Open alone");
  const load = async () => {
    // A server's page keeps its own origin, which is never the judge's: the judge refuses to be framed.
    const sandbox = `allow-scripts allow-forms${block.live ? " allow-same-origin" : ""}`;
    // Out of the Tab order, since a page that holds Tab would never let go.
    const frame = h("iframe", { sandbox, referrerpolicy: "no-referrer", title: name, tabindex: -1, src: block.address });
    fill(body, frame);
    fill(extra, h("span", { class: "has-keys", role: "status" }), button("Interact", () => enter(frame), "link"), open());
    onShow();
    if (!block.live) return;
    /** @type {{state: string, status: number}} */
    const { state, status } = await get("probe", { id, place: block.place }).catch(() => ({ state: "ok", status: 0 }));
    const doubt = status >= 400 ? `Answers with HTTP ${status}` : doubts[state];
    if (doubt) extra.prepend(h("span", { class: "warn" }, doubt));
    if (!(state in troubles)) return;
    fill(body, notice(...troubles[state], state === "dead" ? button("Try again", load, "button") : open("button")));
    if (state !== "dead") fill(extra);
  };
  void load();
}

/** @param {HTMLElement} row @param {string} view */
export function fitFrames(row, view) {
  const width = viewWidths.get(view.toLowerCase());
  if (!width) return;
  for (const frame of row.querySelectorAll("iframe")) {
    const room = frame.parentElement?.clientWidth || width;
    const scale = Math.min(1, room / width);
    Object.assign(frame.style, { width: `${width}px`, height: `${100 / scale}%`, left: `${(room - width * scale) / 2}px`, scale });
  }
}
