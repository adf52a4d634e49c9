// A judged text: its sentences marked in place, and a list of the reasons. Choosing one lights its evidence.

import { announce, counted, element, unseen } from "./dom.js";

const NAMES = { supported: "Supported", refuted: "Refuted", unverified: "Unverified", idle: "No claim" };
const MOST_CELLS = 6;

const kindOf = (sentence) => (sentence.cause === "no_claim" ? "idle" : sentence.verdict);

export function tally(sentences) {
  const count = (kind) => sentences.filter((sentence) => kindOf(sentence) === kind).length;
  const claims = sentences.length - count("idle");
  if (!claims) return "The text makes no claim to check.";
  const others = ["refuted", "unverified"].filter(count).map((kind) => `, ${count(kind)} ${kind}`);
  return `${count("supported")} of ${counted(claims, "sentence")} supported${others.join("")}.`;
}

function evidence(cells) {
  const told = (cell) => `${[cell.column, cell.row].filter(Boolean).join(", ")}: ${cell.value}`;
  if (cells.length <= MOST_CELLS) return cells.map(told).join("; ");
  return `${counted(cells.length, "cell")}, from ${told(cells[0])} to ${told(cells.at(-1))}`;
}

export class Verdicts {
  static #unchoose = () => {};
  #choosers = [];

  /** `marked`: the verdicts are shown, and spoken, in the text itself. */
  constructor(paragraph, list, table, { marked }) {
    Object.assign(this, { paragraph, list, table, marked });
  }

  show({ text, sentences, language }) {
    const characters = [...text]; // offsets count code points, where a string's own index counts UTF-16 units
    const between = (start, end) => characters.slice(start, end).join("");
    if (this.paragraph.querySelector(".chosen")) Verdicts.#unchoose();
    if (language) this.paragraph.lang = language;
    this.paragraph.replaceChildren();
    this.list.replaceChildren();
    let position = 0;
    this.#choosers = sentences.map((sentence) => {
      this.paragraph.append(between(position, sentence.start));
      position = sentence.end;
      return this.#add(sentence, between(sentence.start, sentence.end), language);
    });
    this.paragraph.append(between(position));
  }

  choose(index) {
    this.#choosers[index]?.();
  }

  #add(sentence, text, lang) {
    const kind = kindOf(sentence);
    const [lead] = /^\S{0,12}/u.exec(text); // it carries the sign, which must not be left alone at a line's end
    const spoken = unseen(`${NAMES[kind]}: `);
    const parts = this.marked ? [spoken, element("span", { class: "lead" }, lead), text.slice(lead.length)] : [text];
    const span = element("span", { class: `sentence ${kind}` }, ...parts);
    const button = element(
      "button",
      { type: "button", "aria-pressed": false },
      element("span", { class: "verdict" }, NAMES[kind], unseen(": ")),
      element("span", { class: "quote", dir: "auto", lang }, sentence.text),
    );
    const note = (name, words, attributes) =>
      words && element("p", attributes, element("b", {}, `${name}: `), element("bdi", {}, words));
    const cells = note("Evidence", evidence(sentence.cells), { class: "evidence" });
    const reason = kind !== "idle" && element("p", {}, sentence.reason);
    const item = element("li", { class: kind }, button, reason, note("Correction", sentence.correction), cells);

    const mark = (chosen) => {
      for (const node of [span, item]) node.classList.toggle("chosen", chosen);
      button.setAttribute("aria-pressed", chosen);
      this.table.light(chosen ? sentence.cells : []);
    };
    const choose = () => {
      Verdicts.#unchoose();
      mark(true);
      Verdicts.#unchoose = () => {
        mark(false);
        Verdicts.#unchoose = () => {};
      };
    };
    item.onclick = span.onclick = () => {
      if (item.classList.contains("chosen")) return Verdicts.#unchoose();
      choose();
      const count = sentence.cells.length;
      announce(count ? `${counted(count, "cell")} marked as evidence in the table.` : "No cell bears on it.");
    };
    this.paragraph.append(span);
    this.list.append(item);
    return choose;
  }
}
