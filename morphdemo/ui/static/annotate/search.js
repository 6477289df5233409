// The concordance, and changes to all of its hits.

import { newId } from "../outbox.js";
import { button, count, direction, fill, h, labelled, post, primaryButton, select, table } from "../page.js";
import { showExamples } from "./examples.js";
import { attempt, problemLine, submitButton } from "./forms.js";
import { distinct } from "./inventory.js";
import { drawValues } from "./words.js";

/** @typedef {import("./words.js").Values} Values */
/** @typedef {{sentence: string, place: number, forms: string[]}} Place */
/** @typedef {Place & {values: Values, after: Values, translation: string, left_out: boolean}} Line */
/** @typedef {{total: number, left_out: number, lines: Line[], hint: string, fingerprint: number}} Concordance */
/** @typedef {{by: string, text: string, change?: string, rename?: string}} Query */

const FIELDS = [
  ["any", "Anywhere"],
  ["form", "Word"],
  ["lemma", "Lemma"],
  ["feature", "Part of speech or feature"],
  ["morpheme", "Morpheme"],
  ["gloss", "Gloss"],
  ["translation", "Translation"],
];
const CHANGES = [
  ["change", "Change the hits to"],
  ["rename", "Rename it, for everyone, to"],
];
const CHANGE_HELP =
  "Write a change as in the grid: pl, verb, -gender, Tone=High, lemma=ser, gloss=PST. You see a preview first.";
const CONTEXT_WORDS = 6;
/** A search is still there after a visit to one of its hits. @type {Map<string, Query>} */
const lastQueries = new Map();

/**
 * A word among its neighbours, as a link to its sentence.
 * @param {import("./project.js").Context} context
 * @param {Place} where
 */
export function inContext({ open }, { sentence, place, forms }) {
  const before = forms.slice(Math.max(0, place - CONTEXT_WORDS), place).join(" ");
  const after = forms.slice(place + 1, place + 1 + CONTEXT_WORDS).join(" ");
  const words = place < 0 ? forms.join(" ") : [before, " ", h("mark", {}, forms[place]), " ", after];
  return h("button.context.language", { dir: direction(forms), onclick: () => open(sentence, place) }, words);
}

/**
 * @param {import("./project.js").Context} context
 * @param {Query} [wanted]
 */
export function view(context, wanted = lastQueries.get(context.project)) {
  const { project, say, changed } = context;
  const text = h("input.gap", { type: "search", dir: "auto", value: wanted?.text, "data-first": true });
  const by = select(FIELDS, wanted?.by);
  const kind = select(CHANGES, "change", { "aria-label": "Kind of change" });
  const change = h("input", { dir: "auto", "aria-label": "Change to" });
  const problem = problemLine();
  const summary = h("div.bar.summary", { role: "status" });
  const hits = h("div.hits");
  const query = () => ({ by: by.value, text: text.value });

  /**
   * @param {Concordance} found
   * @param {boolean} isPreview
   */
  function drawHits({ lines }, isPreview) {
    const isTranslated = !isPreview && lines.some((line) => line.translation);
    const rows = lines.map((line) => [
      [inContext(context, line), line.left_out && h("span.hint", {}, " (left out)")],
      line.place >= 0 && drawValues(line.values),
      isPreview ? drawValues(line.after) : h("bdi.hint", {}, line.translation),
    ]);
    const last = isPreview ? "Becomes" : isTranslated && "Translation";
    fill(hits, rows.length > 0 && table([["In context", "Analysis", last], ...rows]));
  }

  /** @param {Concordance} found */
  const remarks = ({ total, left_out, lines }) => [
    left_out > 0 && `, ${left_out.toLocaleString("en")} of them in left-out sentences`,
    total > lines.length ? `. The first ${lines.length} are shown.` : ".",
  ];

  /** @returns {Promise<void>} */
  async function find() {
    const asked = query();
    lastQueries.set(project, asked);
    /** @type {Concordance} */
    const found = await post("search", { project, ...asked });
    // The form ignores Enter while it waits, so a newer query is taken up here.
    if (JSON.stringify(asked) !== JSON.stringify(query())) return find();
    const sentences = distinct(found.lines.map((line) => line.sentence));
    const quote = button("Quote as examples…", () => showExamples(hits, project, sentences));
    fill(summary, found.total ? [h("span", {}, count(found.total, "hit"), remarks(found)), quote] : found.hint);
    drawHits(found, false);
    changeForm.hidden = !found.total;
  }

  async function undo() {
    await context.stepHistory(false);
    changed();
    await find();
  }

  async function preview() {
    const request = { project, ...query(), [kind.value]: change.value };
    /** @type {Concordance} */
    const found = await post("search", request);
    const id = newId();
    async function carryOut() {
      await post("search", { ...request, fingerprint: found.fingerprint, id });
      changed();
      say("");
      fill(summary, `Changed ${count(found.total, "word")}.`, button("Undo", attempt(problem, undo)));
      fill(hits);
    }
    const confirm = primaryButton(`Change all ${found.total.toLocaleString("en")}`, attempt(problem, carryOut));
    const wouldChange = h("span", {}, `${count(found.total, "word")} would change`, remarks(found));
    fill(summary, found.total ? [wouldChange, h("span.gap"), confirm] : found.hint);
    drawHits(found, true);
  }

  const searchForm = h(
    "form.bar.query",
    { onsubmit: attempt(problem, find) },
    labelled("Search for", text),
    labelled("In", by),
    submitButton("Search"),
  );
  const changeForm = h(
    "form.bar.notice",
    { hidden: true, onsubmit: attempt(problem, preview) },
    kind,
    change,
    h("button", { type: "submit" }, "Preview"),
    h("span.hint", {}, CHANGE_HELP),
  );
  text.placeholder = "a word, a lemma, a morpheme, a gloss, or: noun pl";
  if (wanted) searchForm.dispatchEvent(new Event("submit"));
  return h("div.stack", { id: "search" }, searchForm, changeForm, problem, summary, hits);
}
