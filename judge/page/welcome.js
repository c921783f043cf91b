// What a project with no rules shows: what stet keeps, and the next thing to do.
/** @import {Setup} from "./types.js" */
/** @import {Child} from "./dom.js" */

import { get } from "./api.js";
import { button, count, fill, h, sentence } from "./dom.js";

/** @param {Setup["clients"]} clients @returns {{done: boolean, title: string, lines: Child[]}} */
function wiring(clients) {
  const line = (/** @type {string} */ text, /** @type {string} */ command) => h("p", {}, `${text} `, h("code", {}, `stet ${command}`));
  const faulty = clients.filter(({ problems }) => problems.length > 0);
  const wired = clients.filter((client) => client.wired && !faulty.includes(client));
  const found = clients.filter((client) => client.found && !client.wired && !faulty.includes(client));
  const lines = [
    ...faulty.map(({ title, client, problems }) => line(`${title}: ${problems[0].message}. See`, `${client} status`)),
    ...found.map(({ title, client }) => line(`${title} was found. Wire it with`, client)),
  ];
  if (wired.length > 0) return { done: true, title: `${wired.map(({ title }) => title).join(" and ")} ${wired.length > 1 ? "are" : "is"} wired`, lines };
  const any = h("p", {}, "In a terminal, run the one for your agent: ", ...clients.flatMap(({ client }) => [h("code", {}, `stet ${client}`), " "]));
  return { done: false, title: faulty.length > 0 ? "The wiring needs mending" : "No client is wired yet", lines: lines.length > 0 ? lines : [any] };
}

export class Welcome {
  /** @param {{add: () => void, showImport: () => void}} actions */
  constructor(actions) {
    this.actions = actions;
    this.said = ""; // the reply that the steps show
    this.steps = h("ol");
    const term = (/** @type {string} */ name, /** @type {string} */ text, /** @type {string} */ example) =>
      h("div", {}, h("span", { class: "eyebrow" }, name), h("p", {}, text), h("q", {}, example));
    this.element = h(
      "section",
      { class: "welcome" },
      h("h2", {}, "No rules yet"),
      h(
        "div",
        { class: "terms" },
        term("A rule", "What you want, said once. Only you make one. It reaches an agent before it writes a file that the rule covers.", "Buttons name what they do."),
        term("A note", "What an agent learned that the code does not show. It reaches the next agent that opens those files.", "The form posts twice on a slow link."),
      ),
      this.steps,
    );
  }

  /** Returns the element, which fills itself in. */
  show() {
    if (!this.element.isConnected) void this.load();
    window.onfocus = () => this.element.isConnected && this.load(); // wiring is done in a terminal, and the person comes back
    return this.element;
  }

  async load() {
    /** @type {Setup | Error} */
    const setup = await get("setup").catch((error) => error);
    const said = setup instanceof Error ? setup.message : JSON.stringify(setup);
    if (said === this.said) return; // a click that brings the window forward must find its button still there
    this.said = said;
    if (setup instanceof Error) {
      fill(this.steps, h("li", { class: "bad" }, sentence(setup)));
      return;
    }
    const { done, title, lines } = wiring(setup.clients);
    const files = setup.instructions;
    const step = (/** @type {string} */ name, /** @type {Child[]} */ ...rest) => h("li", {}, h("h3", {}, name), ...rest);
    const first = step(title, ...lines);
    first.classList.toggle("done", done);
    const names = files.slice(0, 3).join(", ") + (files.length > 3 ? ` and ${count(files.length - 3, "more file")}` : "");
    fill(
      this.steps,
      first,
      files.length > 0 && step("Bring in what you have written", h("p", {}, `Found ${names}. Nothing is written until you have looked.`), button("Review an import", this.actions.showImport, done ? "primary" : "")),
      step("Make a rule", h("p", {}, "Write one now, or wait for an agent to ask you something here. Your reason becomes a rule."), button("Write a rule", this.actions.add, done && files.length === 0 ? "primary" : "")),
    );
  }
}
