// Live pages and HTML files, in sandboxed frames.
/** @import {Block} from "./types.js" */

import { get } from "./api.js";
import { button, fill, h, notice } from "./dom.js";
import { enter, shield } from "./focus.js";

const watchEvery = 2000;

/** A view with one of these names is laid out at that width, then scaled to fit. */
const viewWidths = new Map([["desktop", 1280], ["tablet", 820], ["mobile", 390], ["phone", 390]]);

/** The notice that replaces a frame, by the probe's state. @type {Record<string, [string, string]>} */
const failures = {
  dead: ["Nothing answers at this address", "Its server may have stopped. Start it, and the page will show."],
  unframeable: ["This page refuses to be framed", "You can open it alone, but the new tab shows its address."],
};

/** These states leave the frame in place, since the browser may do better than the probe. @type {Record<string, string>} */
const warnings = { slow: "Slow to answer", untrusted: "Its certificate is not trusted" };

/**
 * @param {{body: HTMLElement, extra: HTMLElement}} pane
 * @param {Block} block @param {string} name @param {string} id of the item @param {() => void} onShow
 */
export function showFrame({ body, extra }, block, name, id, onShow) {
  const open = (style = "") => h("a", { class: style, href: block.address, target: "_blank", rel: "noopener noreferrer" }, "Open alone");
  const trouble = h("p", { class: "trouble", role: "status" });
  body.before(trouble);
  /** @param {Record<string, string>} [more] @returns {Promise<{state: string, status: number}>} */
  const probe = (more) => get("probe", { id, place: block.place, ...more }).catch(() => ({ state: "unknown", status: 0 }));
  let down = false;

  const load = async () => {
    // A server's page keeps its own origin, which is never the judge's: the judge refuses to be framed.
    const sandbox = `allow-scripts allow-forms${block.live ? " allow-same-origin" : ""}`;
    // Out of the Tab order, since a page that holds Tab would never let go.
    const frame = h("iframe", { sandbox, referrerpolicy: "no-referrer", title: name, tabindex: -1, src: block.address });
    shield(frame);
    fill(trouble);
    fill(body, frame);
    fill(extra, h("span", { class: "has-keys", role: "status" }), button("Interact", () => enter(frame), "link"), open());
    onShow();
    if (!block.live) return;
    const { state, status } = await probe();
    if (!body.contains(frame)) return;
    down = state === "dead";
    const warning = status >= 400 ? `Answers with HTTP ${status}` : warnings[state];
    if (warning) extra.prepend(h("span", { class: "warn" }, warning));
    if (!(state in failures)) return;
    fill(body, notice(...failures[state], down ? button("Try again", load, "button") : open("button")));
    fill(extra);
  };

  // A frame whose server stops is left as it is, since it may hold something typed.
  const watch = async () => {
    const { state } = document.hidden ? { state: "unknown" } : await probe({ again: "" });
    if (state !== "unknown" && down !== (state === "dead")) {
      down = !down;
      if (!body.querySelector("iframe")) await load();
      else if (down) fill(trouble, "Its server has stopped, so this is how it last looked. Start the server again.");
      else fill(trouble, "Its server is back. ", button("Reload", load, "link"));
    }
    watchLater();
  };
  const watchLater = () => setTimeout(() => body.isConnected && watch(), watchEvery);
  void load().then(() => block.live && watchLater());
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
