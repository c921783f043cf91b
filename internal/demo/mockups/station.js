// Everything that the two layouts share, so that they differ only in the drawing.
const NOW = 460, SLIP = 3; // minutes after midnight, and the metres needed to launch
const TURNS = [[-183, 4.5], [190, 0.8], [562, 4.6], [935, 0.6], [1308, 4.8], [1680, 0.7]];
const TODAY = TURNS.slice(1, -1);
const phone = innerWidth <= 600;

const clock = (t) => [Math.floor(t / 60), t % 60].map((n) => String(n).padStart(2, "0")).join(":");

function height(t) {
  const i = TURNS.findIndex(([at]) => at > t);
  const [[t0, h0], [t1, h1]] = TURNS.slice(i - 1);
  return h0 + (h1 - h0) * (1 - Math.cos(Math.PI * (t - t0) / (t1 - t0))) / 2;
}

// trace returns path data through point(t), for each minute of a span.
const trace = (from, to, point) => "M" + Array.from({ length: to - from + 1 }, (_, i) => point(from + i)).join("L");

// page writes the station page, with what draw(width, height) returns in its main panel.
function page(draw) {
  document.body.innerHTML = `
    <header><img src="../material/icon.svg" alt=""><b>Slackwater</b>
      <nav><span class="on">Today</span><span>Week</span><span>Trips</span><span>Alerts</span></nav></header>
    <div class="place"><h1>Gannet Sound</h1><p>Saturday 14 June · Spring tides</p></div>
    <main><div class="now"><div><strong>${height(NOW).toFixed(1)} m</strong><p>Rising at ${clock(NOW)}</p></div>
      <span class="window">Launch until 12:05</span></div></main>
    <dl><div><dt>Wind</dt><dd>8 kn <small>SW</small></dd></div><div><dt>Swell</dt><dd>0.4 m <small>9 s</small></dd></div>
      <div><dt>Stream</dt><dd>1.6 kn <small>flood</small></dd></div><div><dt>Sunset</dt><dd>21:31</dd></div></dl>`;
  const main = document.querySelector("main"), w = main.clientWidth, h = main.clientHeight;
  main.insertAdjacentHTML("afterbegin", `<svg width="${w}" height="${h}">${draw(w, h)}</svg>`);
}
