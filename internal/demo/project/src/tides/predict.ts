export interface Turn {
  at: number; // milliseconds, UTC
  cm: number; // above chart datum
}

/** The height between two turns of the tide, which follows half a cosine. */
export function heightAt(turns: Turn[], at: number): number {
  const i = turns.findIndex((turn) => turn.at > at);
  if (i < 1) throw new RangeError("no tide table covers that time");
  const [from, to] = [turns[i - 1], turns[i]];
  const part = (at - from.at) / (to.at - from.at);
  return from.cm + ((to.cm - from.cm) * (1 - Math.cos(Math.PI * part))) / 2;
}
