// Choosing a part of speech and features from lists with plain names, the likeliest first.

import { describe, featureName, featureOrder, valueName } from "../glossary.js";
import { h, labelled, primaryButton } from "../page.js";
import { menuButton, openDialog, rove } from "../popups.js";
import { distinct, withValue } from "./inventory.js";
import { fieldRow } from "./typing.js";
import { BLANK, parseFeats, shown } from "./words.js";

/** @typedef {import("./words.js").Tag} Tag */

// Buttons are shown while they fit on a line or two; the other values are in a menu.
const LINE_LETTERS = 46;
const BUTTON_LETTERS = 3; // what a button's edges take

const capitalised = (/** @type {string} */ text) => text.replace(/^./u, (letter) => letter.toUpperCase());

/** As CoNLL-U can hold it: `high tone` becomes `HighTone`. @param {string} text */
const asLabel = (text) =>
  text
    .split(/[\s|=]+/)
    .map(capitalised)
    .join("");

/**
 * Ask for names of the user's own.
 * @param {HTMLElement} near
 * @param {string} title
 * @param {string[]} questions
 * @param {(...labels: string[]) => unknown} take
 */
function askNames(near, title, questions, take) {
  const inputs = questions.map((_, i) => h("input", { required: true, pattern: ".*[^\\s\\|=].*", autofocus: !i }));
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    dialog.close();
    take(...inputs.map((input) => asLabel(input.value)));
  }
  const add = Object.assign(
    primaryButton("Add", () => {}),
    { type: "submit" },
  );
  const fields = questions.map((question, i) => labelled(question, inputs[i]));
  const dialog = openDialog(near, title, h("form.stack", { onsubmit }, fields, h("div", {}, add)));
}

/** The lists for one word. Their order is settled when the word is chosen, so that nothing moves under the pointer. */
export class TagPicker {
  /** @type {Map<string, string[]>} */
  #orders = new Map();
  /** Features that the user has asked for. @type {Set<string>} */
  #kept = new Set();

  /**
   * @param {import("./words.js").Word} word
   * @param {import("./editor.js").Bench} bench
   */
  constructor(word, bench) {
    this.word = word;
    this.bench = bench;
  }

  get #tag() {
    return shown(this.word).tag;
  }

  /** The tags that the model thinks possible, the likeliest first. */
  get likely() {
    const { values, runners_up } = this.word.suggestion;
    return [values.tag, ...runners_up.map(({ tag }) => tag)].filter(([upos]) => upos !== BLANK);
  }

  /**
   * @param {string} feature
   * @param {string} value
   */
  #choose(feature, value) {
    const { inventory, set } = this.bench;
    if (feature === "POS") return set({ tag: inventory.withPartOfSpeech(this.#tag, value, this.likely) });
    return set({ tag: withValue(this.#tag, feature, value) });
  }

  /**
   * A list as it was when it was first drawn, with anything that has been chosen since.
   * @param {string} key
   * @param {string[]} items
   * @param {(string | undefined)[]} chosen
   */
  #settled(key, items, ...chosen) {
    const list = distinct([...(this.#orders.get(key) ?? items), ...chosen.flatMap((item) => item ?? [])]);
    this.#orders.set(key, list);
    return list;
  }

  /**
   * A button for each of the first values, and a menu for the rest.
   * @param {string} feature
   * @param {string | undefined} current
   * @param {string[]} values
   * @param {number} lines
   */
  #row(feature, current, values, lines) {
    const name = featureName(feature);
    const nameOf = (/** @type {string} */ value) => valueName(feature, value);
    let room = lines * LINE_LETTERS;
    const fitting = values.filter((value) => {
      room -= nameOf(value).length + BUTTON_LETTERS;
      return room >= 0;
    });
    const listed = this.#settled(feature === "POS" ? feature : `${this.#tag[0]} ${feature}`, fitting, current);
    const chips = listed.map((value) => {
      const isCurrent = value === current;
      const removes = isCurrent && feature !== "POS";
      const attributes = {
        "data-key": `${feature}=${value}`,
        "aria-pressed": String(isCurrent),
        tabindex: value === (current ?? listed[0]) ? 0 : -1,
        title: describe(feature, value) + (removes ? ". Click to remove it." : ""),
        onclick: () => this.#choose(feature, removes ? "" : value),
      };
      return h("button.chip", attributes, nameOf(value));
    });
    const askOwn = () =>
      askNames(this.bench.element, `Your own ${name}`, ["Its name"], (value) => this.#choose(feature, value));
    const others = () => [
      ...distinct([...values, ...this.bench.inventory.values(this.#tag[0], feature)])
        .filter((value) => !listed.includes(value))
        .map((value) => ({
          title: nameOf(value),
          hint: describe(feature, value),
          act: () => this.#choose(feature, value),
        })),
      { title: "Your own…", act: askOwn },
    ];
    const attributes = {
      class: "chip quiet",
      "aria-label": `Another ${name}`,
      title: "More",
      "data-key": `more ${feature}`,
    };
    const more = menuButton("▾", others, { ...attributes, tabindex: chips.length ? -1 : 0 });
    const group = h("div.chips", { role: "group", "aria-label": capitalised(name) }, chips, more);
    group.addEventListener("keydown", (event) => rove(event, group));
    return fieldRow(capitalised(name), group);
  }

  /** @param {string[]} present */
  #featureMenu(present) {
    /** @param {string} feature */
    const offer = (feature) => {
      this.#kept.add(feature);
      this.bench.redraw();
    };
    const askOwn = () =>
      askNames(this.bench.element, "Your own feature", ["Its name", "Its value in this word"], (feature, value) =>
        this.#choose(feature, value),
      );
    const items = () => [
      ...this.bench.inventory
        .allFeatures()
        .filter((feature) => !present.includes(feature))
        .map((feature) => ({ title: featureName(feature), act: () => offer(feature) })),
      { title: "Your own…", act: askOwn },
    ];
    return fieldRow("", menuButton("Add a feature…", items, { class: "chip quiet", "data-key": "add" }));
  }

  draw() {
    const { inventory } = this.bench;
    const [upos, feats] = this.#tag;
    const partsOfSpeech = distinct([...this.likely.map(([other]) => other), ...inventory.partsOfSpeech()]);
    const posRow = this.#row("POS", upos === BLANK ? undefined : upos, partsOfSpeech, 2);
    if (upos === BLANK) return [posRow];
    const features = parseFeats(feats);
    const present = [...features.keys()].sort(featureOrder);
    const usual = distinct([...present, ...inventory.featuresOf(upos)]);
    const names = this.#settled(upos, usual, ...present, ...this.#kept);
    const rows = names.map((name) => {
      const likely = this.likely.flatMap((tag) => (tag[0] === upos && parseFeats(tag[1]).get(name)) || []);
      const used = distinct([...likely, ...inventory.usedValues(upos, name)]);
      const offered = inventory.hasModel && used.length ? used : distinct([...used, ...inventory.values(upos, name)]);
      return this.#row(name, features.get(name), offered, 1);
    });
    return [posRow, ...rows, this.#featureMenu(names)];
  }
}
