// The ways in which a chart arrives: picked, dropped, pasted, or as a sample.

import { $, element } from "./dom.js";

export function onFile(take) {
  $("pick").onclick = () => $("file").click();
  $("file").onchange = ({ target }) => {
    if (target.files.length) take(target.files[0]);
    target.value = ""; // so that the same file can be picked again
  };

  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dragging"));
  addEventListener("drop", (event) => {
    document.body.classList.remove("dragging");
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    take(event.dataTransfer.files[0]);
  });

  // Spreadsheets put a picture of the cells on the clipboard beside their text. The text is exact.
  addEventListener("paste", (event) => {
    const [text, [file]] = [event.clipboardData.getData("text/plain"), event.clipboardData.files];
    if (text && event.target.matches?.("input, textarea")) return;
    const isTable = /\S\s*\n\s*\S|^\s*[[{]/.test(text) && /\d/.test(text);
    if (!isTable && !file) return;
    event.preventDefault();
    take(isTable ? new File([text], "pasted.txt") : file);
  });
}

export async function onSample(take) {
  for (const sample of await (await fetch("static/samples/samples.json")).json()) {
    const picture = `static/samples/${sample.picture}`;
    const button = element("button", { type: "button" }, element("img", { src: picture, alt: "" }), sample.name);
    button.onclick = () => take({ ...sample, picture });
    $("samples").append(element("li", {}, button));
  }
}
