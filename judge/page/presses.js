// One press is one action. The second half of a double click, a double tap or a
// doubled Enter never reaches whatever has taken the place of the first one's target.

/** How long a second press counts as part of the first, in milliseconds. */
const doublePressTime = 400;
/** How far apart the two taps of a double tap may be, in pixels. */
const doubleTapDistance = 30;

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Returns the control that an event is aimed at, and what it reads. @param {Event} event */
function aimOf({ target }) {
  const control = target instanceof Element ? target.closest("button, a, label, summary") : null;
  return { element: control ?? target, text: control?.textContent };
}

/** @param {ReturnType<typeof aimOf>} first @param {Event} event */
function sameAim(first, event) {
  const { element, text } = aimOf(event);
  return element === first.element && text === first.text;
}

function guardPointer() {
  /** @type {{aim: ReturnType<typeof aimOf>, at: number, x: number, y: number} | undefined} */
  let first;
  let touch = false;
  let stray = false;
  addEventListener("pointerdown", (event) => (touch = event.pointerType === "touch"), true);
  addEventListener("mousedown", (event) => {
    const { detail, timeStamp: at, clientX: x, clientY: y } = event;
    // Not every browser counts taps.
    const tappedAgain = touch && first && at - first.at < doublePressTime && Math.hypot(x - first.x, y - first.y) < doubleTapDistance;
    stray = Boolean(first && (detail > 1 || tappedAgain) && !sameAim(first.aim, event));
    if (stray) swallow(event);
    else first = { aim: aimOf(event), at, x, y };
  }, true);
  for (const name of /** @type {const} */ (["click", "dblclick"])) {
    // A click that a key or a script made has no count.
    addEventListener(name, (event) => stray && event.detail > 0 && swallow(event), true);
  }
}

function guardKeys() {
  /** @type {{aim: ReturnType<typeof aimOf>, key: string, at: number} | undefined} */
  let first;
  addEventListener("keydown", (event) => {
    const { key, target, repeat, timeStamp: at } = event;
    const presses = key === "Enter" || (key === " " && target instanceof HTMLButtonElement);
    if (!presses) {
      first = undefined;
    } else if (first?.key === key && (repeat || at - first.at < doublePressTime) && !sameAim(first.aim, event)) {
      first.at = at;
      swallow(event);
    } else if (repeat && !(target instanceof HTMLTextAreaElement)) {
      swallow(event);
    } else {
      first = { aim: aimOf(event), key, at };
    }
  }, true);
  // A control that has only just got the focus, after a slow reply, has not been read either. So the time starts again.
  addEventListener("focusin", ({ timeStamp }) => {
    if (first) first.at = timeStamp;
  }, true);
  for (const name of ["input", "pointerdown"]) addEventListener(name, () => (first = undefined), true);
}

/** Guards every control of the page. Call it before anything else listens. */
export function guardPresses() {
  guardPointer();
  guardKeys();
}
