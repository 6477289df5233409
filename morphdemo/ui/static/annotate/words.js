// A project's words as the server sends them, and what the page shows of them.

import { featureOrder, plainName, shortName } from "../glossary.js";
import { glossText, isDoubtful } from "../interlinear.js";
import { h } from "../page.js";

/** @typedef {"lemma" | "tag" | "gloss" | "morphemes"} Tier */
/** @typedef {[upos: string, feats: string]} Tag */
/** @typedef {[form: string, gloss: string, boundary: string]} Morpheme */
/** @typedef {{lemma: string, tag: Tag, gloss: string, morphemes: Morpheme[]}} Values */
/**
 * A confidence is null where the suggestion comes from a correction.
 * @typedef {object} Suggestion
 * @property {Values} values
 * @property {number | null} confidence
 * @property {number | null} lemma_confidence
 * @property {Record<string, number>} features
 * @property {{lemma: string, tag: Tag, confidence: number | null}[]} runners_up
 * @property {(number | null)[]} morpheme_confidences
 * @property {{form: string, gloss: string, confidence: number}[][]} [morpheme_alternatives] for each morpheme
 * @property {{morphemes: Morpheme[], confidence: number | null}[]} morpheme_runners_up
 */
/**
 * @typedef {object} Word
 * @property {number} id
 * @property {string} form
 * @property {{id: string, form: string} | null} token
 * @property {Tier[]} needs the tiers that must be reviewed for the word to be finished
 * @property {Values} values as stored
 * @property {Record<Tier, "" | "imported" | "accepted" | "corrected">} reviews
 * @property {Suggestion} suggestion
 */

export const BLANK = "_";
/** @type {Values} */
export const NO_VALUES = { lemma: BLANK, tag: [BLANK, BLANK], gloss: "", morphemes: [] };
/** @type {[import("../interlinear.js").Row, Tier][]} */
const ROWS = [
  ["morphemes", "morphemes"],
  ["lemma", "lemma"],
  ["gloss", "gloss"],
  ["pos", "tag"],
  ["features", "tag"],
];

/**
 * @param {unknown} a
 * @param {unknown} b
 */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/**
 * @param {Tier} tier
 * @param {Partial<Values>} values
 */
export const isBlank = (tier, values) =>
  tier === "tag" ? (values.tag?.[0] ?? BLANK) === BLANK : same(values[tier] ?? NO_VALUES[tier], NO_VALUES[tier]);

/** @param {string} feats */
export function parseFeats(feats) {
  const pairs = feats === BLANK ? [] : feats.split("|").map((item) => item.split("="));
  return new Map(pairs.map(([name, value]) => [name, value ?? ""]));
}

/** In the order that CoNLL-U prescribes. A feature with no value is left out. @param {Map<string, string>} features */
export function formatFeats(features) {
  const alphabetically = (/** @type {string} */ a, /** @type {string} */ b) =>
    a.toLowerCase() < b.toLowerCase() ? -1 : 1;
  const names = [...features.keys()].filter((name) => features.get(name)).sort(alphabetically);
  const values = (/** @type {string} */ name) => [...new Set(features.get(name)?.split(","))].sort(alphabetically);
  return names.map((name) => `${name}=${values(name).join(",")}`).join("|") || BLANK;
}

/**
 * Tier by tier, the stored value if it is reviewed, else the suggestion.
 * @param {Word} word
 * @returns {Values}
 */
export function shown({ values, reviews, suggestion }) {
  const guessed = suggestion.values;
  const lemma = reviews.lemma ? values.lemma : guessed.lemma;
  const guessedGloss = lemma === guessed.lemma ? guessed.gloss : ""; // it was the suggested lemma's meaning
  return {
    lemma,
    tag: reviews.tag ? values.tag : guessed.tag,
    gloss: reviews.gloss ? values.gloss : guessedGloss,
    morphemes: reviews.morphemes ? values.morphemes : guessed.morphemes,
  };
}

/** @param {Word} word */
export const isFinished = (word) => word.needs.every((tier) => word.reviews[tier]);

/**
 * The tiers in which the word shows a guess.
 * @param {Word} word
 * @param {Tier[]} tiers
 */
export const guesses = (word, tiers) => tiers.filter((tier) => !word.reviews[tier] && !isBlank(tier, shown(word)));

/**
 * Whether the word is finished and shows nothing that is not stored.
 * @param {Word} word
 * @param {Tier[]} tiers
 */
export const isSettled = (word, tiers) => isFinished(word) && !guesses(word, tiers).length;

/**
 * The first tier that a person must fill before the word can be accepted.
 * @param {Word} word
 */
