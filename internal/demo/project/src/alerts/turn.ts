import type { Turn } from "../tides/predict";

const WARNING_MS = 20 * 60 * 1000;

/** Buzzes shortly before the tide turns, and returns a way to call that off. */
export function alertBefore(turn: Turn): () => void {
  const timer = setTimeout(() => navigator.vibrate([200, 100, 200]), turn.at - WARNING_MS - Date.now());
  return () => clearTimeout(timer);
}
