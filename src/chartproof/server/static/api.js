// Talking to the server, with its key if it wants one.

import { $ } from "./dom.js";

const KEY = "chartproof-key";
let asking = null;

function askForKey() {
  const dialog = $("key-dialog");
  asking ??= new Promise((resolve) => {
    const refused = sessionStorage.getItem(KEY) !== null;
    sessionStorage.removeItem(KEY);
    $("key-problem").textContent = refused ? "That key was refused. Try again." : "";
    $("key").setAttribute("aria-invalid", refused);
    dialog.returnValue = "";
    dialog.onclose = () => {
      if (dialog.returnValue) sessionStorage.setItem(KEY, $("key").value.trim());
      $("key").value = "";
      asking = null;
      resolve(Boolean(dialog.returnValue));
    };
    dialog.showModal();
  });
  return asking;
}

export async function send(path, options = {}) {
  for (;;) {
    const key = sessionStorage.getItem(KEY);
    const headers = { ...options.headers, ...(key && { Authorization: `Bearer ${key}` }) };
    const response = await fetch(path, { ...options, headers }).catch(unreachable);
    if (response.ok) return response;
    if (response.status !== 401) {
      const body = await response.json().catch(() => null);
      throw new Error(body?.error?.message ?? `The server answered with status ${response.status}. Try again.`);
    }
    const isNewer = ![null, key].includes(sessionStorage.getItem(KEY));
    if (!isNewer && !(await askForKey())) throw new Error("This server needs its key. Try again to enter it.");
  }
}

/** Posts a form or an object, reports each step of progress, and gives the result. */
export async function run(route, body, { signal, onProgress }) {
  const isForm = body instanceof FormData;
  const response = await send(`v1/${route}`, {
    method: "POST",
    headers: { Accept: "text/event-stream", ...(!isForm && { "Content-Type": "application/json" }) },
    body: isForm ? body : JSON.stringify(body),
    signal,
  });
  for await (const [name, data] of events(response)) {
    if (name === "result") return data;
    if (name === "error") throw new Error(data.error.message);
    onProgress(data);
  }
  return unreachable();
}

async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { value, done } = await reader.read().catch(unreachable);
    if (done) return;
    const blocks = (rest + value).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const match = /^event: (\w+)\ndata: (.*)$/s.exec(block);
      if (match) yield [match[1], JSON.parse(match[2])];
    }
  }
}

function unreachable() {
  throw new Error("The server cannot be reached. Check that it is running, and try again.");
}
