// @ts-nocheck
// Labels are [lemma, UPOS, FEATS], as in CoNLL-U.

import { GLOSSARY, describe } from "./glossary.js";

export const glossary = { features: Object.fromEntries(GLOSSARY) };
export const BLANK = "_";

export const parseFeats = (feats) => new Map(feats === BLANK ? [] : feats.split("|").map((item) => item.split("=")));

export function formatFeats(features) {
  const byName = (a, b) => (a.toLowerCase() < b.toLowerCase() ? -1 : 1);
  const pairs = [...features].filter(([, value]) => value);
  return pairs.map(([name, value]) => `${name}=${[...new Set(value.split(","))].sort(byName).join(",")}`).sort(byName).join("|") || BLANK;
}

export const same = (a, b) => a.every((part, i) => part === b[i]);
export const spell = (label) => label.filter((part) => part !== BLANK).join(" ").replaceAll("|", " ") || "(no label)";

const entry = (name) => glossary.features[name];
export const explain = describe;

// What can be typed: the project's own features and values first, then the rest of UD's.
export class Inventory {
  constructor(features) {
    this.used = new Map();
    for (const [upos, names] of Object.entries(features)) {
      this.used.set(upos, new Map(Object.entries(names).map(([name, values]) => [name, new Set(values)])));
    }
  }

  learn([, upos, feats]) {
    if (upos === BLANK) return;
    if (!this.used.has(upos)) this.used.set(upos, new Map());
    const names = this.used.get(upos);
    for (const [name, value] of parseFeats(feats)) names.set(name, (names.get(name) ?? new Set()).add(value));
  }

  partsOfSpeech = () => [...new Set([...Object.keys(glossary.features.POS.values), ...this.used.keys()])];
  namesFor = (upos) => [...(this.used.get(upos)?.keys() ?? [])];

  names(upos) {
    const elsewhere = [...this.used.keys()].flatMap(this.namesFor);
    return [...new Set([...this.namesFor(upos), ...elsewhere, ...Object.keys(glossary.features).slice(1)])];
  }

  values(upos, name) {
    const used = [upos, ...this.used.keys()].flatMap((other) => [...(this.used.get(other)?.get(name) ?? [])]);
    return [...new Set([...used, ...Object.keys(entry(name.replace(/\[.*/, ""))?.values ?? {})])];
  }
}

// The whole word if there is one, else the first that begins so.
export function complete(typed, options) {
  const lower = typed.toLowerCase();
  return options.find((o) => o.toLowerCase() === lower) ?? options.find((o) => o.toLowerCase().startsWith(lower));
}

// Another part of speech takes the model's features for it, or else keeps those that it can have.
export function withUpos(label, upos, inventory, others) {
  if (upos === label[1]) return label;
  const offered = others.find((other) => other[1] === upos);
  const names = inventory.namesFor(upos);
  const kept = [...parseFeats(label[2])].filter(([name]) => label[1] === BLANK || names.includes(name));
  return [label[0], upos, offered?.[2] ?? formatFeats(kept)];
}

// The label after a line such as `noun gen pl`, `case=acc`, `-gender` or `Tone=High`. Throws on what it cannot read.
export function applyLine(label, line, inventory, others) {
  for (const typed of line.split(/[\s|]+/).filter(Boolean)) {
    const [, upos] = label;
    let features = parseFeats(label[2]);
    const own = [...new Set([...features.keys(), ...inventory.namesFor(upos)])];
    const names = [...new Set([...own, ...inventory.names(upos)])];
    const [first, second] = typed.split("=");
    if (typed === "-") features = new Map();
    else if (typed.startsWith("-")) features.delete(complete(typed.slice(1), [...features.keys()]));
    else if (second !== undefined) {
      // A capital says that the spelling is meant as it is, so that a new name can begin like an old one.
      const meant = (text, options) => (/^\p{Lu}/u.test(text) ? null : complete(text, options)) ?? text;
      const name = meant(first, names);
      if (!first) throw new Error("Write Name=Value.");
      features.set(name, second && meant(second, inventory.values(upos, name)));
    } else {
      const pairs = (some, values) => some.filter((name) => name !== "ExtPos").flatMap((name) => values(name).map((value) => ({ name, value })));
      const parts = inventory.partsOfSpeech().map((value) => ({ value }));
      const near = pairs(own, (name) => inventory.values(upos, name));
      const far = pairs(names, (name) => inventory.values(upos, name));
      const lower = typed.toLowerCase();
      const exact = ({ value }) => value.toLowerCase() === lower;
      const begins = ({ value }) => value.toLowerCase().startsWith(lower);
      const ordered = upos === BLANK || /^\p{Lu}{2}/u.test(typed) ? [...parts, ...near] : [...near, ...parts];
      const found = ordered.find(exact) ?? ordered.find(begins) ?? far.find(exact) ?? far.find(begins) ??
        far.find(({ name, value }) => value === "Yes" && name.toLowerCase().startsWith(lower));
      if (!found) throw new Error(`“${typed}” is no known value. Write a new one as Name=Value.`);
      if (!found.name) {
        label = withUpos(label, found.value, inventory, others);
        continue;
      }
      features.set(found.name, found.value);
    }
    label = [label[0], upos, formatFeats(features)];
  }
  return label;
}
