// The keyboard. No letter writes anything: it picks, changes the view, or is typed into the screen's field.
// No command is a letter from A to H, which are the variants'; a proposal has none.
/** @import {App} from "./app.js" */
/** @typedef {Record<string, () => unknown>} Commands by key */

import { byId, dialog, typing } from "./dom.js";
import { offeredUndo } from "./toast.js";

/** Letters closer together than this many milliseconds may be one word. */
const wordGap = 600;
/** The gap is shorter after a letter that leads to a field, since a reason may follow a pick on purpose. */
const fieldGap = 300;

/**
 * The letters just taken as commands, in case they turn out to begin a word.
 * @type {{letters: string, at: number, takeBack?: () => void}}
 */
let recent = { letters: "", at: 0 };

/** The timer that R starts. A change of screen cannot be undone before the next letter, so R waits to see if it began a word. */
let leaving = 0;

/** Letters on each side of a click or a change of screen are not one word. */
export function endWord() {
  recent = { letters: "", at: 0 };
}

/** @param {App} app @param {KeyboardEvent} event */
export function onKey(app, event) {
  if (event.isComposing || event.defaultPrevented || event.key === "Shift") return;
  const key = event.key.toLowerCase();
  const before = event.timeStamp - recent.at < (typing() ? fieldGap : wordGap) ? recent.letters : "";
  const box = document.querySelector("dialog[open]");
  const wasLeaving = leaving !== 0;
  clearTimeout(leaving);
  leaving = 0;
  recent = { letters: "", at: event.timeStamp, takeBack: before ? recent.takeBack : undefined };
  // AltGr, which some layouts need for brackets, is reported as Ctrl with Alt.
  if (event.metaKey || (event.ctrlKey && !event.altKey)) {
    if (key === "z" && !event.shiftKey && !event.repeat && !box && !typing()) undo(app, event);
  } else if (box || (wasLeaving && key !== "/")) {
    if (before && /^[\p{L} ']$/u.test(key)) type(app, before);
  } else if (key === "escape") {
    escape(app);
  } else if (typing()) {
    if (before && continuesWord(before, event.key)) type(app, before);
  } else {
    if (wasLeaving) app.toggleCanon();
    outsideField(app, event, before);
  }
}

/** A capital begins a reason, as does a space after a lone letter other than the word "a". @param {string} letters @param {string} key */
function continuesWord(letters, key) {
  return /^[\p{Ll}']$/u.test(key) || (key === " " && /^(a|..+)$/i.test(letters));
}

/** @param {App} app @param {KeyboardEvent} event @param {string} before the letters that this key may follow in a word */
function outsideField(app, event, before) {
  const key = event.key.toLowerCase();
  const letter = /^\p{L}$/u.test(key);
  const command = { ...pageCommands(app), ...itemCommands(app) }[key];
  recent.takeBack ??= checkpoint(app);
  if (command && !(event.altKey && letter)) {
    command();
  } else if (event.altKey || app.loadingId || !pickOrPlay(app, key)) {
    if (/^(\S|dead)$/u.test(key) || (key === " " && before)) type(app, before);
    return;
  }
  event.preventDefault();
  if (letter) recent.letters = before + event.key;
}

/** Returns a way back to the theme, the view and the pick as they now are. @param {App} app */
function checkpoint({ question }) {
  const { dataset } = document.documentElement;
  const [theme, look, chosen] = [dataset.theme, question?.stage.look, question?.bar.chosen];
  return () => {
    if (dataset.theme !== theme) byId("switch-theme").click();
    if (!question) return;
    if (chosen !== undefined && chosen !== question.bar.chosen) question.bar.choose(chosen);
    if (look && look !== question.stage.look) question.stage.change(look);
  };
}

/** @param {App} app @param {KeyboardEvent} event */
function undo(app, event) {
  event.preventDefault();
  if (app.importing) void app.importing.undo();
  else void (offeredUndo() ?? (() => app.undo()))();
}

/** Returns where typing goes on this screen. @param {App} app */
function fieldOf({ question, proposal, canon }) {
  return question?.reveal?.wording.text ?? question?.bar.reason ?? proposal?.reason ?? canon?.search;
}

/**
 * Moves the keyboard to the screen's field, which then gets the key being pressed.
 * @param {App} app @param {string} letters typed just before it, and mistaken for commands
 */
function type(app, letters) {
  for (const box of document.querySelectorAll("dialog")) box.close();
  recent.takeBack?.();
  const field = fieldOf(app);
  if (!field) return;
  field.focus();
  field.setRangeText(letters, field.value.length, field.value.length, "end");
}

/** @param {App} app */
function escape(app) {
  const stage = app.question?.stage;
  if (typing()) (stage ?? app.proposal ?? app.canon ?? app.importing)?.element.focus({ preventScroll: true });
  else if (stage) stage.change({ mode: "side" });
  else if (app.browsing) app.toggleCanon();
  app.reconcile();
}

/** @param {App} app @returns {Commands} */
function pageCommands(app) {
  return {
    "[": () => app.step(-1),
    "]": () => app.step(1),
    "?": () => byId("show-help").click(),
    "/": () => (app.question?.reveal?.wording ?? app.proposal?.wording ?? fieldOf(app))?.focus(),
    q: () => byId("show-queue").click(),
    r() {
      leaving = setTimeout(() => {
        leaving = 0;
        endWord();
        app.toggleCanon();
      }, fieldGap);
    },
    t: () => byId("switch-theme").click(),
  };
}

function onControl() {
  return document.activeElement?.matches("button, a, audio, summary");
}

/** @param {App} app @returns {Commands} */
function itemCommands({ question, proposal, loadingId }) {
  if (proposal && !loadingId) return proposal.commands;
  if (!question || loadingId) return {};
  const { stage, bar, reveal } = question;
  const page = stage.element.clientHeight * 0.8;
  /** @type {Commands} */
  const commands = {
    s: () => stage.flip(),
    x: () => stage.compare(),
    i: () => dialog("details").showModal(),
    "+": () => stage.zoom(1.5),
    "=": () => stage.zoom(1.5),
    "-": () => stage.zoom(1 / 1.5),
    0: () => stage.zoom(0),
  };
  if (!onControl()) commands.enter = () => (reveal ? reveal.wording.element.requestSubmit() : bar.submit());
  if (document.activeElement === stage.element) {
    for (const [name, by] of Object.entries({ arrowdown: 60, arrowup: -60, pagedown: page, pageup: -page })) commands[name] = () => stage.scroll(by);
  }
  return commands;
}

/** @param {App} app @param {string} key @returns {boolean} whether the key did either */
function pickOrPlay({ question }, key) {
  if (!question) return false;
  return key === " " ? !onControl() && question.stage.play() : !question.reveal && question.bar.pickByKey(key);
}
