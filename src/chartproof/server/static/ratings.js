// The rating form of the ChaTS-Pi paper. As there, it shows neither the verdicts nor who wrote a sentence.

import { $, announce, counted, element } from "./dom.js";
import { cellTexts } from "./table.js";

const VERSION = 1;
const QUESTIONS = { label: "Entailed", relevant: "Relevant", grammatical: "Grammatical" };

const lines = new Map(); // by id, over all charts
let unsaved = false;

/** FNV-1a, since crypto.subtle is kept from pages that come over plain HTTP. */
function digest(value) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(JSON.stringify(value))) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(16).padStart(16, "0");
}

/** Rows that read back as this chart: an estimate is written "~12", and notes may give the unit. */
function rowsOf(chart) {
  const isBare = (value) => value?.estimated && !/^(~|≈|c\.|ca\.|about|approx|around)/i.test(value.text);
  const rows = cellTexts(chart).map((texts, row) => [
    chart.rows[row].text,
    ...chart.rows[row].details,
    ...texts.map((text, column) => (isBare(chart.values[row][column]) ? `~${text}` : text)),
  ]);
  const header = [chart.dimension, ...chart.detail_names, ...chart.columns.map((column) => column.text)];
  return [header, ...rows, ...(chart.notes.length ? [[], ...chart.notes.map((note) => [note])] : [])];
}

function linesOf(result, source) {
  const [table, title] = [rowsOf(result.chart), result.chart.title];
  const chart_id = digest([title, table]);
  const caption_id = `${chart_id}-${digest(result.text)}`;
  return result.sentences.map((sentence, position) => ({
    version: VERSION,
    id: `${caption_id}-${position}`,
    chart_id,
    caption_id,
    position,
    sentence: sentence.text,
    language: result.language ?? "en",
    label: null,
    relevant: null,
    grammatical: null,
    source,
    verdict: sentence.verdict,
    title,
    table,
  }));
}

function question(line, field) {
  const choice = (answer) => {
    const input = element("input", { type: "radio", name: `${line.id}-${field}` });
    input.checked = line[field] === answer;
    input.onchange = () => {
      line[field] = answer;
      lines.set(line.id, line);
      unsaved = true;
      showCount();
    };
    return element("label", {}, input, answer ? "Yes" : "No");
  };
  return element("fieldset", {}, element("legend", {}, QUESTIONS[field]), choice(true), choice(false));
}

const rated = () => [...lines.values()].filter((line) => line.label !== null);

function showCount() {
  const open = lines.size - rated().length;
  const rest = open ? ` ${open} more still without an answer under Entailed.` : "";
  $("rated").textContent = `${counted(rated().length, "sentence")} rated.${rest}`;
}

/** `results` has the summary and the checked text, each under its name, or null. */
export function offer(results) {
  const offered = Object.entries(results).flatMap(([source, result]) => (result ? linesOf(result, source) : []));
  const distinct = new Map(offered.map((line) => [line.id, lines.get(line.id) ?? line]));
  const row = (line) =>
    element(
      "div",
      { class: "rating", role: "group", "aria-labelledby": line.id },
      element("p", { id: line.id, class: "prose", dir: "auto", lang: line.language }, line.sentence),
      ...Object.keys(QUESTIONS).map((field) => question(line, field)),
    );
  $("ratings").replaceChildren(...[...distinct.values()].map(row));
  showCount();
}

$("export").onclick = () => {
  if (!rated().length) return announce("Nothing to export: answer Entailed for a sentence first.");
  const file = new Blob(rated().map((line) => `${JSON.stringify(line)}\n`), { type: "application/jsonl" });
  const url = URL.createObjectURL(file);
  element("a", { href: url, download: "ratings.jsonl" }).click();
  setTimeout(URL.revokeObjectURL, 60_000, url);
  unsaved = false;
  announce(`Exported ${counted(rated().length, "sentence")} as ratings.jsonl.`);
};

addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
