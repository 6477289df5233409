// One lemma's table, with what can be done to it.

import { combobox } from "../combobox.js";
import * as outbox from "../outbox.js";
import { button, copyButton, download, fill, h, linkButton, messageOf, post, select } from "../page.js";
import { noModel, startProject } from "../session.js";
import { Cells, canAccept } from "./cells.js";
import { keep, keptRows } from "./kept.js";
import { FORMATS } from "./records.js";

/** @typedef {import("./records.js").Table} Table */
/**
 * @typedef {object} Question
 * @property {import("./records.js").Choice} choice
 * @property {string} lemma
 * @property {string} [pos]
 * @property {import("./records.js").Word} [word]
 * @property {string[]} [added] cells that the table would not have otherwise
 */

export class OpenTable {
  element = h("div", { id: "table" });
  /** @type {Table | null} */
  table = null;
  /** @type {Question | null} */
  #question = null;
  #asked = 0;
  #header = h("div");
  #advice = h("div");
  #message = h("div.message", { role: "status" });
  #saving = outbox.status();
  #format = select(FORMATS, "docx", { "aria-label": "Format" });
  #cells = new Cells(
    (cell, forms) => this.#store({ [cell]: forms }),
    (message) => this.#complain(message),
  );
  #define;

  /** @param {() => unknown} define opens the definition of the project's tables */
  constructor(define) {
    this.#define = define;
    outbox.listen((news) => news.refused && this.refresh());
  }

  /** @param {Question | null} question */
  open(question) {
    this.#cells.commit();
    this.#question = question;
    // The old table goes at once, so that nothing is typed into it for another language.
    this.table = null;
    this.#asked++;
    fill(this.#message);
    fill(this.element, !question && h("p.hint", {}, "Type a word's dictionary form to see its whole table."));
    return this.#load(true);
  }

  refresh() {
    return this.#load(!this.table);
  }

  /** @param {import("../page.js").Content} message */
  say(message) {
    fill(this.#message, message && h("div.notice", {}, message));
  }

  /** @param {unknown} error */
  #complain(error) {
    fill(this.#message, h("div.problem", {}, messageOf(error)));
  }

  #request() {
    const { choice, lemma, pos, word, added = [] } = /** @type {Question} */ (this.#question);
    const spelling = this.table?.lemma ?? lemma;
    const known = [...keptRows(choice, spelling), ...added.map((cell) => [spelling, "", cell])];
    return { ...choice, lemma, pos, word, known };
  }

  /** @param {boolean} anew */
  async #load(anew) {
    const question = this.#question;
    if (!question) return;
    const number = ++this.#asked;
    this.element.setAttribute("aria-busy", "true");
    try {
      if (question.choice.project) await outbox.flush();
      if (number !== this.#asked) return;
      const answer = await post("table", this.#request());
      if (number !== this.#asked) return;
      if (answer.lacks) this.#showLack(answer.lacks, question);
      else this.#show(answer, question, anew || !this.table);
    } catch (error) {
      if (number !== this.#asked) return;
      if (!this.table) fill(this.element, this.#message);
      this.#complain(error);
    } finally {
      if (number === this.#asked) this.element.removeAttribute("aria-busy");
    }
  }

  /**
   * @param {"model" | "table"} lack
   * @param {Question} question
   */
  #showLack(lack, { choice }) {
    this.table = null;
    const define = button("Define the tables", this.#define);
    const noTable = h("p.notice", {}, "This project has no such table yet. Say which forms its words have. ", define);
    fill(this.element, lack === "model" ? noModel("inflector", choice.language) : noTable);
  }

  /**
   * @param {Table} table
   * @param {Question} question
   * @param {boolean} anew
   */
  #show(table, question, anew) {
    this.table = table;
    question.pos = table.pos; // an edit must not turn it into another table
    this.#cells.show(table, anew);
    this.#drawAdvice(table);
    if (!anew) return;
    this.#drawHeader(table, question);
    const footer = h("div.footer", {}, this.#message, this.#cells.detail);
    const parts = [this.#header, this.#advice, this.#saving.refused, this.#cells.grids, this.#cellAdder(table), footer];
    fill(this.element, parts);
    this.element.querySelector(".marked")?.scrollIntoView({ block: "center" });
  }

  /** @param {Record<string, string[]>} changes no forms withdraws one's entry */
  #store(changes) {
    const table = this.table;
    if (!table) return;
    const cells = Object.entries(changes)
      .filter(([name, forms]) => forms.length || table.cells[name].source === "mine")
      .map(([name, forms]) => {
        const cell = table.cells[name];
        const isMine = cell.source === "mine";
        const change = { cell: isMine ? cell.stored_as : name, forms, before: isMine ? cell.forms : [] };
        if (forms.length) Object.assign(cell, { forms, source: "mine", stored_as: change.cell, alternatives: [] });
        else cell.source = "guess";
        return change;
      });
    this.say("");
    this.#cells.redraw();
    if (!cells.length) return;
    const summary = `${table.lemma}: ${cells.flatMap((change) => change.forms).join(", ")}`;
    if (table.project) outbox.send({ type: "forms", project: table.project, lemma: table.lemma, cells, summary });
    else keep(table.language, table.lemma, Object.fromEntries(cells.map((change) => [change.cell, change.forms])));
    this.#load(false);
  }

  #acceptAll() {
    const open = Object.entries(this.table?.cells ?? {}).filter(([, cell]) => canAccept(cell));
    this.#store(Object.fromEntries(open.map(([name, cell]) => [name, cell.forms])));
  }

  /** @param {() => Promise<unknown>} work */
  #guarded(work) {
    return () => work().catch((error) => this.#complain(error));
  }

  /** @param {boolean} redo */
  async #stepHistory(redo) {
    await outbox.flush();
    const step = await post("history", { project: this.table?.project, redo });
    const nothing = `There is nothing to ${redo ? "redo" : "undo"}.`;
    await this.#load(false);
    this.say(step.title ? `${redo ? "Redone" : "Undone"}: ${step.title}.` : nothing);
  }

  /** @param {string} cell */
  async #addCell(cell) {
    const question = /** @type {Question} */ (this.#question);
    question.added = [...(question.added ?? []), cell];
    await this.#load(false);
    this.#cells.focus(cell);
    this.say("The cell stays in this word's table once you type or accept a form for it.");
  }

  /** @param {Table} table */
  #cellAdder(table) {
    /** @type {{title: string, cell: string}[]} */
    let others = [];
    /** @type {(name?: string) => Promise<unknown>} */
    const add = (name = input.value) =>
      this.#guarded(async () => {
        const cell = await post("name-cell", { ...this.#request(), pos: table.pos, name });
        input.value = "";
        await this.#addCell(cell);
      })();
    const { element, input } = combobox({
      label: "A missing cell",
      choices: () => others.filter(({ cell }) => !this.table?.cells[cell]),
      onChoose: (choice) => add(choice?.cell),
      attributes: { placeholder: "vocative singular", size: 34 },
    });
    post("other-cells", this.#request())
      .then((/** @type {string[][]} */ cells) => {
        others = cells.map(([cell, title]) => ({ cell, title }));
      })
      .catch(() => {}); // a cell can still be named in words
    const adder = button("Add the cell", () => add());
    return h("div.bar.adder", {}, h("span.hint", {}, "Is a form missing?"), element, adder);
  }

  /** @param {Table} table */
  #drawAdvice(table) {
    const { question, missing_cell: missing } = table;
    const collect = linkButton("start a project", () => startProject({ language: table.language }));
    const kept = [" What you type stays in this browser; ", collect, " to collect it."];
    const next = question && linkButton(table.cells[question].name, () => this.#cells.focus(question));
    const add = missing && !table.cells[missing] && button("Add its cell", () => this.#addCell(missing));
    fill(
      this.#advice,
      h("p.hint", {}, table.origin, !table.project && kept, next && [" Ask a speaker next: ", next]),
      table.remark && h("p.notice.remark", {}, table.remark, " ", add),
    );
  }

  /**
   * @param {Table} table
   * @param {Question} question
   */
  #drawHeader(table, question) {
    const partsOfSpeech = table.parts_of_speech.map(([pos, name]) => {
      const onclick = async () => {
        await this.open({ ...question, pos, added: [] });
        /** @type {HTMLElement | null} */ (this.#header.querySelector("[aria-pressed=true]"))?.focus();
      };
      return h("button", { type: "button", "aria-pressed": String(pos === table.pos), onclick }, name);
    });
    /** @type {(action: string, more?: object) => Promise<string>} */
    const fetchSaved = async (action, more) => {
      if (table.project) await outbox.flush();
      return post(action, { ...this.#request(), ...more });
    };
    const save = this.#guarded(async () => download(await fetchSaved("table-file", { format: this.#format.value })));
    const undo = this.#guarded(() => this.#stepHistory(false));
    const redo = this.#guarded(() => this.#stepHistory(true));
    fill(
      this.#header,
      h(
        "div.bar",
        {},
        h("h2.language", { dir: "auto" }, table.lemma),
        h("div.bar", { role: "group", "aria-label": "Part of speech" }, partsOfSpeech),
        h("span.gap"),
        table.project && [this.#saving.state, button("Undo", undo), button("Redo", redo)],
        button("Accept all", () => this.#acceptAll(), "Confirm every form that the table shows"),
        this.#format,
        button("Download", save),
        copyButton(
          "Copy LaTeX",
          () => fetchSaved("table-latex"),
          (note) => this.say(note),
        ),
      ),
    );
  }
}
