// The canon's search. Words are looked for here; only the server knows what governs a path.
/** @import {Entry, Governors, Ruling} from "./types.js" */

import { get } from "./api.js";
import { valuesOf } from "./fields.js";

/** @type {WeakMap<Entry | Ruling, string>} */
const texts = new WeakMap();

/** All of an entry that a word can match. It is worked out once. @param {Entry | Ruling} one */
export function searchable(one) {
  let text = texts.get(one);
  if (text === undefined) {
    const words = "question" in one
      ? [one.question, one.verdict, one.because, ...one.revealed.map(({ is }) => is)]
      : [one.ref, one.n, one.text, one.body, one.anchor, one.error, ...Object.values(valuesOf(one)).filter((value) => value !== true), one.stale ? "stale" : "", ...one.tags.map((tag) => `#${tag}`)];
    text = [...words, ...one.globs].join("\n").toLowerCase();
    texts.set(one, text);
  }
  return text;
}

export class Query {
  /** @param {string} typed */
  constructor(typed) {
    this.typed = typed.split(/\s+/).filter(Boolean);
    this.words = this.typed.map((word) => word.toLowerCase());
    /** The word that is a path, and the rank of each entry that governs it. @type {{word: string, path: string, ranks: Map<string, number>} | undefined} */
    this.place = undefined;
  }

  /** The word that may be a path. */
  get candidate() {
    return this.typed.find((word) => /[/\\]|\.\w/.test(word) && !/[*{]/.test(word));
  }

  /** Asks whether the candidate is a path, and what governs it. */
  async locate() {
    const word = this.candidate ?? "";
    /** @type {Governors} */
    const { path, rules, notes } = await get("governing", { path: word });
    if (path) this.place = { word: word.toLowerCase(), path, ranks: new Map([...rules, ...notes].map((id, i) => [id, i])) };
  }

  /** @param {Entry | Ruling} one */
  governs(one) {
    return this.place?.ranks.has(one.id) ?? false;
  }

  /** Those that match every word. What governs a path comes first, closest first. @template {Entry | Ruling} T @param {T[]} all */
  filter(all) {
    const { words, place } = this;
    if (words.length === 0) return all;
    const found = all.filter((one) => {
      const text = searchable(one);
      return words.every((word) => (word === place?.word && this.governs(one)) || text.includes(word));
    });
    const rank = (/** @type {T} */ one) => place?.ranks.get(one.id) ?? Number.MAX_SAFE_INTEGER;
    return place ? found.sort((a, b) => rank(a) - rank(b)) : found;
  }
}
