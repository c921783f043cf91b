import { heightAt, type Turn } from "../tides/predict";

export function StationPage(props: { name: string; turns: Turn[]; now: number }) {
  const metres = heightAt(props.turns, props.now) / 100;
  return (
    <main className="station">
      <h1>{props.name}</h1>
      <strong>{metres.toFixed(1)} m</strong>
    </main>
  );
}