export function lacking(word) {
  const values = shown(word);
  const hasGap = values.morphemes.some(([, gloss]) => !gloss);
  return word.needs.find((tier) => !word.reviews[tier] && (isBlank(tier, values) || (tier === "morphemes" && hasGap)));
}

/** @param {Tier[]} tiers */
export const layoutOf = (tiers) => ({ rows: ROWS.filter(([, tier]) => tiers.includes(tier)).map(([row]) => row) });

/**
 * A word is ticked only if all that it shows is stored.
 * @param {Word} word
 * @param {Tier[]} tiers
 * @returns {import("../interlinear.js").Card}
 */
export function cardOf(word, tiers) {
  const card = storedCard({ form: word.form, values: shown(word) });
  const { suggestion, reviews } = word;
  /**
   * @template {object} Value
   * @param {Value} value
   * @param {Tier} tier
   * @param {number | null} [confidence]
   */
  const marked = (value, tier, confidence) => (reviews[tier] ? value : { ...value, guess: true, confidence });
  const reviewed = Object.values(reviews).includes("corrected") ? "corrected" : "accepted";
  const pos = card.pos ?? (word.needs.includes("tag") ? { value: "" } : undefined);
  const gap = word.needs.includes("morphemes") ? [{ form: "", gloss: "", boundary: "" }] : [];
  const morphemes = card.morphemes?.length ? card.morphemes : gap;
  return {
    form: word.form,
    token: word.token?.form,
    state: isSettled(word, tiers) ? reviewed : "suggested",
    lemma: card.lemma && marked(card.lemma, "lemma", suggestion.lemma_confidence),
    gloss: card.gloss && marked(card.gloss, "gloss"),
    pos: pos && marked(pos, "tag", suggestion.features.POS),
    features: card.features?.map((feature) => marked(feature, "tag", suggestion.features[feature.name])),
    morphemes: morphemes.map((morpheme, i) => marked(morpheme, "morphemes", suggestion.morpheme_confidences[i])),
  };
}

/**
 * A word with what is stored of it, and no guesses.
 * @param {{form: string, values: Values}} word
 * @returns {import("../interlinear.js").Card}
 */
export function storedCard({ form, values: { lemma, tag, gloss, morphemes } }) {
  return {
    form,
    lemma: { value: lemma === BLANK ? "" : lemma },
    gloss: { value: gloss },
    pos: tag[0] === BLANK ? undefined : { value: tag[0] },
    features: [...parseFeats(tag[1])].map(([name, value]) => ({ name, value })),
    morphemes: morphemes.map(([form, gloss, boundary]) => ({ form, gloss, boundary })),
  };
}

/** Whether the word deserves a look before it is accepted. @param {Word} word */
export function needsLook(word) {
  const { confidence, lemma_confidence, morpheme_confidences } = word.suggestion;
  const chances = { tag: [confidence], lemma: [lemma_confidence], morphemes: morpheme_confidences, gloss: [] };
  const open = word.needs.filter((tier) => !word.reviews[tier]);
  return Boolean(lacking(word)) || open.some((tier) => chances[tier].some((confidence) => isDoubtful({ confidence })));
}

/** `gato-s`. @param {Morpheme[]} morphemes */
export const morphemeLine = (morphemes) => morphemes.map(([form, , boundary]) => boundary + form).join("");

/** `cat-PL`. @param {Morpheme[]} morphemes */
export const glossLine = (morphemes) => morphemes.map(([, gloss, boundary]) => boundary + (gloss || "…")).join("");

/** `noun GEN PL`. @param {Tag} tag */
export function drawTag([upos, feats]) {
  const features = [...parseFeats(feats)].sort(([a], [b]) => featureOrder(a, b));
  const names = features.map(([name, value]) => shortName(name, value)).join(" ");
  return [upos !== BLANK && plainName("POS", upos), " ", h("span.category", {}, names)];
}

/** Some of a word's values on one line. @param {Partial<Values>} values */
export function drawValues({ lemma = BLANK, tag = NO_VALUES.tag, gloss, morphemes = [] }) {
  const parts = [
    morphemes.some(([form]) => form) && h("bdi.language", {}, morphemeLine(morphemes)),
    morphemes.length > 0 && h("bdi", {}, glossText(glossLine(morphemes))),
    lemma !== BLANK && h("bdi.language", {}, lemma),
    gloss && h("bdi", {}, `‘${gloss}’`),
    tag[0] !== BLANK && h("span", {}, drawTag(tag)),
  ].filter(Boolean);
  return h("span.values", {}, parts.length ? parts.map((part) => [part, " "]) : h("span.hint", {}, "not labelled"));
}
