// Who has the keyboard. A framed page may take it unasked, as a sign-in form does, and would swallow the verdict.

/** @type {HTMLElement | undefined} */
let own; // of this page's elements, the last to have the focus
/** @type {Element | undefined} */
let invited;

/** Gives the keyboard to a frame. @param {HTMLIFrameElement} frame */
export function enter(frame) {
  invited = frame;
  frame.focus();
  check();
}

function check() {
  const active = document.activeElement;
  if (active instanceof HTMLIFrameElement && active !== invited) {
    if (active.matches(":hover")) invited = active; // a click in a frame is not reported
    else (own?.isConnected ? own : document.querySelector("button"))?.focus({ preventScroll: true });
  }
  for (const hint of document.querySelectorAll(".has-keys")) {
    const text = hint.closest(".pane")?.querySelector("iframe") === document.activeElement ? "Has the keys; click outside" : "";
    if (hint.textContent !== text) hint.textContent = text;
  }
}

export function keepTheKeyboard() {
  addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLElement && !(target instanceof HTMLIFrameElement)) [own, invited] = [target, undefined];
  });
  addEventListener("blur", () => setTimeout(check));
  setInterval(check, 250); // no event tells of one frame taking it from another
}
