// The cells of an open table: how each looks, and what keys and clicks do in it.

import { button, composing, DOUBTFUL, fill, h, percent } from "../page.js";
import { drawBlocks } from "./blocks.js";
import { LONGEST_FORM, NO_FORM } from "./records.js";

/** @typedef {import("./records.js").Cell} Cell */
/** @typedef {import("./records.js").Table} Table */

const KEYS = "Type to correct (two forms: a, b) · ↑ ↓ move · Esc cancels";
const MARKS = { mine: "✓", texts: "text", model: "given", clicked: "text" };
const ORIGINS = {
  guess: "A guess.",
  mine: "Confirmed.",
  texts: "From the words reviewed in the texts.",
  model: "One of the forms that this model learnt from.",
  clicked: "The word from your text. It guides the other cells, and is stored once you accept it.",
};

/** @param {Cell} cell */
const isDoubtful = (cell) => cell.source === "guess" && Boolean(cell.forms[0]) && (cell.confidence ?? 0) < DOUBTFUL;

/** @param {Cell} cell */
export const canAccept = (cell) => cell.source !== "mine" && Boolean(cell.forms[0]);

/** @param {Cell} cell */
function markOf(cell) {
  if (cell.source === "others") return cell.people.join(", ");
  if (cell.source !== "guess") return MARKS[cell.source];
  return [isDoubtful(cell) && "?", cell.confidence !== null && percent(cell.confidence)].filter(Boolean).join(" ");
}

/** @param {string} typed */
function formsIn(typed) {
  const forms = typed.split(",").map((form) => form.trim());
  return forms.filter(Boolean).map((form) => (/^[-–—]$/.test(form) ? NO_FORM : form));
}

export class Cells {
  grids = h("div");
  detail = h("div.detail", { hidden: true });
  /** @type {Map<string, {box: HTMLElement, input: HTMLInputElement, mark: HTMLElement}>} */
  #drawn = new Map();
  /** @type {Table | null} */
  #table = null;
  /** @type {string | null} */
  #current = null;
  /** The cell whose text has been typed in, and not yet stored. @type {string | null} */
  #editing = null;
  #store;
  #refuse;

  /**
   * @param {(cell: string, forms: string[]) => unknown} store
   * @param {(message: string) => unknown} refuse
   */
  constructor(store, refuse) {
    this.#store = store;
    this.#refuse = refuse;
    // A button takes no focus from the cell, whose typing would be stored and the button redrawn before its click.
    this.detail.addEventListener("mousedown", (event) => event.preventDefault());
    addEventListener("pagehide", () => this.commit());
  }

