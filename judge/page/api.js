// Calls to the server.
/** @import {State} from "./types.js" */

import { thisTab } from "./memory.js";

let token = new URLSearchParams(location.search).get("token") ?? "";

export function currentToken() {
  return token;
}

/** Switches to a restarted judge. @param {string} fresh its token */
export function adoptToken(fresh) {
  token = fresh;
  history.replaceState(null, "", `?${new URLSearchParams({ token })}`);
}

/** Names this tab across reloads, so that the server keeps its draft verdict. */
export const tab = thisTab.get("tab", crypto.randomUUID());
thisTab.set("tab", tab);

export const stopped = "The judge has stopped. Start it again with: stet";
const restarted = "The judge has been restarted, or this address lacks its token. Open it again with: stet";

/** A call failed because the judge has stopped, or no longer accepts this token. */
export class Unreachable extends Error {}

/** @param {string} path @param {RequestInit} [init] */
async function call(path, init) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const response = await fetch(`/api/${path}`, { ...init, headers }).catch(() => {
    throw new Unreachable(stopped);
  });
  if (response.status === 401) throw new Unreachable(restarted);
  const reply = await response.json();
  if (!response.ok) throw Object.assign(new Error(reply.error), { status: response.status });
  return reply;
}

/** @param {string} route @param {Record<string, string>} [query] @param {AbortSignal} [signal] */
export function get(route, query, signal) {
  return call(`${route}?${new URLSearchParams(query)}`, { signal });
}

/** @param {string} route @param {object} body */
export function post(route, body) {
  return call(route, { method: "POST", body: JSON.stringify(body) });
}

/**
 * Follows the queue. A browser gives one server six connections, so a hidden tab
 * closes its stream, unless it holds a draft or is the one tab elected to keep it.
 * @param {(state: State) => void} onState @param {() => void} onLost
 * @returns {() => void} a way to start the stream afresh
 */
export function listen(onState, onLost) {
  /** @type {EventSource | undefined} */
  let events;
  let elected = false;
  let drafting = false;
  let gone = false;
  const adjust = () => {
    if (gone || (document.hidden && !elected && !drafting)) {
      events?.close();
      events = undefined;
    } else if (!events) {
      events = new EventSource(`/events?${new URLSearchParams({ token, tab })}`);
      events.onerror = onLost;
      events.onmessage = ({ data }) => {
        const state = JSON.parse(data);
        drafting = Boolean(state.draft);
        onState(state);
        adjust();
      };
    }
  };
  const elect = () => {
    elected = true;
    adjust();
    return new Promise(() => {}); // until the tab closes
  };
  navigator.locks.request(`stet:stream:${token}`, elect).catch(elect);
  document.addEventListener("visibilitychange", adjust);
  // A page kept for the Back button would otherwise still count as open.
  for (const name of ["pagehide", "pageshow"]) {
    addEventListener(name, () => {
      gone = name === "pagehide";
      adjust();
    });
  }
  adjust();
  return () => {
    events?.close();
    events = undefined;
    adjust();
  };
}
