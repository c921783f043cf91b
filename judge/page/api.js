// Calls to the server.
/** @import {State} from "./types.js" */

import { thisTab } from "./memory.js";

const token = new URLSearchParams(location.search).get("token") ?? "";

/** Names this tab across reloads, so that the server keeps its draft verdict. */
export const tab = thisTab.get("tab", crypto.randomUUID());
thisTab.set("tab", tab);

export const stopped = "The judge has stopped. Start it again with: stet";

/** @param {string} path @param {RequestInit} [init] */
async function call(path, init) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const response = await fetch(`/api/${path}`, { ...init, headers }).catch(() => {
    throw new Error(stopped);
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

/** @param {string} route @param {Record<string, string>} [query] */
export function get(route, query) {
  return call(`${route}?${new URLSearchParams(query)}`);
}

/** @param {string} route @param {object} body */
export function post(route, body) {
  return call(route, { method: "POST", body: JSON.stringify(body) });
}

/** Follows the queue. @param {(state: State) => void} onState @param {() => void} onLost */
export function listen(onState, onLost) {
  const events = new EventSource(`/events?${new URLSearchParams({ token, tab })}`);
  events.onmessage = (event) => onState(JSON.parse(event.data));
  events.onerror = onLost;
  // A page kept for the Back button would otherwise still count as open.
  addEventListener("pagehide", () => events.close(), { once: true });
  addEventListener("pageshow", function resume(event) {
    if (!event.persisted) return;
    removeEventListener("pageshow", resume);
    listen(onState, onLost);
  });
}
