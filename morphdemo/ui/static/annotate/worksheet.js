// The sentence being annotated, and the edits made to it. The page shows an edit at once; the outbox saves it.

import * as outbox from "../outbox.js";
import {
  drawValues,
  guesses,
  isBlank,
  isFinished,
  isSettled,
  lacking,
  layoutOf,
  NO_VALUES,
  same,
  shown,
} from "./words.js";

/** @typedef {import("./words.js").Word} Word */
/** @typedef {import("./words.js").Tier} Tier */
/** @typedef {import("./words.js").Values} Values */
/** @typedef {{skipped: boolean, flagged: boolean, left_out: boolean, comment: string}} Flags */
/** @typedef {{key: string, text: string}} Neighbour */
/**
 * @typedef {object} Source
 * @property {number} id the text's
 * @property {string} title
 * @property {number} number within the text
 * @property {string} speaker
 * @property {number | null} begin in milliseconds
 * @property {number | null} end
 */
/**
 * @typedef {object} Sentence
 * @property {string} key
 * @property {number} number
 * @property {string} text
 * @property {string} translation
 * @property {Flags} flags
 * @property {string[]} left_out_by
 * @property {{form: string, settled: import("./words.js").Values}[]} overruled
 * @property {Tier[]} tiers
 * @property {Source} source
 * @property {Neighbour | null} previous
 * @property {Neighbour | null} following
 * @property {string | null} model
 * @property {Word[]} words
 */

/** @param {Word} word */
const formKey = (word) => word.form.normalize().toLowerCase();
/** @param {Partial<Values>} values */
const tiersOf = (values) => /** @type {Tier[]} */ (Object.keys(values));
/**
 * @param {Values} values
 * @param {Tier[]} tiers
 * @returns {Partial<Values>}
 */
const pick = (values, tiers) => Object.fromEntries(tiers.map((tier) => [tier, values[tier]]));

/**
 * The project's tiers, and any other that holds something here. A lemma may always be given a meaning.
 * @param {Sentence} sentence
 */
function tiersShown({ tiers, words }) {
  const takesMeanings = tiers.includes("lemma") && !tiers.includes("morphemes");
  const hasMeanings = takesMeanings || words.some((word) => shown(word).gloss);
  const isShown = (/** @type {Tier} */ tier) =>
    tiers.includes(tier) || words.some((word) => word.reviews[tier]) || (tier === "gloss" && hasMeanings);
  return tiersOf(NO_VALUES).filter(isShown);
}

/** A sentence in the grid. */
export class Worksheet {
  /**
   * @param {string} project
   * @param {Sentence} sentence
   */
  constructor(project, sentence) {
    this.project = project;
    this.sentence = sentence;
    this.words = sentence.words;
    this.tiers = tiersShown(sentence);
  }

  /** An optional meaning takes a row only where some word has one. */
  get layout() {
    const hasMeanings = this.sentence.tiers.includes("gloss") || this.words.some((word) => shown(word).gloss);
    return layoutOf(this.tiers.filter((tier) => tier !== "gloss" || hasMeanings));
  }

  get settled() {
    return this.words.every((word) => isSettled(word, this.tiers));
  }

  get finished() {
    return this.words.every(isFinished);
  }

  /**
   * @param {{type: string, [field: string]: unknown}} edit
   * @param {string} summary names the edit if it is refused
   */
  send(edit, summary) {
    return outbox.send({ ...edit, project: this.project, sentence: this.sentence.key, summary });
  }

  /**
   * Review some tiers of a word. The other tiers stay as they are, guesses included.
   * @param {Word} word
   * @param {Partial<Values>} values a blank one clears its tier
   */
  set(word, values) {
    const changed = tiersOf(values).filter((tier) => !same(values[tier], word.values[tier]));
    const cleared = tiersOf(values).filter((tier) => isBlank(tier, values));
    const wanted = { ...word.values, ...values };
    if (changed.length) this.#annotate([[word, pick(wanted, changed)]]);
    // Or the guess that was just deleted would come back.
    if (cleared.includes("gloss")) word.suggestion.values.gloss = "";
    const given = changed.filter((tier) => !cleared.includes(tier));
    if (given.some((tier) => word.reviews[tier] === "corrected")) this.#offerElsewhere(word, given);
  }

