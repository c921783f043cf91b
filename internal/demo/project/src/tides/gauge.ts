import { heightAt, type Turn } from "./predict";

export interface Reading {
  at: number;
  cm: number;
}

/** The water level to draw at each time. */
export function levels(
  times: number[],
  gauge: Reading[],
  turns: Turn[],
) {
  const seen = new Map(gauge.map((r) => [r.at, r.cm]));
  return times.map((at) => {
    const cm = seen.get(at) ?? 0;
    return { at, cm, surge: cm - heightAt(turns, at) };
  });
}
