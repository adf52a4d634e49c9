// The page's state, and what follows from each change to it.

import { send } from "./api.js";
import { $, announce, copy, counted, element, showWarnings } from "./dom.js";
import { offer } from "./ratings.js";
import { onFile, onSample } from "./sources.js";
import { Table, keyOf } from "./table.js";
import { stop, task } from "./tasks.js";
import { Verdicts, tally } from "./verdicts.js";

const TEXT_CARDS = ["summary-card", "check-card", "rate-card"];

const table = new Table((edit) => correct({ edits: [edit] }));
const summaryView = new Verdicts($("summary"), $("summary-findings"), table, { marked: false });
const reportView = new Verdicts($("marked"), $("findings"), table, { marked: true });

let info = null;
let desk = null; // { picture, sample, original, chart, corrected, summary, report, checking }
let corrections = Promise.resolve();

async function open(body, picture, sample = null) {
  const before = desk;
  showPicture(picture, null);
  showDesk({ reading: true });
  const chart = await task("start", "read", body);
  if (chart === undefined) return;
  if (!chart) {
    showPicture(before?.picture, before?.sample); // a failed reading costs nothing of what was there
    showDesk({ reading: false });
    return $("pick").focus();
  }
  stop("table", "summary", "check");
  if (before?.picture) URL.revokeObjectURL(before.picture);
  if (sample?.text || $("text").value === before?.sample?.text) $("text").value = sample?.text ?? "";
  desk = { picture, sample, original: chart, chart, corrected: new Set(), checking: Boolean(sample) };
  showPicture(picture, sample);
  showDesk({ reading: false });
  loadInfo();
  table.open(chart);
  $("table-problem").textContent = $("check-problem").textContent = "";
  $("table-name").focus({ preventScroll: true });
  const doubts = chart.warnings.length ? `, with ${counted(chart.warnings.length, "warning")}` : "";
  await refresh(`Read ${counted(chart.rows.length, "row")} of ${counted(chart.columns.length, "column")}${doubts}.`);
}

function openFile(file, sample = null) {
  if (file.size > (info?.max_bytes ?? Infinity)) {
    $("start-problem").textContent = `The file is over this server’s limit of ${info.max_bytes / 1e6} MB.`;
    return;
  }
  const form = new FormData();
  form.append("file", file);
  const picture = file.type.startsWith("image/") ? URL.createObjectURL(file) : null;
  open(form, picture, sample && { text: $("text").value });
}

function showPicture(url, sample) {
  $("picture-card").hidden = !url;
  $("read-picture").hidden = $("sample-hint").hidden = !sample?.table;
  if (url) $("picture").src = url;
}

function showDesk({ reading }) {
  const isOpen = reading || Boolean(desk);
  document.body.classList.toggle("working", isOpen);
  $("desk").hidden = !isOpen;
  $("reading").hidden = !reading;
  $("undo").hidden = reading || desk?.chart === desk?.original;
  for (const id of ["table-body", ...TEXT_CARDS]) $(id).hidden = reading;
}

/** Corrections wait their turn, as each starts from the chart that the one before gave. */
function correct(change) {
  const own = desk;
  corrections = corrections.then(async () => {
    const chart = own === desk && (await task("table", "read", { chart: own.chart, ...change }));
    if (!chart) return void (own === desk && ($("title").value = own.chart.title));
    for (const edit of change.edits ?? []) own.corrected.add(keyOf(edit.row, edit.column));
    setChart(chart, "Corrected.");
  });
}

function setChart(chart, news) {
  desk.chart = chart;
  table.update(chart, desk.corrected);
  $("undo").hidden = chart === desk.original;
  refresh(news);
}

/** What was said of another table is taken away at once. The news comes in one piece, to be heard whole. */
async function refresh(news) {
  $("title").value = desk.chart.title;
  document.title = desk.chart.title ? `${desk.chart.title} – chartproof` : "chartproof";
  showSummary(null);
  showReport(null);
  const [summary, report] = await Promise.all([summarize(), desk.checking && check()]);
  if (summary || report) {
    announce(news, [summary && "The summary is ready.", report && tally(report.sentences)].filter(Boolean).join(" "));
  }
}

