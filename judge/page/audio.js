// Audio: one plays at a time, and a flip carries the position over.

import { fill, h, notice } from "./dom.js";

const bars = 96;
const maxWaveSeconds = 300; // a longer one takes too much memory to decode

/** @param {HTMLElement} body @param {string} address @param {string} name */
export function showAudio(body, address, name) {
  const audio = h("audio", { src: address, controls: true, preload: "auto", controlslist: "nodownload", "aria-label": name });
  const wave = h("div", { class: "wave", "aria-hidden": "true" });
  body.append(wave, audio);
  audio.onerror = () => fill(body, notice("This audio cannot be played", "Its file is damaged, or this browser lacks its format."));
  audio.onloadedmetadata = () => drawWave(wave, audio).catch(() => wave.remove());
  audio.onplay = () => {
    for (const other of document.querySelectorAll("audio")) if (other !== audio && !audio.paused) other.pause();
  };
  audio.ontimeupdate = () => {
    [...wave.children].forEach((bar, i) => bar.classList.toggle("played", i < (bars * audio.currentTime) / audio.duration));
  };
  wave.onclick = (event) => {
    const { left, width } = wave.getBoundingClientRect();
    audio.currentTime = (audio.duration * (event.clientX - left)) / width;
    play(audio);
  };
}

/** @param {HTMLElement} wave @param {HTMLAudioElement} audio */
async function drawWave(wave, audio) {
  if (!(audio.duration <= maxWaveSeconds)) throw new RangeError("too long to draw");
  const bytes = await (await fetch(audio.src)).arrayBuffer();
  const samples = (await new OfflineAudioContext(1, 1, 22050).decodeAudioData(bytes)).getChannelData(0);
  const step = samples.length / bars;
  for (let i = 0; i < bars; i++) {
    const peak = samples.subarray(i * step, (i + 1) * step).reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
    wave.appendChild(h("i")).style.height = `${Math.min(1, peak) * 100}%`;
  }
}

/** @param {HTMLAudioElement} audio */
function play(audio) {
  audio.play().catch(() => {}); // it was paused again before it started
}

/** @param {HTMLAudioElement} audio */
export function togglePlay(audio) {
  if (audio.paused) play(audio);
  else audio.pause();
}

/** Where the listener was when a flip took them past the end of a shorter clip. @type {WeakMap<HTMLAudioElement, number>} */
const beyondEnd = new WeakMap();

/** @param {HTMLAudioElement} from @param {HTMLAudioElement} to */
export function handOver(from, to) {
  const playing = !from.paused;
  const position = (from.currentTime >= from.duration && beyondEnd.get(from)) || from.currentTime;
  from.pause();
  beyondEnd.delete(from);
  to.currentTime = position;
  if (position >= to.duration) beyondEnd.set(to, position);
  else if (playing) play(to);
}
