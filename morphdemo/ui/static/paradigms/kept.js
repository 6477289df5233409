// Outside a project, the forms that a person gives stay in this browser.

import { inBrowser } from "../storage.js";

/** @typedef {import("./records.js").Row} Row */
/** @typedef {Record<string, string[]>} FormsByCell */

/** @param {string} language */
const prefix = (language) => `morphdemo-forms ${language} `;

/** Looser than any language's way of matching lemmas; the server decides. @param {string} lemma */
const outline = (lemma) =>
  lemma
    .normalize("NFD")
    .toUpperCase()
    .replace(/\P{L}|ʼ/gu, "");

/** @param {string} language */
function keysOf(language) {
  return inBrowser.keys().filter((key) => key.startsWith(prefix(language)));
}

/**
 * @param {import("./records.js").Choice} choice
 * @param {string} [lemma] all of them without it
 * @returns {Row[]}
 */
export function keptRows({ project, language }, lemma) {
  if (project) return [];
  return keysOf(language).flatMap((key) => {
    const keptLemma = key.slice(prefix(language).length);
    if (lemma !== undefined && outline(keptLemma) !== outline(lemma)) return [];
    const cells = Object.entries(/** @type {FormsByCell} */ (inBrowser.get(key) ?? {}));
    return cells.flatMap(([cell, forms]) => forms.map((form) => /** @type {Row} */ ([keptLemma, form, cell])));
  });
}

/**
 * @param {string} language
 * @param {string} lemma
 * @param {FormsByCell} changes no forms empties a cell
 */
export function keep(language, lemma, changes) {
  const key = prefix(language) + lemma;
  /** @type {FormsByCell} */
  const cells = { ...inBrowser.get(key), ...changes };
  const filled = Object.entries(cells).filter(([, forms]) => forms.length);
  if (filled.length) inBrowser.set(key, Object.fromEntries(filled));
  else inBrowser.delete(key);
}

/**
 * @param {string} language
 * @param {Row[]} rows
 */
export function keepRows(language, rows) {
  for (const [lemma, ofLemma] of Map.groupBy(rows, (row) => row[0])) {
    const cells = [...Map.groupBy(ofLemma, (row) => row[2])];
    keep(language, lemma, Object.fromEntries(cells.map(([cell, same]) => [cell, same.map((row) => row[1])])));
  }
}

/** @param {string} language */
export function forget(language) {
  for (const key of keysOf(language)) inBrowser.delete(key);
}
