// The keyboard. No command is a letter from A to H, which are the variants'; a proposal has none.
/** @import {App} from "./app.js" */

import { byId, dialog, typing } from "./dom.js";

/** @param {App} app @param {KeyboardEvent} event */
export function onKey(app, event) {
  // AltGr, which some layouts need for brackets, is reported as Ctrl with Alt.
  if (event.metaKey || (event.ctrlKey && !event.altKey) || event.isComposing || document.querySelector("dialog[open]")) return;
  if (event.key === "Escape") {
    escape(app);
  } else if (event.repeat && /^(Enter|u)$/i.test(event.key)) {
    event.preventDefault(); // a held key must not decide, or undo, twice
  } else if (event.altKey && !event.ctrlKey && event.code === "KeyU") {
    event.preventDefault(); // the reveal opens with the keyboard in a field
    if (!event.repeat) void (app.importing ?? app).undo();
  } else if (!typing() && (onPageKey(app, event.key.toLowerCase()) || onQuestionKey(app, event))) {
    event.preventDefault();
  }
}

/** @param {App} app */
function escape(app) {
  const stage = app.question?.stage;
  if (typing()) (stage ?? app.proposal ?? app.canon ?? app.importing)?.element.focus({ preventScroll: true });
  else if (stage) stage.change({ mode: "side" });
  else if (app.browsing) app.toggleCanon();
  app.reconcile();
}

/** @param {App} app @param {string} key */
function onPageKey(app, key) {
  const { question, proposal, canon } = app;
  /** @type {Record<string, () => unknown>} */
  const commands = {
    "[": () => app.step(-1),
    "]": () => app.step(1),
    "?": () => byId("show-help").click(),
    "/": () => (question?.reveal?.wording ?? question?.bar.reason ?? proposal?.wording ?? canon?.search)?.focus(),
    q: () => byId("show-queue").click(),
    r: () => app.toggleCanon(),
    t: () => byId("switch-theme").click(),
    u: () => (app.importing ?? app).undo(),
  };
  commands[key]?.();
  return key in commands;
}

/** @param {App} app @param {KeyboardEvent} event */
function onQuestionKey({ question, proposal, wanted }, event) {
  if (proposal && !wanted) return proposal.onKey(event);
  if (!question || wanted) return false;
  const { stage, bar, reveal } = question;
  const key = event.key.toLowerCase();
  const page = stage.element.clientHeight * 0.8;
  const onControl = document.activeElement?.matches("button, a, audio");
  /** @type {Record<string, () => unknown>} */
  const commands = {
    s: () => stage.flip(),
    x: () => stage.compare(),
    i: () => dialog("details").showModal(),
    "+": () => stage.zoom(1.5),
    "=": () => stage.zoom(1.5),
    "-": () => stage.zoom(1 / 1.5),
    0: () => stage.zoom(0),
  };
  if (!onControl) commands.enter = () => (reveal ? reveal.wording.element.requestSubmit() : bar.submit());
  if (document.activeElement === stage.element) {
    for (const [name, by] of Object.entries({ arrowdown: 60, arrowup: -60, pagedown: page, pageup: -page })) commands[name] = () => stage.scroll(by);
  }
  commands[key]?.();
  return key in commands || (key === " " && !onControl && stage.play()) || (!reveal && bar.pickByKey(key));
}
