// The chart as a grid: one stop for Tab, arrow keys inside, Enter to correct a cell.

import { $, element, showWarnings, unseen } from "./dom.js";

const CELLS_A_PAGE = 1000;
const NARROW = 4; // columns; a table with more gets more of the page
const HEADER = -1; // the row of the column labels, and the column of the row labels
const MOVES = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};
const SAMPLED = "The line is known only at these labels, and may go higher or lower between them.";

export const keyOf = (row, column) => `${row ?? HEADER} ${column ?? HEADER}`;

export function cellTexts(chart) {
  const texts = chart.values.map((row) => row.map((value) => value?.text ?? ""));
  for (const [row, column, text] of chart.gap_texts) texts[row][column] = text;
  return texts;
}

export class Table {
  #chart;
  #texts;
  #corrected = new Set();
  #lit = new Set();
  #buttons = new Map();
  #first = 0;
  #onEdit;

  constructor(onEdit) {
    this.#onEdit = onEdit;
    $("earlier").onclick = () => this.#turnTo(this.#first - this.#pageSize);
    $("later").onclick = () => this.#turnTo(this.#first + this.#pageSize);
  }

  open(chart) {
    this.#chart = chart;
    this.#first = 0;
    $("desk").classList.toggle("wide-table", chart.columns.length + chart.detail_names.length > NARROW);
    this.#build();
    this.update(chart, new Set());
  }

