// Who has the keyboard. A framed page may take it unasked, as a sign-in form does, and would swallow the verdict.
//
// A click in a frame is not reported, but it does make this page "active", as any key or click here does for a few
// seconds. So while this page is active its frames are inert, and a click on one lands here. At any other time, a
// frame that takes the focus as the page turns active was clicked, and one that takes it otherwise was not.

/** @type {HTMLElement | undefined} */
let lastFocused; // of this page's elements, the last to have the focus
/** @type {HTMLIFrameElement | undefined} */
let invited; // the frame that the person gave the keyboard to
/** @type {HTMLIFrameElement | undefined} */
let scrolled; // the wheel is turning over it, so it must not be inert

/** Gives the keyboard to a frame. @param {HTMLIFrameElement} frame */
export function enter(frame) {
  invited = frame;
  frame.inert = false;
  frame.focus();
  checkFocus();
}

/** Makes a frame inert, if a click in it could not be told from one here. @param {HTMLIFrameElement} frame */
export function shield(frame) {
  frame.inert = navigator.userActivation.isActive && frame !== invited && frame !== scrolled;
}

/** Takes the focus back from a frame that the person did not choose. */
function checkFocus() {
  const active = document.activeElement;
  if (active instanceof HTMLIFrameElement && active !== invited) {
    if (navigator.userActivation.isActive && !active.inert) invited = active;
    else [invited, lastFocused, document.querySelector("button")].find((element) => element?.isConnected)?.focus({ preventScroll: true });
  }
  document.querySelectorAll("iframe").forEach(shield);
  for (const hint of document.querySelectorAll(".has-keys")) {
    const text = hint.closest(".pane")?.querySelector("iframe") === document.activeElement ? "Has the keys; click outside" : "";
    if (hint.textContent !== text) hint.textContent = text;
  }
}

/** The frame whose place an event landed on. @param {Event} event */
function frameUnder({ target }) {
  return (target instanceof Element && target.matches(".body.url") && target.querySelector("iframe")) || undefined;
}

export function keepTheKeyboard() {
  addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLElement && !(target instanceof HTMLIFrameElement) && !target.matches(".body.url")) {
      lastFocused = target;
      invited = undefined;
    }
  });
  for (const name of ["keydown", "pointerdown", "pointerup", "wheel"]) {
    addEventListener(name, (event) => {
      scrolled = name === "wheel" ? frameUnder(event) : undefined;
      document.querySelectorAll("iframe").forEach(shield);
    }, { capture: true, passive: true });
  }
  addEventListener("click", (event) => {
    const frame = frameUnder(event);
    if (frame) enter(frame);
  });
  addEventListener("blur", () => setTimeout(checkFocus));
  setInterval(checkFocus, 250); // no event reports that one frame took the focus from another
}
