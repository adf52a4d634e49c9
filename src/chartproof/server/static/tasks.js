// At most one request of each kind is under way: a newer one, or Stop, ends the one before.

import { run } from "./api.js";
import { $, announce } from "./dom.js";

const STAGES = {
  derender: "Reading the chart",
  generate: "Writing drafts",
  critic: "Checking sentences",
  repair: "Repairing",
  rank: "Ranking",
  localize: "Finishing",
};
const PATIENCE = 700; // milliseconds; a stage that passes sooner is not worth interrupting a screen reader for

const running = new Map();

/** The result; or null, with any error shown in `${kind}-problem`; or undefined if a newer one took over. */
export async function task(kind, route, body) {
  running.get(kind)?.abort();
  const controller = new AbortController();
  let timer;
  const announceLater = (message) => {
    clearTimeout(timer);
    timer = setTimeout(announce, PATIENCE, message);
  };
  const onProgress = ({ stage, done, total }) =>
    announceLater(total ? `${STAGES[stage]}: ${done} of ${total}` : `${STAGES[stage]}…`);

  running.set(kind, controller);
  showBusy();
  announceLater("Waiting for the server…");
  $(`${kind}-problem`).textContent = "";
  try {
    return await run(route, body, { signal: controller.signal, onProgress });
  } catch (error) {
    if (controller.signal.aborted) return running.get(kind) === controller ? null : undefined;
    $(`${kind}-problem`).textContent = error.message;
    announce("");
    return null;
  } finally {
    clearTimeout(timer);
    if (running.get(kind) === controller) running.delete(kind);
    showBusy();
  }
}

export function stop(...kinds) {
  for (const kind of kinds) running.get(kind)?.abort();
}

function showBusy() {
  document.body.classList.toggle("busy", running.size > 0);
  if (!running.size && document.activeElement === $("stop")) $("pick").focus();
  $("stop").hidden = !running.size;
}

$("stop").onclick = () => {
  stop(...running.keys());
  announce("Stopped.");
};