async function summarize() {
  $("summarize").hidden = true;
  const summary = await task("summary", "summarize", { chart: desk.chart, language: $("language").value });
  if (summary === undefined) return null;
  showSummary(summary);
  $("summarize").hidden = Boolean(summary);
  return summary;
}

async function check() {
  const report = await task("check", "check", { chart: desk.chart, text: $("text").value, fix: true });
  if (report !== undefined) showReport(report);
  return report;
}

function showSummary(summary) {
  desk.summary = summary;
  $("summary-body").hidden = !summary;
  offerRatings();
  if (!summary) return;
  summaryView.show(summary);
  showWarnings($("summary-warnings"), ownWarnings(summary));
  const doubt = summary.chart.warnings.length ? " The table may be misread: see its warnings." : "";
  $("summary-tally").textContent = summary.text ? tally(summary.sentences) + doubt : "";
  $("copy-summary").hidden = !summary.text;
}

function showReport(report) {
  desk.report = report;
  $("report").hidden = !report;
  $("tally").textContent = report ? tally(report.sentences) : "";
  offerRatings();
  if (!report) return;
  reportView.show(report);
  showWarnings($("report-warnings"), ownWarnings(report));
  $("fixed").textContent = report.fixed;
  $("repair").hidden = !report.fixed || report.fixed.trim() === report.text.trim();
  const firstOf = (verdict) => report.sentences.findIndex((s) => s.verdict === verdict && s.cells.length);
  reportView.choose(firstOf("refuted") < 0 ? firstOf("supported") : firstOf("refuted"));
}

const ownWarnings = (result) => result.warnings.filter((warning) => !result.chart.warnings.includes(warning));

function offerRatings() {
  if ($("rate").open) offer({ summary: desk.summary, text: desk.report });
}

async function loadInfo() {
  if (info) return;
  try {
    info = await (await send("v1/info")).json();
  } catch (error) {
    $("start-problem").textContent = error.message;
    return;
  }
  const options = (translated) =>
    info.languages
      .filter((language) => language.translated === translated)
      .map(({ tag, name }) => element("option", { value: tag }, name));
  const others = element("optgroup", { label: "Translated by the model" }, ...options(true));
  $("language").replaceChildren(...options(false), ...(info.has_model ? [others] : []));
  $("language").value = "en";
  $("privacy").textContent = info.has_model
    ? "This server sends charts and texts to its language model."
    : "Charts and texts go to this server and no further.";
}

$("title").onchange = () => correct({ title: $("title").value });
$("undo").onclick = async () => {
  await corrections;
  desk.corrected = new Set();
  $("table-problem").textContent = "";
  $("table-name").focus();
  setChart(desk.original, "The table is again as it was read.");
};
$("language").onchange = $("summarize").onclick = async () => {
  $("language").focus();
  if (await summarize()) announce(`The summary is ready in ${$("language").selectedOptions[0].text}.`);
};
$("check-form").onsubmit = async (event) => {
  event.preventDefault();
  desk.checking = Boolean($("text").value.trim());
  const report = await check();
  if (report) announce(tally(report.sentences));
};
$("text").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("check-form").requestSubmit();
};
$("copy-summary").onclick = ({ target }) => copy(target, desk.summary.text.replace(/\s*\n\s*/g, " "), $("summary"));
$("copy-fixed").onclick = ({ target }) => copy(target, desk.report.fixed, $("fixed"));
$("read-picture").onclick = async () => openFile(await (await fetch(desk.picture)).blob(), desk.sample);
$("picture").onerror = () => ($("picture-card").hidden = true); // such as a TIFF, which the server can read
$("rate").ontoggle = offerRatings;

onFile(openFile);
onSample((sample) => {
  const { table, title, estimated } = sample;
  open({ table, title, estimated }, sample.picture, sample);
});
loadInfo();
