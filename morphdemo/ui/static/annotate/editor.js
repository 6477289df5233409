// The panel beside the sentence, for the word in hand: other readings, and a control for each tier.

import { fill, h, messageOf, percent } from "../page.js";
import { morphemeEditor } from "./morpheme_editor.js";
import { applyLine } from "./shorthand.js";
import { TagPicker } from "./tag_picker.js";
import { completing, drafted, fieldRow, textInput } from "./typing.js";
import { BLANK, drawTag, drawValues, same, shown } from "./words.js";

/** @typedef {import("./words.js").Values} Values */
/**
 * What the editor's controls need of the grid.
 * @typedef {object} Bench
 * @property {HTMLElement} element the panel
 * @property {import("./words.js").Tier[]} tiers
 * @property {import("./inventory.js").Inventory} inventory
 * @property {(values: Partial<Values>) => void} set review some tiers of the word
 * @property {(tier: string, text: string, form?: string) => Promise<import("./typing.js").Completion[]>} complete
 * @property {() => void} redraw
 * @property {() => void} leave give the keys back to the word
 * @property {() => void} glossNextWord
 */

export const MOST_READINGS = 5;
const MORPHEME_READINGS = 2; // where there are tags to offer too
const QUICK_HELP = "In any order: noun gen pl, or verb pst.3sg. Your own: Tone=High. To remove: -gender, or - for all.";
export const SPELLING_HELP = "Fix a typo. “a b” splits the word; “do = de o” makes it a contraction.";

export class WordEditor {
  /** Whether Quick edit reads its first item as a part of speech. */
  posFirst = false;
  /** @type {number | undefined} */
  #readingRows;

  /**
   * @param {import("./words.js").Word} word
   * @param {Bench} bench
   */
  constructor(word, bench) {
    this.word = word;
    this.bench = bench;
    this.picker = new TagPicker(word, bench);
  }

  /**
   * The model's analyses other than the one shown. A reading changes the lemma only where it has another.
   * @returns {{values: Partial<Values>, confidence: number | null}[]}
   */
  readings() {
    const { tiers } = this.bench;
    const { suggestion, reviews } = this.word;
    const { lemma, tag, morphemes } = suggestion.values;
    const current = shown(this.word);
    const tags = [{ lemma, tag, confidence: suggestion.confidence }, ...suggestion.runners_up]
      .filter((other) => tiers.includes("tag") && other.tag[0] !== BLANK)
      .map((other) => {
        const changesLemma = other.lemma !== current.lemma && (other.lemma !== lemma || !reviews.lemma);
        const values = changesLemma && tiers.includes("lemma") ? { lemma: other.lemma } : {};
        return { values: { ...values, tag: other.tag }, confidence: other.confidence };
      });
    const cuts = [{ morphemes, confidence: null }, ...suggestion.morpheme_runners_up]
      .filter((other) => tiers.includes("morphemes") && other.morphemes.length)
      .map((other) => ({ values: { morphemes: other.morphemes }, confidence: other.confidence }));
    /** @type {(reading: {values: object}, i: number, all: {values: object}[]) => boolean} */
    const isNew = ({ values }, i, all) =>
      !same(current, { ...current, ...values }) && all.findIndex((other) => same(other.values, values)) === i;
    const otherCuts = cuts.filter(isNew).slice(0, tags.length ? MORPHEME_READINGS : MOST_READINGS);
    return [...otherCuts, ...tags.filter(isNew)].slice(0, MOST_READINGS);
  }

  #drawReadings() {
    const buttons = this.readings().map(({ values, confidence }, i) => {
      const onclick = () => {
        this.bench.set(values);
        this.bench.leave();
      };
      const chance = h("small", {}, confidence === null ? "" : percent(confidence));
      return h("button.quiet", { tabindex: -1, onclick }, h("kbd", {}, i + 1), drawValues(values), chance);
    });
    // Room is kept for the reading that is now shown, so that the lists below stay put when it is replaced.
    this.#readingRows ??= Math.min(buttons.length + Number(this.picker.likely.length > 0), MOST_READINGS);
    const attributes = { role: "group", "aria-label": "Other readings", style: `--rows: ${this.#readingRows}` };
    return (this.#readingRows > 0 || buttons.length > 0) && h("div.readings", attributes, buttons);
  }

  /**
   * @param {string} name
   * @param {"lemma" | "gloss"} tier
   * @param {string} blank
   */
  #textField(name, tier, blank) {
    const value = shown(this.word)[tier];
    const input = textInput(name, value === blank ? "" : value);
    input.classList.toggle("language", tier === "lemma");
    const save = () => {
      this.bench.set({ [tier]: input.value.trim().replace(/\s+/g, " ") || blank });
      return true;
    };
    const row = fieldRow(
      name,
      completing(input, (typed) => this.bench.complete(tier, typed)),
    );
    row.classList.toggle("guessed", !this.word.reviews[tier]);
    return drafted(row, save, this.bench.leave);
  }

  #quickEdit() {
    const input = textInput("Quick edit", "", { placeholder: "noun gen pl" });
    const preview = h("div.preview", { role: "status" });
    const read = () => {
      try {
        const { inventory } = this.bench;
        const tag = applyLine(shown(this.word).tag, input.value, inventory, this.picker.likely, this.posFirst);
        fill(preview, input.value ? h("b", {}, "→ ", drawTag(tag)) : h("span.hint", {}, QUICK_HELP));
        return tag;
      } catch (error) {
        fill(preview, h("span.problem", {}, messageOf(error), " Esc drops the line."));
        return null;
      }
    };
    const save = () => {
      const tag = read();
      if (tag && input.value.trim()) this.bench.set({ tag });
      return Boolean(tag);
    };
    input.addEventListener("input", read);
    input.addEventListener("focus", read);
    return drafted(fieldRow("Quick edit", h("span.completing", {}, input, preview)), save, this.bench.leave);
  }

  draw() {
    const { tiers } = this.bench;
    return [
      this.#drawReadings(),
      tiers.includes("morphemes") && morphemeEditor(this.word, this.bench),
      h(
        "div.typed",
        {},
        tiers.includes("lemma") && this.#textField("Lemma", "lemma", BLANK),
        tiers.includes("gloss") && this.#textField("Meaning", "gloss", ""),
        tiers.includes("tag") && this.#quickEdit(),
      ),
      tiers.includes("tag") && h(`div.picker.${this.word.reviews.tag ? "" : "guessed"}`, {}, this.picker.draw()),
    ];
  }
}

/**
 * @param {string} spelling
 * @param {(value: string) => unknown} respell
 * @param {() => void} leave
 */
export function spellingEditor(spelling, respell, leave) {
  const input = textInput("Spelling", spelling);
  const save = () => {
    if (input.value.trim() !== spelling) respell(input.value.trim());
    return true;
  };
  return [
    drafted(fieldRow("Spelling", input), save, leave),
    h("p.hint", {}, SPELLING_HELP),
    h("div", {}, h("button", { onclick: leave }, "Done")),
  ];
}
