// Images: one scale for a whole row, panning, and the difference overlay.

import { fill, h, notice, setVars } from "./dom.js";

const padding = 16; // of .body.image, both sides together
const maxCanvasSide = 16000;
const maxCanvasPixels = 16e6;

/** @param {HTMLElement} body @param {string} address @param {string} name @param {() => void} onLoad */
export function showImage(body, address, name, onLoad) {
  const broken = () => fill(body, notice("This image cannot be shown", "Its file is damaged, or is not an image."));
  const image = h("img", { src: address, alt: name, draggable: "false", error: broken });
  image.onload = () => {
    image.dataset.ink = inkOf(image);
    onLoad();
  };
  mount(body, image);
}

/**
 * Says whether the visible parts of a transparent image are dark or light. stage.css gives its row a background that contrasts.
 * @param {HTMLImageElement} image @returns {string} "dark", "light", both, or nothing if it is opaque
 */
function inkOf(image) {
  const side = 64;
  const context = /** @type {CanvasRenderingContext2D} */ (h("canvas", { width: side, height: side }).getContext("2d", { willReadFrequently: true }));
  context.drawImage(image, 0, 0, side, side);
  const { data } = context.getImageData(0, 0, side, side);
  let [dark, light] = [0, 0]; // in pixels, each counted by how opaque it is
  for (let i = 0; i < data.length; i += 4) {
    if (0.3 * data[i] + 0.59 * data[i + 1] + 0.11 * data[i + 2] < 150) dark += data[i + 3] / 255;
    else light += data[i + 3] / 255;
  }
  if (dark + light > 0.95 * side * side) return "";
  return [dark > light / 5 && "dark", light > dark / 5 && "light"].filter(Boolean).join(" ");
}

/** Puts a picture in a pane, where dragging pans it. @param {HTMLElement} body @param {HTMLElement} picture */
export function mount(body, picture) {
  body.classList.add("image");
  fill(body, h("div", { class: "plate" }, picture));
  body.addEventListener("pointerdown", (event) => {
    // A finger scrolls by itself, and a press on the scrollbar is not on the plate.
    if (event.pointerType === "mouse" && event.button === 0 && event.target !== body) body.setPointerCapture(event.pointerId);
  });
  body.addEventListener("pointermove", (event) => {
    if (body.hasPointerCapture(event.pointerId)) body.scrollBy(-event.movementX, -event.movementY);
  });
}

/**
 * Gives a row's images one scale: that at which the largest fits, times zoom.
 * One too tall to read whole fits its width, and scrolls.
 * @param {HTMLElement} row @param {number} room @param {number} zoom
 * @returns {number} the scale, or 0 if there are no images
 */
export function fitImages(row, room, zoom) {
  const images = [...row.querySelectorAll("img")].filter((image) => image.naturalWidth > 0);
  const bodies = [...row.querySelectorAll(".body.image")].filter((body) => body.clientWidth > 0);
  if (images.length === 0 || bodies.length === 0) return 0;
  const width = Math.max(...images.map((image) => image.naturalWidth));
  const height = Math.max(...images.map((image) => image.naturalHeight));
  const tall = height > 2.4 * width;
  const across = (bodies[0].getBoundingClientRect().width - padding - (tall ? 12 : 0)) / width;
  const fit = Math.min(1, across, tall ? 1 : (room - padding) / height);
  const scale = fit * zoom;

  // Keep the point in the middle where it is.
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = bodies[0];
  const [x, y] = [(scrollLeft + clientWidth / 2) / scrollWidth, (scrollTop + clientHeight / 2) / scrollHeight];
  const rezoomed = Number(row.dataset.zoom ?? 1) !== zoom;
  row.dataset.zoom = String(zoom);
  row.classList.toggle("magnified", scale >= 2);
  setVars(row, {
    scale,
    height: `${Math.ceil(height * scale) + padding}px`,
    "plate-width": `${Math.floor(width * scale)}px`,
    "plate-height": `${Math.floor(height * scale)}px`,
  });
  for (const image of images) setVars(image, { width: `${image.naturalWidth}px` });
  for (const body of bodies) {
    body.classList.toggle("pans", tall || zoom > 1);
    if (rezoomed) body.scrollTo(x * body.scrollWidth - body.clientWidth / 2, y * body.scrollHeight - body.clientHeight / 2);
  }
  return scale;
}

/**
 * Paints the pixels that differ over a faded copy of the first image.
 * @param {HTMLImageElement} from @param {HTMLImageElement} to
 */
export async function overlay(from, to) {
  await Promise.all([from.decode(), to.decode()]);
  const fullWidth = Math.max(from.naturalWidth, to.naturalWidth);
  const fullHeight = Math.max(from.naturalHeight, to.naturalHeight);
  const shrink = Math.min(1, maxCanvasSide / Math.max(fullWidth, fullHeight), Math.sqrt(maxCanvasPixels / (fullWidth * fullHeight)));
  const [width, height] = [Math.ceil(fullWidth * shrink), Math.ceil(fullHeight * shrink)];
  const canvas = h("canvas", { width, height, role: "img", "aria-label": "The pixels that differ, marked in magenta" });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  const [a, b] = [from, to].map((image) => {
    context.clearRect(0, 0, width, height);
    context.drawImage(image, 0, 0, image.naturalWidth * shrink, image.naturalHeight * shrink);
    return context.getImageData(0, 0, width, height);
  });

  let changed = 0;
  const [p, q] = [a.data, b.data];
  for (let i = 0; i < p.length; i += 4) {
    const gap = Math.max(Math.abs(p[i] - q[i]), Math.abs(p[i + 1] - q[i + 1]), Math.abs(p[i + 2] - q[i + 2]), Math.abs(p[i + 3] - q[i + 3]));
    const grey = 255 - ((255 - (p[i] + p[i + 1] + p[i + 2]) / 3) * p[i + 3]) / 255 / 4;
    const strength = gap === 0 ? 0 : Math.min(1, 0.25 + gap / 128); // a faint change still shows
    if (gap > 0) changed++;
    p[i] = grey + (226 - grey) * strength;
    p[i + 1] = grey * (1 - strength);
    p[i + 2] = grey + (122 - grey) * strength;
    p[i + 3] = 255;
  }
  context.putImageData(a, 0, 0);
  setVars(canvas, { width: `${fullWidth}px` });

  const percent = (100 * changed) / (width * height);
  const summary = changed === 0 ? "No pixel differs" : `${percent < 0.1 ? "Under 0.1" : percent.toFixed(1)}% of pixels differ`;
  return { canvas, summary: summary + (shrink < 1 ? ", at reduced size" : "") };
}
