import { tides } from "slackwater";

const launches = await tides
  .at("gannet-sound")
  .from("2025-06-14")
  .days(2)
  .above(3.0)
  .lasting({ minutes: 90 })
  .inDaylight()
  .windows();

for (const { opens, closes } of launches) {
  console.log(`Launch ${opens} to ${closes}`);
}
