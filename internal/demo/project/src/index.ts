export { levels, type Reading } from "./tides/gauge";
export { heightAt, type Turn } from "./tides/predict";
