import { findStation, predict, windows } from "slackwater";

const station = await findStation("gannet-sound");

const tide = await predict(station, {
  from: "2025-06-14",
  days: 2,
});

const launches = windows(tide, {
  minHeight: 3.0,
  minMinutes: 90,
  daylight: true,
});

for (const { opens, closes } of launches) {
  console.log(`Launch ${opens} to ${closes}`);
}
