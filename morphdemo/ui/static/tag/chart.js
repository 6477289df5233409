// A word's alternatives: a bar for each possible value of each feature.

import { describe, featureName, featureOrder, plainName } from "../glossary.js";
import { glossText } from "../interlinear.js";
import { h, percent } from "../page.js";

/** @import {Word} from "./types.js" */
/** @typedef {{label: import("../page.js").Content, chance: number, title?: string}} Bar */

const FAINTEST = 0.02;
const ABSENT = "_";

/**
 * @param {import("../page.js").Content} name
 * @param {Bar[]} bars the chosen value first
 */
function group(name, bars) {
  const drawn = bars
    .filter((bar, rank) => !rank || bar.chance >= FAINTEST)
    .map(({ label, chance, title }, rank) =>
      h(`div.chance.${rank ? "" : "chosen"}`, { title, style: `--chance: ${100 * chance}%` }, [
        h("bdi", {}, !rank && "✓ ", label),
        h("span", {}, percent(chance)),
      ]),
    );
  return [h("dt", {}, name), h("dd", {}, drawn)];
}

/**
 * @param {string} feature
 * @param {Record<string, number>} chances
 */
function featureGroup(feature, chances) {
  const bars = Object.entries(chances).map(([value, chance]) =>
    value === ABSENT
      ? { label: "none", chance }
      : { label: plainName(feature, value), chance, title: describe(feature, value) },
  );
  return group(feature === "POS" ? "part of speech" : featureName(feature), bars);
}

/** @param {Word} word */
function tagGroups({ upos, lemma, feats, confidence, alternatives = {} }) {
  if (!upos || !confidence) return [];
  const chosen = (/** @type {string} */ feature, /** @type {string} */ value, /** @type {number} */ chance) =>
    featureGroup(feature, { [value]: chance, ...alternatives[feature] });
  const possible = Object.keys(alternatives).filter((name) => name !== "POS" && alternatives[name][ABSENT] < 0.9);
  const features = [...new Set([...Object.keys(feats), ...possible])].sort(featureOrder);
  return [
    group("lemma", [{ label: lemma, chance: confidence.lemma }]),
    chosen("POS", upos, confidence.upos),
    features.map((name) => chosen(name, feats[name] ?? ABSENT, confidence.feats[name] ?? 0)),
  ];
}

/** @param {Word} word */
function morphemeGroups({ morphemes = [] }) {
  return morphemes.map((morpheme) => {
    const bars = [morpheme, ...(morpheme.runners_up ?? [])].map(({ gloss, confidence }) => ({
      label: gloss ? glossText(gloss) : "unknown",
      chance: confidence ?? 1,
    }));
    return group(h("bdi.language", {}, morpheme.boundary + morpheme.form), bars);
  });
}

/** @param {Word} word */
export const chart = (word) => h("dl", {}, morphemeGroups(word), tagGroups(word));
