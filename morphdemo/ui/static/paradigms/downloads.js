// Many tables in one file, the known forms alone, and a sheet to take to a speaker.

import * as outbox from "../outbox.js";
import { button, download, fill, h, labelled, messageOf, post, primaryButton, select } from "../page.js";
import { forget, keptRows } from "./kept.js";
import { FORMATS } from "./records.js";

const PARTS_OF_SPEECH = [
  ["", "guess for each"],
  ["V", "verbs"],
  ["N", "nouns"],
  ["ADJ", "adjectives"],
];
const LIST_FORMATS = [
  ["xlsx", "Spreadsheet"],
  ["csv", "CSV"],
  ["tsv", "UniMorph TSV"],
];

/** @param {import("./records.js").Context} context */
export function downloadsPanel({ choice, table, done, lemmas: offered = "listed" }) {
  const message = h("div", { role: "status" });

  /**
   * @param {string} action
   * @param {() => object} options
   */
  const fetcher = (action, options) => async () => {
    fill(message, h("p.notice", {}, "Making the file…"));
    try {
      if (choice.project) await outbox.flush();
      await download(await post(action, { ...choice, known: keptRows(choice), ...options() }));
      fill(message);
    } catch (error) {
      fill(message, h("p.problem", {}, messageOf(error)));
    }
  };

  const sources = [
    ["listed", "The lemmas listed below"],
    ["known", "Every lemma that has known forms"],
    ...(choice.project ? [["dictionary", "Every headword of the dictionary"]] : []),
  ];
  const lemmas = select(sources, offered);
  const text = h("textarea.language", { rows: 5, dir: "auto", spellcheck: "false" }, table?.lemma);
  const pos = select(PARTS_OF_SPEECH, "");
  const format = select(FORMATS, "xlsx");
  const listed = h("div.stack", {}, labelled("Lemmas, one a line", text), labelled("Their part of speech", pos));
  listed.hidden = lemmas.value !== "listed";
  lemmas.addEventListener("change", () => {
    listed.hidden = lemmas.value !== "listed";
  });
  const many = () => ({ lemmas: lemmas.value, text: text.value, pos: pos.value || null, format: format.value });
  const tables = h(
    "div.card.stack",
    {},
    h("h3", {}, "Many tables"),
    labelled("Which words", lemmas),
    listed,
    labelled("File type", format, "Every file tells attested forms from guesses."),
    h("div", {}, primaryButton("Download all their tables", fetcher("tables-file", many))),
  );

  const askNext = fetcher("questions-file", () => ({ lemma: table?.lemma, pos: table?.pos }));
  const questions = h(
    "div.card",
    {},
    h("h3", {}, "What to ask a speaker next"),
    h("p", {}, "A Word sheet to print, with the cells that would teach the model most. It shows no guesses."),
    button("Download the questions", askNext),
  );

  const listFormat = select(LIST_FORMATS, "xlsx", { "aria-label": "Type of list" });
  const saveForms = fetcher("forms-file", () => ({ format: listFormat.value }));
  const forgetAll = () => {
    if (!confirm(`Forget every ${choice.language} form that was typed or added in this browser?`)) return;
    forget(choice.language);
    done("The forms are forgotten.");
  };
  const forms = h(
    "div.card",
    {},
    h("h3", {}, "The known forms alone"),
    h("p", {}, "What people typed, accepted or added, one form a row."),
    h(
      "div.bar",
      {},
      listFormat,
      button("Download the forms", saveForms),
      !choice.project && button("Forget them", forgetAll),
    ),
  );
  return h("div", {}, h("div.columns", {}, tables, h("div.stack", {}, questions, forms, message)));
}
