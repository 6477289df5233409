// What a word can be tagged with: the project's own parts of speech, features and values first, then the rest of UD's.

import { GLOSSARY, knownValues } from "../glossary.js";
import { BLANK, formatFeats, parseFeats } from "./words.js";

/** @typedef {import("./words.js").Tag} Tag */

const NOMINAL = ["Number", "Case", "Gender"];
const VERBAL = ["Tense", "Aspect", "Mood", "Person", "Number"];
/** Offered while the project has no model to say which features a part of speech takes. */
const USUAL_FEATURES = new Map([
  ["NOUN", NOMINAL],
  ["PROPN", NOMINAL],
  ["ADJ", NOMINAL],
  ["DET", NOMINAL],
  ["PRON", ["Person", ...NOMINAL]],
  ["VERB", VERBAL],
  ["AUX", VERBAL],
]);

/**
 * @template Item
 * @param {Item[]} items
 */
export const distinct = (items) => [...new Set(items)];

export class Inventory {
  /** By part of speech and feature, commonest first. @type {Map<string, Map<string, Set<string>>>} */
  #used = new Map();
  hasModel = false;

  /** @param {Record<string, Record<string, string[]>>} features */
  constructor(features) {
    for (const [upos, names] of Object.entries(features)) {
      this.#used.set(upos, new Map(Object.entries(names).map(([name, values]) => [name, new Set(values)])));
    }
  }

  /** @param {Tag} tag */
  learn([upos, feats]) {
    if (upos === BLANK) return;
    const names = this.#used.get(upos) ?? new Map();
    for (const [name, value] of parseFeats(feats)) names.set(name, (names.get(name) ?? new Set()).add(value));
    this.#used.set(upos, names);
  }

  partsOfSpeech() {
    const used = [...this.#used.keys()].filter((upos) => upos !== "PUNCT"); // common, but never in doubt
    return distinct([...used, ...knownValues("POS")]);
  }

  /** The features that a part of speech takes. @param {string} upos */
  featuresOf(upos) {
    const usual = (!this.hasModel && USUAL_FEATURES.get(upos)) || [];
    return distinct([...(this.#used.get(upos)?.keys() ?? []), ...usual]);
  }

  allFeatures() {
    const used = [...this.#used.values()].flatMap((names) => [...names.keys()]);
    return distinct([...used, ...GLOSSARY.keys()]).filter((name) => name !== "POS");
  }

  /**
   * @param {string} upos
   * @param {string} feature
   */
  usedValues(upos, feature) {
    return distinct([upos, ...this.#used.keys()].flatMap((other) => [...(this.#used.get(other)?.get(feature) ?? [])]));
  }

  /**
   * @param {string} upos
   * @param {string} feature
   */
  values(upos, feature) {
    return distinct([...this.usedValues(upos, feature), ...knownValues(feature)]);
  }

  /**
   * Another part of speech takes the model's features for it, or else keeps those that it can have.
   * @param {Tag} tag
   * @param {string} upos
   * @param {Tag[]} likely the model's tags for the word
   * @returns {Tag}
   */
  withPartOfSpeech(tag, upos, likely) {
    if (upos === tag[0]) return tag;
    const possible = this.featuresOf(upos);
    const kept = [...parseFeats(tag[1])].filter(([name]) => possible.includes(name));
    return likely.find(([other]) => other === upos) ?? [upos, formatFeats(new Map(kept))];
  }
}

/**
 * @param {Tag} tag
 * @param {string} feature
 * @param {string} value empty to remove the feature
 * @returns {Tag}
 */
export const withValue = ([upos, feats], feature, value) => [upos, formatFeats(parseFeats(feats).set(feature, value))];
