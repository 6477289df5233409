// Adding known forms from files, or from a grid pasted out of a spreadsheet.

import { count, fill, h, labelled, messageOf, post, primaryButton, table, upload } from "../page.js";
import { keepRows } from "./kept.js";

/**
 * @typedef {object} Imported
 * @property {number} forms
 * @property {number} lemmas
 * @property {number} guesses
 * @property {string[]} passed_over
 * @property {string[]} new_cells
 * @property {string[][]} preview
 * @property {import("./records.js").Row[]} rows
 */

const EXAMPLE = "stůl\tsingular\tplural\nnominative\tstůl\tstoly\ngenitive\tstolu\tstolů";
const PAUSE_MS = 300;
const NAMED_CELLS = 5;

/** @param {import("./records.js").Context} context */
export function importingPanel({ choice, table: openTable, done }) {
  const text = h("textarea.language", { rows: 8, wrap: "off", spellcheck: "false", placeholder: EXAMPLE });
  const picker = h("input", { type: "file", multiple: true });
  const encoding = h("input", { type: "text", placeholder: "UTF-8", size: 14 });
  const lemma = h("input.language", { type: "text", dir: "auto", value: openTable?.lemma, size: 14 });
  const checked = h("input", { type: "checkbox" });
  const acceptance = h("label", { hidden: true }, checked, "I have checked the guesses: count them as known forms");
  const result = h("div", { role: "status" });
  const add = primaryButton("Add these forms", keep);
  add.disabled = true;
  /** @type {Promise<string[]>} */
  let files = Promise.resolve([]);
  let asked = 0;
  let timer = 0;

  /**
   * @param {boolean} keep
   * @returns {Promise<Imported>}
   */
  async function read(keep) {
    const options = { encoding: encoding.value, lemma: lemma.value, accept_guesses: checked.checked };
    return post("import-forms", { ...choice, ...options, text: text.value, files: await files, keep });
  }

  /** @param {Imported} imported */
  function describe({ forms, lemmas, guesses, passed_over, new_cells, preview }) {
    const rows = preview.map(([lemma, form, name]) => [
      h("bdi.language", {}, lemma),
      h("bdi.language", {}, form),
      name,
    ]);
    const named = new_cells.slice(0, NAMED_CELLS).join("; ") + (new_cells.length > NAMED_CELLS ? "; …" : "");
    return [
      h("h3", {}, `${count(forms, "form")} of ${count(lemmas, "lemma")}`),
      guesses > 0 &&
        !checked.checked &&
        h(
          "p.notice",
          {},
          `Left out as a model's guesses: ${count(guesses, "form")}. If you corrected one in the file, set its `,
          "confidence to 1, or in a grid remove its (?).",
        ),
      passed_over.map((name) => h("p.notice", {}, `The sheet “${name}” holds no paradigms, and is passed over.`)),
      named && h("p.notice", {}, `New to the tables: ${named}.`),
      forms > 0 && table([["Lemma", "Form", "Cell"], ...rows]),
    ];
  }

  async function preview() {
    const number = ++asked;
    add.disabled = true;
    try {
      const imported = await read(false);
      if (number !== asked) return;
      acceptance.hidden = !imported.guesses;
      add.disabled = !imported.forms;
      fill(result, describe(imported));
    } catch (error) {
      if (number === asked) fill(result, h("p.problem", {}, messageOf(error)));
    }
  }

  async function keep() {
    add.disabled = true;
    try {
      const imported = await read(true);
      keepRows(choice.language, imported.rows);
      const where = choice.project ? "to the project" : "in this browser";
      done(`Added ${count(imported.forms, "form")} ${where}.`, imported.preview[0]?.[0]);
    } catch (error) {
      fill(result, h("p.problem", {}, messageOf(error)));
    }
  }

  picker.addEventListener("change", () => {
    files = upload(picker.files ?? []);
    preview();
  });
  checked.addEventListener("change", preview);
  for (const field of [text, encoding, lemma]) {
    field.addEventListener("input", () => {
      add.disabled = true;
      clearTimeout(timer);
      timer = setTimeout(preview, PAUSE_MS);
    });
  }
  const layouts = "Cases down and numbers across, one row a lemma, or the columns lemma, form and tags.";
  const form = h(
    "div.stack",
    {},
    labelled("Paste from a spreadsheet", text, layouts),
    labelled("Or choose files: xlsx, CSV or TSV", picker),
    h("div.bar", {}, labelled("Lemma, if a grid does not name it", lemma), labelled("The files' encoding", encoding)),
    acceptance,
    h("div", {}, add),
  );
  return h("div.columns", {}, form, result);
}
