// Taking this tab to another of the judge's addresses. Storage is by origin, so what was typed travels in the fragment.

const marker = "#carry=";

/** @param {() => Storage} storage @returns {[string, string][]} */
function entriesOf(storage) {
  try {
    return Object.entries(storage()).filter(([key]) => key.startsWith("stet:"));
  } catch {
    return []; // storage is forbidden, so nothing is in it
  }
}

/** @param {URL} address */
export function moveTo(address) {
  const carried = { tab: entriesOf(() => sessionStorage), browser: entriesOf(() => localStorage) };
  location.replace(address.origin + address.pathname + address.search + marker + encodeURIComponent(JSON.stringify(carried)));
}

/** Goes to the site of a question's live pages, where they get their cookies. @param {string} [site] @returns {boolean} whether it is going */
export function moveToSite(site) {
  if (!site || site === location.hostname) return false;
  const address = new URL(location.href);
  address.hostname = site;
  if (address.hostname === location.hostname) return false;
  moveTo(address);
  return true;
}

/**
 * Stores what a move brought, and loads the page again with it. Call it only
 * once the judge has accepted the token, or any link could plant a draft.
 * @returns {boolean} whether there was a move
 */
export function restoreAfterMove() {
  if (!location.hash.startsWith(marker)) return false;
  const storedAt = (/** @type {string | null} */ stored) => JSON.parse(stored ?? "{}").at ?? 0;
  try {
    const { tab, browser } = JSON.parse(decodeURIComponent(location.hash.slice(marker.length)));
    sessionStorage.clear();
    for (const [key, stored] of tab) sessionStorage.setItem(key, stored);
    for (const [key, stored] of browser) {
      if (storedAt(stored) >= storedAt(localStorage.getItem(key))) localStorage.setItem(key, stored);
    }
  } catch {
    // The page works without storage.
  }
  history.replaceState(null, "", location.pathname + location.search);
  location.reload();
  return true;
}