  /**
   * @param {Table} table
   * @param {boolean} anew whether it is another table, and not this one with new forms
   */
  show(table, anew) {
    const sameCells = !anew && String(Object.keys(table.cells)) === String([...this.#order()]);
    const focused = !anew && this.grids.contains(document.activeElement) ? this.#current : null;
    if (!sameCells) this.commit();
    this.#table = table;
    if (anew) this.#current = null;
    if (!sameCells) {
      this.#drawn = new Map();
      fill(
        this.grids,
        drawBlocks(table.blocks, (name) => this.#makeCell(name)),
      );
    }
    this.redraw();
    if (!sameCells && focused) this.focus(focused);
  }

  redraw() {
    for (const name of this.#drawn.keys()) this.#drawCell(name);
    this.#drawDetail();
  }

  /** @param {string | null} name */
  focus(name) {
    this.#drawn.get(name ?? "")?.input.focus();
  }

  /** Store what has been typed. False where it is refused. */
  commit() {
    const name = this.#editing;
    if (name === null) return true;
    this.#editing = null;
    const forms = formsIn(this.#drawn.get(name)?.input.value ?? "");
    const length = Math.max(0, ...forms.map((form) => [...form.normalize()].length));
    if (length > LONGEST_FORM) {
      this.#drawCell(name);
      this.#refuse(`That entry has ${length} letters, and a form may have ${LONGEST_FORM}. It was not stored.`);
      return false;
    }
    this.#store(name, forms);
    return true;
  }

  #order() {
    return Object.keys(this.#table?.cells ?? {});
  }

  /** @param {string} name */
  #cell(name) {
    return /** @type {Table} */ (this.#table).cells[name];
  }

  /** @param {string} name */
  #drawCell(name) {
    const drawn = this.#drawn.get(name);
    if (!drawn) return;
    const cell = this.#cell(name);
    drawn.box.dataset.source = cell.source;
    drawn.box.classList.toggle("doubtful", isDoubtful(cell));
    drawn.box.classList.toggle("marked", name === this.#table?.marked);
    if (this.#editing === name) return;
    drawn.input.value = cell.forms.join(", ");
    drawn.input.size = Math.max(6, drawn.input.value.length);
    if (drawn.input === document.activeElement) drawn.input.select();
    fill(drawn.mark, markOf(cell));
  }

  /**
   * @param {string} name
   * @param {string[]} forms
   */
  #choose(name, forms) {
    this.#editing = null;
    this.#store(name, forms);
  }

  /**
   * @param {string} name
   * @param {number} step
   */
  #move(name, step) {
    const order = this.#order();
    this.focus(order[order.indexOf(name) + step]);
  }

  /** Store what was typed, or else what is shown, and go on. @param {string} name */
  #accept(name) {
    if (this.#editing !== name && canAccept(this.#cell(name))) this.#store(name, this.#cell(name).forms);
    if (this.commit()) this.#move(name, 1);
  }

  /**
   * @param {string} name
   * @param {HTMLInputElement} input
   * @param {KeyboardEvent} event
   */
  #onKey(name, input, event) {
    if (composing(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    const allSelected = (input.selectionEnd ?? 0) - (input.selectionStart ?? 0) === input.value.length;
    const untouched = this.#editing !== name && allSelected;
    const alternative = /^[1-9]$/.test(event.key) && this.#cell(name).alternatives[Number(event.key) - 1];
    if (event.key === "Enter") this.#accept(name);
    else if (event.key === "ArrowDown") this.#move(name, 1);
    else if (event.key === "ArrowUp") this.#move(name, -1);
    else if (untouched && event.key === "Delete") this.#choose(name, []);
    else if (untouched && alternative) this.#choose(name, [alternative[0]]);
    else if (event.key === "Escape") {
      this.#editing = null;
      this.#drawCell(name);
    } else return;
    event.preventDefault();
  }

  /** @param {string} name */
  #makeCell(name) {
    const input = h("input.language", {
      dir: "auto",
      spellcheck: "false",
      autocomplete: "off",
      autocapitalize: "off",
      "aria-label": this.#cell(name).name,
      "data-cell": name,
    });
    input.addEventListener("keydown", (event) => this.#onKey(name, input, event));
    input.addEventListener("blur", () => this.commit());
    input.addEventListener("input", () => {
      this.#editing = name;
    });
    input.addEventListener("focus", () => {
      input.select();
      this.#current = name;
      this.#drawDetail();
    });
    const mark = h("small");
    const box = h("td.cell", { onclick: () => input.focus() }, h("div", {}, input, mark));
    this.#drawn.set(name, { box, input, mark });
    return box;
  }

  #drawDetail() {
    const name = this.#current;
    this.detail.hidden = !name || !this.#drawn.has(name);
    if (!name || this.detail.hidden) return;
    const cell = this.#cell(name);
    const origin = cell.source === "others" ? `Given by ${cell.people.join(", ")}.` : ORIGINS[cell.source];
    const alternatives = cell.alternatives.map(([form, chance], i) => {
      const share = cell.confidence !== null && h("small", {}, ` ${percent(chance)}`);
      return button([h("kbd", {}, i + 1), " ", h("bdi.language", {}, form), share], () => this.#choose(name, [form]));
    });
    fill(
      this.detail,
      h(
        "div",
        {},
        h("b", {}, cell.name),
        h("span.hint", {}, ` ${name} · `, cell.forms[0] && origin, " ", cell.warning),
      ),
      h(
        "div.bar",
        {},
        button(["Accept ", h("kbd", {}, "Enter")], () => this.#accept(name)),
        alternatives,
        button(["No such form ", h("kbd", {}, "-")], () => this.#choose(name, [NO_FORM])),
        cell.source === "mine" && button(["Withdraw ", h("kbd", {}, "Del")], () => this.#choose(name, [])),
        h("span.hint", {}, KEYS),
      ),
    );
  }
}
