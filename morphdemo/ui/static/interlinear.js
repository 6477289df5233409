// Words in columns and tiers in labelled rows, as in interlinear text. Tag and Annotate both draw words with it.

import { describe, featureOrder, plainName, shortName } from "./glossary.js";
import { DOUBTFUL, direction, fill, h, percent } from "./page.js";

/** @typedef {"morphemes" | "lemma" | "gloss" | "pos" | "features"} Row */
/**
 * One value of a word. A guess is drawn as one; so is doubt, where the confidence is low.
 * @typedef {{value: string, confidence?: number | null, guess?: boolean}} Value
 */
/** @typedef {{form: string, gloss: string, boundary: string, confidence?: number | null, guess?: boolean}} Morpheme */
/**
 * @typedef {object} Card
 * @property {string} form
 * @property {string} [token] the contraction that the word is part of
 * @property {"suggested" | "accepted" | "corrected"} [state] left out where nothing is reviewed, as in Tag
 * @property {Morpheme[]} [morphemes]
 * @property {Value} [lemma]
 * @property {Value} [gloss]
 * @property {Value} [pos] a UPOS tag
 * @property {(Value & {name: string})[]} [features]
 */
/**
 * @typedef {object} Layout
 * @property {Row[]} rows
 * @property {boolean} [percentages] beside every value, with one feature a line
 */

const MARKS = { accepted: "✓", corrected: "✎", suggested: "" };
const GAP = "…";

/** @param {{confidence?: number | null}} value */
export const isDoubtful = ({ confidence }) => (confidence ?? 1) < DOUBTFUL;

/**
 * @param {Omit<Value, "value">} value
 * @param {import("./page.js").Content} text
 * @param {Layout} layout
 * @param {string} [meaning]
 */
function drawValue(value, text, layout, meaning) {
  const doubtful = isDoubtful(value);
  const chance = typeof value.confidence === "number" ? percent(value.confidence) : "";
  const note = [doubtful && "?", layout.percentages && chance].filter(Boolean).join(" ");
  const title = [meaning, chance && `${chance} sure`].filter(Boolean).join(" · ");
  const classes = [value.guess && "guess", doubtful && "doubtful"].filter(Boolean).join(".");
  return h(`span.value.${classes}`, { title }, h("bdi", {}, text), note && h("small", {}, note));
}

/**
 * The row's name is drawn in the margin by the stylesheet, once for each line of words.
 * @param {string} kind
 * @param {string} name
 * @param {import("./page.js").Content[]} content
 */
const row = (kind, name, ...content) => h(`div.tier.tier-${kind}`, { "data-name": name }, content);

/** A gloss with its grammatical labels in small capitals. @param {string} gloss */
export function glossText(gloss) {
  const pieces = gloss.split(/((?<![\p{L}\p{M}])\d*\p{Lu}[\p{Lu}\d]*(?![\p{L}\p{M}]))/u);
  return pieces.map((piece, i) => (i % 2 && piece !== "I" ? h("span.category", {}, piece) : piece));
}

/** @type {Record<Row, (card: Card, layout: Layout) => HTMLElement>} */
const ROWS = {
  morphemes({ morphemes }, layout) {
    const columns = (morphemes ?? []).map((morpheme) => {
      const form = drawValue({ guess: morpheme.guess }, morpheme.form && morpheme.boundary + morpheme.form, layout);
      const gloss = drawValue(morpheme, [morpheme.boundary, glossText(morpheme.gloss || GAP)], layout);
      return [form, gloss];
    });
    const drawn = (columns.length ? columns : [[]]).map(([form, gloss]) =>
      h("div.morpheme", {}, row("morpheme", "Morphemes", form), row("morpheme-gloss", "Glosses", gloss)),
    );
    return h("div.morphemes", {}, drawn);
  },
  lemma: ({ lemma }, layout) => row("lemma", "Lemma", lemma?.value && drawValue(lemma, lemma.value, layout)),
  gloss: ({ gloss }, layout) => row("gloss", "Meaning", gloss?.value && drawValue(gloss, `‘${gloss.value}’`, layout)),
  pos({ pos }, layout) {
    // Spelt out, it would make a full stop wider than most words.
    const nameOf = pos?.value === "PUNCT" ? shortName : plainName;
    const name = pos?.value ? nameOf("POS", pos.value) : GAP;
    return row("pos", "Part of speech", pos && drawValue(pos, name, layout, pos.value));
  },
  features({ features }, layout) {
    const values = [...(features ?? [])]
      .sort((a, b) => featureOrder(a.name, b.name))
      .map((feature) => {
        const text = (layout.percentages ? plainName : shortName)(feature.name, feature.value);
        return drawValue(feature, text, layout, describe(feature.name, feature.value));
      });
    return row(layout.percentages ? "features.spelt-out" : "features", "Features", values);
  },
};

/**
 * Draw a word into its column, which keeps its listeners and its focus.
 * @param {HTMLElement} column a `div.word`
 * @param {Card} card
 * @param {Layout} layout
 */
export function drawWord(column, card, layout) {
  const token = card.token && h("small.token", { title: `Part of ${card.token}` }, "‹ ", h("bdi", {}, card.token));
  const mark = card.state && h("span.mark", { title: card.state }, MARKS[card.state]);
  if (card.state) column.dataset.state = card.state;
  const tiers = layout.rows.map((name) => ROWS[name](card, layout));
  return fill(column, row("form", "Word", h("bdi", {}, card.form), token, mark), tiers);
}

/**
 * A sentence. Its children are the words' columns, in order; give the chosen one the class `current`.
 * @param {Card[]} cards
 * @param {Layout} layout
 */
export function interlinear(cards, layout) {
  const columns = cards.map((card) => drawWord(h("div.word"), card, layout));
  return h("div.interlinear", { dir: direction(cards.map((card) => card.form)) }, columns);
}
