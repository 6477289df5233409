// @ts-nocheck
// The panel under the grid, for the word in hand: runners-up, and a control for each part of its label.

import { field } from "./fields.js";
import { button, fill, h, percent } from "./page.js";
import { BLANK, applyLine, explain, formatFeats, parseFeats, same, spell, withUpos } from "./tags.js";

// What a word shows: its reviewed label, or the suggestion around whatever was given.
export const shown = (word) => (word.review ? word.label : word.label.map((part, i) => (part === BLANK ? word.suggestion.label[i] : part)));
export const glossOf = (word) => word.gloss || (shown(word)[0] === word.suggestion.label[0] ? word.suggestion.gloss : "");

export function alternatives(word) {
  const { label, confidence, runners_up } = word.suggestion;
  return [[label, confidence], ...runners_up].filter(([other]) => other[1] !== BLANK && !same(other, shown(word)));
}

export function wordEditor(word, inventory, { relabel, regloss, leave }) {
  const hint = h("div.hint.completions");
  const [offers, controls] = [h("div.runners"), h("div.fields")];
  const others = () => alternatives(word).map(([label]) => label);
  const say = (...text) => fill(hint, text);

  function choice(name, read, write, options) {
    const preview = (typed) => {
      const fitting = options().filter((option) => option.toLowerCase().startsWith(typed.toLowerCase()));
      say(fitting.join(" · "), " — ", explain(name === "UPOS" ? "POS" : name, typed && fitting[0]));
    };
    const commit = (text) => (/[|=\s]/.test(text) ? (say("A value cannot hold |, = or a space."), false) : relabel(write(text)));
    return [name, read, { commit, options, preview }];
  }

  function featureControl(name) {
    const write = (value) => [...shown(word).slice(0, 2), formatFeats(parseFeats(shown(word)[2]).set(name, value))];
    return choice(name, () => parseFeats(shown(word)[2]).get(name) ?? "", write, () => inventory.values(shown(word)[1], name));
  }

  function tryLine(line, act) {
    try {
      act(applyLine(shown(word), line, inventory, others()));
    } catch (error) {
      say(error.message);
      return false;
    }
  }

  const text = (i) => () => (shown(word)[i] === BLANK ? "" : shown(word)[i]);
  const quickHint = "Values in any order, such as: noun gen pl. To name the feature: def=ind, refl, or your own Tone=High. To remove: -gender, or - for all.";
  const fixed = [
    ["Quick edit", () => "", {
      placeholder: "type values…",
      commit: (line) => tryLine(line, relabel),
      preview: (line) => (line ? tryLine(line, (label) => say("→ ", h("b", {}, spell(label)))) : say(quickHint)),
    }],
    ["Lemma", text(0), { commit: (lemma) => relabel([lemma || BLANK, ...shown(word).slice(1)]) }],
    ["Gloss", () => glossOf(word), { commit: regloss }],
    choice("UPOS", text(1), (upos) => withUpos(shown(word), upos || BLANK, inventory, others()), inventory.partsOfSpeech),
  ];
  const made = new Map();

  // Controls are updated in place, so that Tab goes on to the next one after an edit.
  function update() {
    const [, upos, feats] = shown(word);
    const names = [...new Set([...inventory.namesFor(upos), ...parseFeats(feats).keys()])];
    const wanted = [...fixed, ...names.map(featureControl)].map(([name, read, options], i) => {
      const key = i < fixed.length ? i : name;
      if (!made.has(key)) made.set(key, field({ name, value: "", leave, ...options }));
      made.get(key).lastChild.set(read());
      return made.get(key);
    });
    [...controls.children].filter((control) => !wanted.includes(control)).forEach((control) => control.remove());
    controls.append(...wanted.filter((control) => !control.parentNode));
    fill(offers, alternatives(word).map(([label, chance], i) =>
      button([h("kbd", {}, i + 1), " ", h("bdi", {}, label[0]), ` ${spell(label.slice(1))} `, h("small", {}, chance === null ? "used before" : percent(chance))],
        () => (relabel(label), leave()))));
  }

  update();
  return { element: h("div.editor", {}, offers, controls, hint), update };
}
