// Building elements. Strings only ever become text nodes.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Makes an element. An attribute that is a function listens for that event.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Record<string, string | number | boolean | undefined | (() => unknown)>} attributes
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, name === "click" ? oneAtATime(value) : () => value());
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/** Wraps an action so that calls are ignored while the promise that it last returned is pending. @param {() => unknown} action */
export function oneAtATime(action) {
  let running = false;
  return () => {
    if (running) return;
    const result = action();
    if (!(result instanceof Promise)) return;
    running = true;
    void result.finally(() => (running = false));
  };
}

/** Replaces an element's children, skipping false, null and undefined. @param {Element} element @param {...Child} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== false && child !== null && child !== undefined));
}

/** Returns an element of index.html. @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function dialog(id) {
  return /** @type {HTMLDialogElement} */ (byId(id));
}

/** @param {string} text @param {() => unknown} click @param {string} [style] @param {string} [key] */
export function button(text, click, style, key) {
  return h("button", { type: "button", class: style, "aria-keyshortcuts": key, click }, text, key && hint(key));
}

/** Shows a keyboard shortcut. @param {string} key */
export function hint(key) {
  return h("kbd", { "aria-hidden": "true" }, key);
}

/** @param {Element} element @param {boolean} pressed */
export function setPressed(element, pressed) {
  element.setAttribute("aria-pressed", String(pressed));
}

/** Sets custom properties. @param {HTMLElement} element @param {Record<string, string | number>} values */
export function setVars(element, values) {
  for (const [name, value] of Object.entries(values)) element.style.setProperty(`--${name}`, String(value));
}

/** Says why there is nothing to see. @param {string} title @param {string} text @param {Child} [action] */
export function notice(title, text, action) {
  return h("div", { class: "notice" }, h("strong", {}, title), h("p", {}, text), action);
}

/** @param {number} n @param {string} noun */
export function count(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

/** Makes a sentence of a clause or an error from the server. @param {unknown} clause */
export function sentence(clause) {
  const text = clause instanceof Error ? clause.message : String(clause);
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$|: /.test(text) ? "" : ".");
}

/** Reports whether the keyboard is in a field. */
export function typing() {
  return document.activeElement?.matches("input, textarea, select") ?? false;
}
