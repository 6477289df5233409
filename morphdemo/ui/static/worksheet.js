// @ts-nocheck
// The sentence being annotated, and the edits made to it. The page shows an edit at once; the outbox saves it.

import { glossOf, shown } from "./editor.js";
import * as outbox from "./outbox.js";
import { BLANK, same, spell } from "./tags.js";

const key = (word) => word.form.normalize().toLowerCase();

export const labelOf = ({ lemma, tag }) => [lemma, ...tag];
const valuesOf = ([lemma, ...tag]) => ({ lemma, tag });

export class Worksheet {
  constructor(project, sentence) {
    Object.assign(this, { project }, sentence);
    for (const word of this.words) {
      const { values, features, runners_up } = word.suggestion;
      Object.assign(word, { label: labelOf(word.values), review: word.reviews.tag, gloss: word.values.gloss });
      Object.assign(word.suggestion, { label: labelOf(values), gloss: values.gloss, values: features });
      word.suggestion.runners_up = runners_up.map((other) => [labelOf(other), other.confidence]);
    }
  }

  get done() {
    return this.words.every((word) => word.review);
  }

  send(edit, summary) {
    return outbox.send({ ...edit, word: this.words[edit.place]?.id, project: this.project, sentence: this.key, summary });
  }

  // `labels` pairs words with their labels. A label without a part of speech is kept, but is not a review.
  label(labels) {
    const changes = labels.filter(([word, label]) => !same(word.label, label)).map(([word, label]) => {
      const review = same(label, word.suggestion.label) ? "accepted" : "corrected";
      const change = { place: this.words.indexOf(word), label, word: word.id, values: valuesOf(label), before: valuesOf(word.label) };
      change.corrected = review === "corrected" ? ["lemma", "tag"] : [];
      Object.assign(word, { label, review: label[1] === BLANK ? "" : review });
      if (word.review && !word.gloss) word.gloss = change.values.gloss = glossOf(word);
      if (word.review === "corrected") this.offerElsewhere(word);
      return change;
    });
    const summary = changes.map(({ place, label }) => `“${this.words[place].form}” as ${spell(label)}`).join(", ");
    if (changes.length) this.send({ type: "annotate", words: changes }, summary);
  }

  accept(words) {
    this.label(words.filter((word) => !word.review && shown(word)[1] !== BLANK).map((word) => [word, shown(word)]));
  }

  offerElsewhere(corrected) {
    for (const word of this.words.filter((word) => !word.review && key(word) === key(corrected))) {
      const { label, confidence, runners_up } = word.suggestion;
      const others = [[label, confidence], ...runners_up].filter(([other]) => !same(other, corrected.label));
      word.suggestion = { label: corrected.label, confidence: null, values: {}, runners_up: others, gloss: corrected.gloss };
    }
  }

  gloss(word, value) {
    this.send({ type: "annotate", words: [{ word: word.id, values: { gloss: value }, before: { gloss: word.gloss }, corrected: ["gloss"] }] }, `the gloss “${value}”`);
    word.gloss = value;
    for (const other of this.words.filter((other) => other.suggestion.label[0] === shown(word)[0])) other.suggestion.gloss = value;
  }

  translate(value) {
    this.send({ type: "translation", value, before: this.translation }, `the translation “${value}”`);
    this.translation = value;
  }

  flag(name, value) {
    this.send({ type: "flag", name, value, before: this.flags[name] }, `${name}: ${value}`);
    this.flags[name] = value;
  }

  // As it is typed: `do = de o` for a token of several words.
  spelling(word) {
    const parts = this.words.filter((other) => word.token && other.token?.id === word.token.id);
    return word.token ? `${word.token.form} = ${parts.map((part) => part.form).join(" ")}` : word.form;
  }
}