  /** Store all that these words show, except for words with a blank still to fill. @param {Word[]} words */
  accept(words) {
    const open = (/** @type {Word} */ word) => [
      ...guesses(word, this.tiers),
      ...this.tiers.filter((tier) => word.reviews[tier] === "imported"),
    ];
    const complete = words.filter((word) => !lacking(word) && open(word).length);
    if (complete.length) this.#annotate(complete.map((word) => [word, pick(shown(word), open(word))]));
  }

  /** @param {[Word, Partial<Values>][]} reviews */
  #annotate(reviews) {
    const changes = reviews.map(([word, values]) => {
      const tiers = tiersOf(values);
      const onScreen = shown(word);
      const corrected = tiers.filter((tier) => !same(values[tier], onScreen[tier]));
      const change = { word: word.id, values, before: pick(word.values, tiers), corrected };
      Object.assign(word.values, values);
      for (const tier of tiers) {
        const review = corrected.includes(tier) ? "corrected" : "accepted";
        word.reviews[tier] = isBlank(tier, values) ? "" : review;
      }
      return change;
    });
    const summaries = reviews.map(([word, values]) => `“${word.form}” as ${drawValues(values).textContent.trim()}`);
    this.send({ type: "annotate", words: changes }, summaries.join(", "));
  }

  /**
   * The same form, later in the sentence, is offered the correction.
   * @param {Word} corrected
   * @param {Tier[]} tiers
   */
  #offerElsewhere(corrected, tiers) {
    for (const word of this.words.filter((other) => other !== corrected && formKey(other) === formKey(corrected))) {
      const { suggestion } = word;
      if (tiers.includes("tag")) {
        const { lemma, tag } = suggestion.values;
        suggestion.runners_up.unshift({ lemma, tag, confidence: suggestion.confidence });
        suggestion.confidence = null;
        suggestion.features = {};
      }
      if (tiers.includes("lemma")) {
        suggestion.lemma_confidence = null;
        suggestion.values.gloss = "";
      }
      if (tiers.includes("morphemes")) suggestion.morpheme_confidences = [];
      Object.assign(suggestion.values, structuredClone(pick(corrected.values, tiers)));
    }
  }

  /** Take the server's new guesses at morphemes, which have learnt from a correction. @param {Word[]} words */
  takeMorphemeGuesses(words) {
    for (const { id, suggestion: fresh } of words) {
      const suggestion = this.words.find((word) => word.id === id)?.suggestion;
      if (!suggestion) continue;
      suggestion.values.morphemes = fresh.values.morphemes;
      suggestion.morpheme_confidences = fresh.morpheme_confidences;
      suggestion.morpheme_alternatives = fresh.morpheme_alternatives;
      suggestion.morpheme_runners_up = fresh.morpheme_runners_up;
    }
  }

  /** @param {string} value */
  translate(value) {
    if (value === this.sentence.translation) return;
    this.send({ type: "translation", value, before: this.sentence.translation }, `the translation “${value}”`);
    this.sentence.translation = value;
  }

  /**
   * @template {keyof Flags} Name
   * @param {Name} name
   * @param {Flags[Name]} value
   */
  flag(name, value) {
    const { flags } = this.sentence;
    if (value === flags[name]) return;
    const summary = name === "comment" ? `the comment “${value}”` : `the mark “${name.replace("_", " ")}”`;
    this.send({ type: "flag", name, value, before: flags[name] }, summary);
    flags[name] = value;
  }

  /** As it is typed: `do = de o` for a contraction. @param {Word} word */
  spelling({ form, token }) {
    const parts = this.words.filter((word) => token && word.token?.id === token.id);
    return token ? `${token.form} = ${parts.map((part) => part.form).join(" ")}` : form;
  }
}
