// What the server sends about paradigms; see ui/table_view.py.

/** @typedef {{row: number, column: number, height: number, width: number, heading: string?, cell: string?}} Box */
/** @typedef {{section: string, title: string, heading_rows: number, boxes: Box[]}} Block */
/**
 * @typedef {object} Cell
 * @property {string} name
 * @property {string[]} forms
 * @property {"guess" | "mine" | "others" | "texts" | "model" | "clicked"} source
 * @property {string[]} people
 * @property {string} stored_as
 * @property {number | null} confidence
 * @property {[string, number][]} alternatives
 * @property {string} warning
 */
/**
 * @typedef {object} Table
 * @property {string} lemma
 * @property {string} pos
 * @property {[string, string][]} parts_of_speech
 * @property {Block[]} blocks
 * @property {Record<string, Cell>} cells
 * @property {string} origin
 * @property {string} language
 * @property {string | null} project
 * @property {string | null} question
 * @property {string | null} marked
 * @property {string} remark
 * @property {string | null} missing_cell
 */
/** A project by its id, or a language by its name. @typedef {{project?: string, language: string}} Choice */
/** @typedef {{form: string, upos: string, feats: string}} Word */
/** Lemma, form and cell. @typedef {[string, string, string]} Row */
/**
 * What a panel of the tab can know and do.
 * @typedef {object} Context
 * @property {Choice} choice
 * @property {Table | null} table the one that is open
 * @property {string[]} languages
 * @property {string} [lemmas] whose tables to offer for download
 * @property {(message: string, lemma?: string) => unknown} done goes back to the table, or to another lemma's
 */

export const NO_FORM = "—";
export const LONGEST_FORM = 100;

export const FORMATS = [
  ["docx", "Word"],
  ["xlsx", "Spreadsheet, as grids"],
  ["tex", "LaTeX"],
  ["list.xlsx", "Spreadsheet, one form a row"],
  ["csv", "CSV, one form a row"],
  ["tsv", "UniMorph TSV"],
];