  /** For a chart of the same shape. The cells stay in place, and so does the focus. */
  update(chart, corrected) {
    [this.#chart, this.#texts, this.#corrected, this.#lit] = [chart, cellTexts(chart), corrected, new Set()];
    showWarnings($("table-warnings"), chart.warnings);
    const notes = [...(chart.sampled ? [SAMPLED] : []), ...chart.notes];
    $("notes").replaceChildren(...notes.map((note) => element("li", {}, note)));
    $("notes").hidden = !notes.length;
    $("key-estimated").hidden = !chart.values.some((row) => row.some((value) => value?.estimated));
    $("key-corrected").hidden = !corrected.size;
    this.#paint();
  }

  /** Evidence names its cells by label and number, since labels alone may repeat. */
  light(cells) {
    const wanted = new Set(cells.map((cell) => JSON.stringify([cell.row, cell.column, cell.value])));
    const { rows, columns, values } = this.#chart;
    const places = values.flatMap((line, row) =>
      line.flatMap((value, column) =>
        wanted.has(JSON.stringify([rows[row].text, columns[column].text, value?.number])) ? [[row, column]] : [],
      ),
    );
    this.#lit = new Set(places.map((place) => keyOf(...place)));
    if (places.length) this.#turnTo(places[0][0] - (places[0][0] % this.#pageSize));
    this.#paint();
    if (places.length) this.#reveal(this.#buttons.get(keyOf(...places[0])).button);
  }

  get #pageSize() {
    return Math.max(1, Math.min(100, Math.floor(CELLS_A_PAGE / this.#chart.columns.length)));
  }

  get #end() {
    return Math.min(this.#first + this.#pageSize, this.#chart.rows.length);
  }

  #turnTo(first) {
    if (first === this.#first || first < 0 || first >= this.#chart.rows.length) return;
    this.#first = first;
    this.#build();
    this.#paint();
  }

  #build() {
    const { rows, columns, dimension, detail_names } = this.#chart;
    this.#buttons.clear();
    const plain = (tag, text) =>
      element(tag, { class: "plain", scope: tag === "th" ? "col" : undefined }, text || unseen("Label"));
    const head = element(
      "tr",
      {},
      ...[dimension, ...detail_names].map((name) => plain("th", name)),
      ...columns.map((_, column) => element("th", { scope: "col" }, this.#cell(HEADER, column))),
    );
    const line = (label, row) =>
      element(
        "tr",
        {},
        element("th", { scope: "row" }, this.#cell(row, HEADER)),
        ...label.details.map((text) => plain("td", text || " ")),
        ...columns.map((_, column) => element("td", {}, this.#cell(row, column))),
      );
    const body = rows.slice(this.#first, this.#end).map((label, index) => line(label, this.#first + index));
    $("table").replaceChildren(element("thead", {}, head), element("tbody", {}, ...body));
    $("table").parentElement.scrollTo(0, 0);
    this.#buttons.get(keyOf(this.#first, 0)).button.tabIndex = 0;
    $("pager").hidden = rows.length <= this.#pageSize;
    $("range").textContent = `${this.#first + 1} to ${this.#end} of ${rows.length}`;
    $("earlier").setAttribute("aria-disabled", this.#first === 0);
    $("later").setAttribute("aria-disabled", this.#end === rows.length);
  }

  #cell(row, column) {
    const button = element("button", { type: "button", class: "cell", tabindex: -1 });
    button.onclick = () => this.#edit(button, row, column);
    button.onkeydown = (event) => this.#move(event, row, column);
    button.onfocus = () => {
      for (const other of $("table").querySelectorAll('[tabindex="0"]')) other.tabIndex = -1;
      button.tabIndex = 0;
    };
    this.#buttons.set(keyOf(row, column), { button, row, column });
    return button;
  }

  #text(row, column) {
    if (row === HEADER) return this.#chart.columns[column].text;
    return column === HEADER ? this.#chart.rows[row].text : this.#texts[row][column];
  }

  #paint() {
    for (const [key, { button, row, column }] of this.#buttons) {
      const marks = {
        estimated: this.#chart.values[row]?.[column]?.estimated,
        corrected: this.#corrected.has(key),
        lit: this.#lit.has(key),
      };
      const present = Object.keys(marks).filter((mark) => marks[mark]);
      const spoken = present.map((mark) => (mark === "lit" ? "evidence" : mark));
      const text = this.#text(row, column);
      button.className = ["cell", ...present].join(" ");
      button.setAttribute("aria-label", [text || "Empty", ...spoken].join(", "));
      button.replaceChildren(text ? element("bdi", {}, text) : unseen("Empty"));
    }
  }

  #move(event, row, column) {
    if (event.key === "F2") return event.target.click();
    if (!(event.key in MOVES) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [down, across] = MOVES[event.key];
    const from = row === HEADER ? this.#first - 1 : row;
    const to = Math.min(from + down, this.#end - 1);
    const nextRow = to < this.#first ? HEADER : to;
    const least = nextRow === HEADER ? 0 : HEADER;
    const nextColumn = Math.max(least, Math.min(column + across, this.#chart.columns.length - 1));
    this.#buttons.get(keyOf(nextRow, nextColumn)).button.focus();
  }

  #edit(button, row, column) {
    const place = [row !== HEADER && this.#text(row, HEADER), column !== HEADER && this.#text(HEADER, column)];
    const isLabel = row === HEADER || column === HEADER;
    const name = `Correct the ${isLabel ? "label" : "value for"} ${place.filter(Boolean).join(", ")}`;
    const input = element("input", { type: "text", class: "cell", size: 1, "aria-label": name });
    let typed = false; // typing an estimate again confirms it, but only opening its cell must not
    input.oninput = () => (typed = true);
    input.value = this.#text(row, column);
    input.style.minWidth = `${button.offsetWidth}px`;
    const finish = (keep) => {
      input.onblur = null;
      button.hidden = false;
      if (document.activeElement === input) button.focus();
      input.remove();
      if (keep && typed) {
        this.#onEdit({ ...(row !== HEADER && { row }), ...(column !== HEADER && { column }), text: input.value });
      }
    };
    input.onblur = () => finish(true);
    input.onkeydown = (event) => {
      if (event.isComposing || !["Enter", "Escape", "Tab"].includes(event.key)) return;
      if (event.key !== "Tab") event.preventDefault();
      finish(event.key !== "Escape");
    };
    button.after(input);
    input.focus();
    input.select();
    button.hidden = true;
  }

  /** Scrolls the table alone: the page must stay where the reader is. */
  #reveal(button) {
    const scroller = $("table").parentElement;
    const [box, cell] = [scroller.getBoundingClientRect(), button.getBoundingClientRect()];
    if (cell.top < box.top + cell.height || cell.bottom > box.bottom) {
      scroller.scrollTop += cell.top - box.top - box.height / 3;
    }
    const labels = button.closest("tr").firstChild.getBoundingClientRect();
    if (cell.left < labels.right || cell.right > box.right) scroller.scrollLeft += cell.right - box.right;
  }
}
