// The queue: its place in the header, the full list, and damaged items.
/** @import {Broken, State} from "./types.js" */

import { post } from "./api.js";
import { button, byId, count, dialog, fill, h } from "./dom.js";
import { showError, toast } from "./toast.js";

/** @param {State} state @param {string} current the id shown, if any */
export function showPosition({ pending, broken, project, damaged: handles }, current) {
  byId("damage").hidden = !handles?.includes(current);
  const at = pending.findIndex(({ id }) => id === current);
  const position = at >= 0 ? `${at + 1} of ${pending.length}` : `${pending.length} waiting`;
  fill(byId("show-queue"), position, broken.length > 0 && h("span", { class: "warn" }, ` ${broken.length} damaged`));
  for (const id of ["previous", "next"]) byId(id).toggleAttribute("disabled", pending.length <= (at >= 0 ? 1 : 0));
  document.title = `${pending.length > 0 ? `(${pending.length}) ` : ""}stet · ${project}`;
}

/** @param {State} state @param {string} current @param {(id: string) => void} open */
export function listQueue({ pending, broken }, current, open) {
  const list = byId("queue-list");
  const focused = list.querySelector(":focus")?.getAttribute("data-id");
  const buttons = pending.map(({ id, question, variants, proposal }) => {
    const click = () => {
      dialog("queue").close();
      open(id);
    };
    return h("button", { "data-id": id, "aria-current": String(id === current), click }, question, h("span", { class: "soft" }, proposal ? "Proposal" : count(variants, "variant")));
  });
  fill(
    list,
    ...broken.map(damaged),
    h("ol", {}, ...buttons.map((control) => h("li", {}, control))),
    pending.length === 0 && h("p", { class: "soft" }, "Nothing is waiting."),
  );
  buttons.find((control) => control.dataset.id === focused)?.focus();
}

/** @param {Broken} item */
export function damaged({ id, error }) {
  const discard = () => post("discard", { id }).then(({ warnings }) => toast(`Moved ${id} to .stet/discarded.`, { warnings }), showError);
  return h(
    "div",
    { class: "damaged" },
    h("p", {}, h("span", { class: "warn" }, "Damaged: "), h("code", {}, id), h("br"), h("span", { class: "soft" }, error)),
    button("Discard", discard),
  );
}
