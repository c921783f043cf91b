export const en = {
  rising: "Rising",
  falling: "Falling",
  launchUntil: (time: string) => `Launch until ${time}`,
  offline: "Network error",
};
