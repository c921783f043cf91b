// Starts the page. app.js holds what is shown; api.js talks to the server.

import { App, showFailure } from "./app.js";
import { firstState, follow } from "./connection.js";
import { byId, dialog } from "./dom.js";
import { loadFields } from "./fields.js";
import { keepTheKeyboard } from "./focus.js";
import { endWord, onKey } from "./keys.js";
import { forgetOldVerdicts, thisBrowser } from "./memory.js";
import { restoreAfterMove } from "./move.js";
import { guardPresses } from "./presses.js";

function setUpTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = thisBrowser.get("theme", "");
  byId("switch-theme").onclick = () => {
    // Switching back follows the system again.
    dataset.theme = dataset.theme ? "" : matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
    thisBrowser.set("theme", dataset.theme);
  };
}

/** @param {App} app */
function setUpControls(app) {
  byId("previous").onclick = () => app.step(-1);
  byId("next").onclick = () => app.step(1);
  byId("show-canon").onclick = () => app.toggleCanon();
  byId("show-help").onclick = () => dialog("help").showModal();
  byId("show-queue").onclick = () => {
    app.listQueue();
    dialog("queue").showModal();
    /** @type {HTMLElement | null} */ (dialog("queue").querySelector('[aria-current="true"]'))?.focus();
  };
  for (const box of document.querySelectorAll("dialog")) {
    box.onclick = ({ target, offsetX: x, offsetY: y }) => {
      if (target === box && (x < 0 || y < 0 || x > box.offsetWidth || y > box.offsetHeight)) box.close();
    };
  }
  addEventListener("keydown", (event) => onKey(app, event));
  addEventListener("pointerdown", endWord);
  // An address pasted into an open tab differs only after the #, which loads nothing.
  addEventListener("hashchange", () => location.hash && location.reload());
}

async function start() {
  const first = await firstState();
  if (restoreAfterMove()) return;
  /** @type {Promise<App>} */
  const started = loadFields().then(async () => {
    const app = new App(first);
    setUpControls(app);
    await app.start();
    return app;
  });
  follow(first, (state) => void started.then((app) => app.receive(state), () => {}));
  await started;
}

guardPresses();
setUpTheme();
keepTheKeyboard();
forgetOldVerdicts();
start().catch(showFailure);
