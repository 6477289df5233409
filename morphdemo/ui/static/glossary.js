// Universal Dependencies' parts of speech, features and values, in a linguist's words. `POS` counts as a feature.

/** @typedef {[name: string, abbreviation: string, note?: string]} Words */
/** @typedef {{name: string, about: string, values: Record<string, Words>}} Feature */

/** In the order in which a gloss names them. @type {Map<string, Feature>} */
export const GLOSSARY = new Map(Object.entries(await (await fetch("/morphdemo/static/glossary.json")).json()));
const RANKS = new Map([...GLOSSARY.keys()].map((name, rank) => [name, rank]));
const LAYERS = new Map([
  ["psor", "possessor"],
  ["psed", "possessed"],
  ["subj", "subject"],
  ["obj", "object"],
]);

/** `Number[psor]` is the number of the possessor. @param {string} feature */
function layered(feature) {
  const [, base, layer] = feature.match(/^(.+)\[(.+)\]$/) ?? [feature, feature, ""];
  return { base, layer, owner: LAYERS.get(layer) ?? layer, entry: GLOSSARY.get(base) };
}

/** @param {string} feature */
export const knownValues = (feature) => Object.keys(layered(feature).entry?.values ?? {});

/**
 * @param {string} feature
 * @param {string} value
 * @returns {Words | undefined} nothing for a value of the user's own
 */
export function wordsFor(feature, value) {
  const values = layered(feature).entry?.values ?? {};
  return Object.hasOwn(values, value) ? values[value] : undefined;
}

/** `verb form` for VerbForm. @param {string} feature */
export function featureName(feature) {
  const { base, owner, entry } = layered(feature);
  return [owner, entry?.name ?? base].filter(Boolean).join(" ");
}

/**
 * `genitive` for Case=Gen. A value of the user's own goes with its feature's name.
 * @param {string} feature
 * @param {string} value
 */
export function plainName(feature, value) {
  const names = value.split(",").map((part) => wordsFor(feature, part)?.[0]);
  if (names.every(Boolean)) return [names.join(" or "), layered(feature).owner].filter(Boolean).join(" ");
  return feature === "POS" ? value : `${featureName(feature)} ${value}`;
}

/**
 * `genitive` for Case=Gen and `High` for Tone=High, where the feature is named beside it.
 * @param {string} feature
 * @param {string} value
 */
export const valueName = (feature, value) =>
  value
    .split(",")
    .map((part) => wordsFor(feature, part)?.[0] ?? part)
    .join(" or ");

/**
 * `gen` for Case=Gen, after the Leipzig rules.
 * @param {string} feature
 * @param {string} value
 */
export function shortName(feature, value) {
  const names = value.split(",").map((part) => wordsFor(feature, part)?.[1]);
  return names.every(Boolean)
    ? [names.join("/"), layered(feature).layer].filter(Boolean).join(":")
    : `${feature}=${value}`;
}

/**
 * `genitive, of (Case=Gen)`, for a tooltip.
 * @param {string} feature
 * @param {string} value
 */
export function describe(feature, value) {
  const meaning = [plainName(feature, value), wordsFor(feature, value)?.[2]].filter(Boolean).join(", ");
  return `${meaning} (${feature === "POS" ? value : `${feature}=${value}`})`;
}

/**
 * For sorting features as a gloss does: layers come after the word's own, and the user's own features last.
 * @param {string} first
 * @param {string} second
 */
export function featureOrder(first, second) {
  const a = layered(first);
  const b = layered(second);
  return a.layer.localeCompare(b.layer) || (RANKS.get(a.base) ?? RANKS.size) - (RANKS.get(b.base) ?? RANKS.size);
}
