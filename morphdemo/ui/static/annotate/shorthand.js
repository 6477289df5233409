// Reading a typed line such as `noun gen pl`, `verb pst.3sg`, `case=acc`, `-gender` or `Tone=High`.

import { featureName, wordsFor } from "../glossary.js";
import { distinct, withValue } from "./inventory.js";
import { BLANK, parseFeats } from "./words.js";

/** @typedef {import("./words.js").Tag} Tag */
/** @typedef {import("./inventory.js").Inventory} Inventory */
/** @typedef {{feature: string, value: string}} Choice */

/** A value's name and abbreviation. @param {Choice} choice */
const plainSpellings = ({ feature, value }) => wordsFor(feature, value)?.slice(0, 2).map(String) ?? [];
/** @param {Choice} choice */
const spellings = (choice) => [choice.value.toLowerCase(), ...plainSpellings(choice)];

/**
 * A whole word beats the beginning of one, and a choice that is near beats one that is far.
 * @param {string} typed
 * @param {Choice[]} near
 * @param {Choice[]} far
 */
function closest(typed, near, far = []) {
  const lower = typed.toLowerCase();
  const begins = (/** @type {Choice} */ choice) => spellings(choice).some((spelling) => spelling.startsWith(lower));
  return (
    near.find((choice) => spellings(choice).includes(lower)) ??
    far.find((choice) => plainSpellings(choice).includes(lower)) ??
    near.find(begins) ??
    far.find(begins)
  );
}

/**
 * @param {string} typed
 * @param {string[]} features
 */
function featureMeant(typed, features) {
  const lower = typed.toLowerCase();
  const begins = (/** @type {string} */ name) =>
    [name, featureName(name)].some((n) => n.toLowerCase().startsWith(lower));
  return features.find((name) => name.toLowerCase() === lower) ?? features.find(begins);
}

/** A capital says that the spelling is meant as it is, so that a new name can begin like an old one. */
const isLiteral = (/** @type {string} */ text) => /^\p{Lu}/u.test(text);

/**
 * @param {Tag} tag
 * @param {string} item
 * @param {Inventory} inventory
 * @param {Tag[]} likely
 * @param {boolean} posFirst
 * @returns {Tag}
 */
function applyItem(tag, item, inventory, likely, posFirst) {
  const [upos, feats] = tag;
  const present = [...parseFeats(feats).keys()];
  const taken = distinct([...present, ...inventory.featuresOf(upos)]);
  const all = distinct([...taken, ...inventory.allFeatures()]);
  const choices = (/** @type {string[]} */ features) =>
    features.flatMap((feature) => inventory.values(upos, feature).map((value) => ({ feature, value })));
  const partsOfSpeech = inventory.partsOfSpeech().map((value) => ({ feature: "POS", value }));

  /** @returns {Choice | undefined} */
  function read() {
    if (item.startsWith("-")) {
      const feature = featureMeant(item.slice(1), all);
      return feature === undefined ? undefined : { feature, value: "" };
    }
    if (item.includes("=")) {
      const [name, typed, surplus] = item.split("=");
      if (!name || surplus !== undefined) return undefined;
      const feature = (!isLiteral(name) && featureMeant(name, [...all, "POS"])) || name;
      const known = feature === "POS" ? partsOfSpeech : choices([feature]);
      return (typed && !isLiteral(typed) && closest(typed, known)) || { feature, value: typed };
    }
    const values = choices(taken.filter((feature) => feature !== "ExtPos"));
    const isPos = posFirst || upos === BLANK || /^\p{Lu}{2}/u.test(item);
    return closest(item, isPos ? [...partsOfSpeech, ...values] : [...values, ...partsOfSpeech], choices(all));
  }

  if (item === "-") return [upos, BLANK];
  const choice = read();
  if (!choice) throw new Error(`“${item}” is no known value. Write a new one as Name=Value.`);
  if (choice.feature !== "POS") return withValue(tag, choice.feature, choice.value);
  if (!choice.value) return [BLANK, BLANK];
  const changed = inventory.withPartOfSpeech(tag, choice.value, likely);
  return upos === BLANK && feats !== BLANK ? [choice.value, feats] : changed; // `pl noun` keeps its `pl`
}

/**
 * The tag after a typed line. Throws on what it cannot read.
 * @param {Tag} tag
 * @param {string} line
 * @param {Inventory} inventory
 * @param {Tag[]} likely the model's tags for the word
 * @param {boolean} [posFirst] read the first item as a part of speech if it can be one
 */
export function applyLine(tag, line, inventory, likely, posFirst = false) {
  const items = line
    .split(/[\s|]+/)
    .flatMap((item) => (item.includes("=") ? item : item.split(/\.|(?<=^\d|\.\d)(?=sg|pl|du)/i)))
    .filter(Boolean);
  const result = items.reduce((current, item, i) => applyItem(current, item, inventory, likely, posFirst && !i), tag);
  if (result[0] === BLANK && result[1] !== BLANK) throw new Error("Give the part of speech too, as in: noun pl");
  return result;
}
