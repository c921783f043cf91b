// The connection to the judge: the banner shown when it is lost, and reconnecting.
/** @import {State} from "./types.js" */

import { adoptToken, currentToken, get, listen, stopped, tab, Unreachable } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { moveTo } from "./move.js";

const pollEvery = 3000;
const pollTimeout = 8000; // longer than a probe can keep a connection busy

const notAnswering = "The judge is not answering. If it is suspended in a terminal, resume it; otherwise end it and run: stet";

let shown = "";

function addressForm() {
  const field = h("input", { "aria-label": "The judge's new address", placeholder: "Or paste its new address", autocomplete: "off" });
  const form = h("form", {}, field, h("button", {}, "Reconnect"));
  field.oninput = () => field.setCustomValidity("");
  form.onsubmit = (event) => {
    event.preventDefault();
    const text = field.value.trim();
    if (/^http:\/\/(127\.0\.0\.1|localhost|\[::1\]):\d{1,5}\/\?token=\w+$/.test(text) && URL.canParse(text)) moveTo(new URL(text));
    else field.setCustomValidity("Paste the whole address that stet printed.");
    field.reportValidity();
  };
  return form;
}

/** @param {string} trouble empty if there is none */
function banner(trouble) {
  if (trouble === shown) return;
  shown = trouble;
  const element = byId("banner");
  fill(element, trouble && h("p", {}, trouble, h("br"), "What you typed stays in this tab."), trouble && (element.querySelector("form") ?? addressForm()));
  element.hidden = !trouble;
}

/** Reads the queue, and shows or hides the banner. @returns {Promise<State | undefined>} */
async function poll() {
  const signal = AbortSignal.timeout(pollTimeout);
  try {
    const state = await get("state", { tab }, signal);
    banner("");
    return state;
  } catch (error) {
    banner(signal.aborted ? notAnswering : error instanceof Unreachable ? error.message : `The judge cannot read the queue. ${error}`);
    return undefined;
  }
}

/** Reads the queue, trying until the judge answers. @returns {Promise<State>} */
export async function firstState() {
  for (;;) {
    const state = await poll();
    if (state) return state;
    await new Promise((done) => setTimeout(done, pollEvery));
  }
}

/**
 * Follows the queue. It also polls, since the stream does not report
 * a judge that hangs, or of a question's file that is changed in place.
 * @param {State} first @param {(state: State) => void} onState
 */
export function follow(first, onState) {
  let last = first;
  let polling = false;
  const deliver = (/** @type {State} */ state) => {
    last = state;
    onState(state);
  };
  const check = async () => {
    if (polling) return;
    polling = true;
    const state = await poll();
    polling = false;
    if (state && JSON.stringify({ ...state, read: 0 }) !== JSON.stringify({ ...last, read: 0 })) deliver(state);
  };
  setInterval(() => document.hidden || check(), pollEvery);
  const reconnect = listen(
    (state) => {
      if (shown === stopped) banner("");
      deliver(state);
    },
    () => void check(),
  );

  // A tab opened on a restarted judge gives its token to the project's older tabs. Only this origin receives it.
  const tabs = new BroadcastChannel(`stet:token:${first.projectId}`);
  tabs.postMessage(currentToken());
  tabs.onmessage = async ({ data }) => {
    if (data === currentToken()) return;
    adoptToken(data);
    reconnect();
    await poll();
    dispatchEvent(new Event("stet:restarted"));
  };
}
