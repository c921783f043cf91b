// What is kept across a reload. Storage can be full or forbidden, and the page works without it.

const week = 7 * 24 * 60 * 60 * 1000;

/** @param {() => Storage} storage */
function memory(storage) {
  return {
    /** @template T @param {string} key @param {T} otherwise @returns {T} */
    get(key, otherwise) {
      try {
        return JSON.parse(storage().getItem(`stet:${key}`) ?? "{}").value ?? otherwise;
      } catch {
        return otherwise;
      }
    },
    /** @param {string} key @param {unknown} value null to forget it */
    set(key, value) {
      try {
        if (value === null) storage().removeItem(`stet:${key}`);
        else storage().setItem(`stet:${key}`, JSON.stringify({ value, at: Date.now() }));
      } catch {
        // It lasts until the reload.
      }
    },
  };
}

export const thisTab = memory(() => sessionStorage);
export const thisBrowser = memory(() => localStorage);

/** Forgets half-typed verdicts that nobody came back to. */
export function forgetOldVerdicts() {
  try {
    for (const [key, stored] of Object.entries(localStorage)) {
      if (key.startsWith("stet:verdict:") && Date.now() - JSON.parse(stored).at > week) localStorage.removeItem(key);
    }
  } catch {
    // Then nothing was stored.
  }
}
