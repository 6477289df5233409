// The annotation grid: one sentence between its neighbours, with the editor of the word in hand beside it.

import { drawWord, interlinear } from "../interlinear.js";
import * as outbox from "../outbox.js";
import { fill, h, linkButton, messageOf, post } from "../page.js";
import { commandFor, toolbar } from "./commands.js";
import { complete } from "./completions.js";
import { spellingEditor, WordEditor } from "./editor.js";
import { Finder } from "./finder.js";
import { Inventory } from "./inventory.js";
import { notes } from "./notes.js";
import { focusKey, hasDraft, palette, redraw, saveDraft } from "./typing.js";
import { cardOf, isFinished, isSettled, lacking, needsLook, same, shown } from "./words.js";
import { Worksheet } from "./worksheet.js";

/** @typedef {import("./words.js").Word} Word */

const LACKS = { tag: "a part of speech", lemma: "a lemma", gloss: "a meaning", morphemes: "a gloss for each morpheme" };

/** One project's grid. It keeps its place while the project's other views are shown. */
export class Grid {
  /** @type {Worksheet | undefined} */
  sheet;
  /** @type {WordEditor | undefined} */
  editor;
  place = 0;
  /** Keys are dropped while a sentence loads: they would accept words that nobody has seen. */
  busy = false;
  #loads = 0;
  #hasInventory = false;
  #inventory = new Inventory({});
  #letters = palette([]);
  /** @type {HTMLElement} */
  words = h("div");
  #page = h("div.page");
  #notes = h("div.notes");
  #panel = h("div.editor", { role: "group", "aria-label": "The chosen word" });
  #toolbar = h("div.bar.toolbar");

  /** @param {import("./project.js").Context} context */
  constructor(context) {
    this.context = context;
    this.finder = new Finder(context, (destination) => this.go(destination));
    const left = h("div.reading", {}, this.finder.element, this.#page, this.#notes);
    this.element = h("div", { id: "grid" }, left, this.#panel, this.#toolbar);
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    // After a click, the keys work on the word again.
    this.#panel.addEventListener("click", (event) => {
      const isChip = event.target instanceof Element && event.target.matches(".chip:not([aria-haspopup])");
      if (isChip && event.detail) this.leave();
    });
  }

  get word() {
    return /** @type {Worksheet} */ (this.sheet).words[this.place];
  }

  /**
   * Show a sentence, or else the one last seen, as it is now.
   * @param {string} [key]
   * @param {number} [place]
   */
  open(key, place) {
    this.#hasInventory = false; // another view may have renamed a feature
    return this.go({ key: key ?? this.finder.key }, key || !this.sheet ? place : this.place);
  }

  async #takeInventory() {
    const { features, letters } = await post("inventory", { project: this.context.project });
    this.#inventory = new Inventory(features);
    this.#letters = palette(letters);
    this.#hasInventory = true;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    this.#letters.onKey(event);
    const command = this.sheet && commandFor(event, this);
    if (!command) return;
    event.preventDefault();
    if (!(event.repeat && command.once)) this.run(command, event.key);
  }

  /**
   * @param {import("./commands.js").Command} command
   * @param {string} [key]
   */
  run(command, key = "") {
    if (this.busy || !this.sheet || !saveDraft()) return;
    this.context.say("");
    this.leave();
    command.act(this, this.sheet, key);
  }

  leave() {
    /** @type {HTMLElement | undefined} */ (this.words.children[this.place])?.focus();
  }

  /** @param {string[]} keys the first of these controls that is shown gets the focus */
  edit(...keys) {
    if (!keys.some((key) => focusKey(this.element, key))) {
      this.context.say("This project does not annotate that tier. You can add it in Settings.");
    }
  }

  editGlosses() {
    const gap = shown(this.word).morphemes.findIndex(([, gloss]) => !gloss);
    this.edit(`Gloss ${Math.max(gap, 0) + 1}`, "Meaning");
  }

  editSpelling() {
    const spelling = /** @type {Worksheet} */ (this.sheet).spelling(this.word);
    const respell = (/** @type {string} */ value) => this.restructure("respell", { value });
    this.#fillPanel(spellingEditor(spelling, respell, () => this.select(this.place)));
    this.edit("Spelling");
  }

  /** @param {import("../page.js").Content} content */
  #fillPanel(content) {
    const { word } = this;
    const state = isSettled(word, this.sheet?.tiers ?? [])
      ? h("span.hint.done", {}, "✓ reviewed")
      : h("span.hint", {}, "not accepted yet");
    const heading = h("div.bar", {}, h("h2.language", {}, h("bdi", {}, word.form)), state);
    redraw(this.#panel, heading, content, this.#letters.element);
  }

  /** Draw the words that have changed, and the editor. */
  draw(keepEditor = false) {
    const { sheet, editor } = this;
    if (!sheet || !editor) return;
    const { layout } = sheet;
    for (const [i, word] of sheet.words.entries()) {
      const column = /** @type {HTMLElement & {drawn?: string}} */ (this.words.children[i]);
      const card = cardOf(word, sheet.tiers);
      const drawn = JSON.stringify([card, layout]);
      if (column.drawn !== drawn) drawWord(Object.assign(column, { drawn }), card, layout);
      column.classList.toggle("current", i === this.place);
      column.tabIndex = i === this.place ? 0 : -1;
    }
    if (!keepEditor) this.#fillPanel(editor.draw());
  }

  drawToolbar() {
    redraw(this.#toolbar, this.sheet && toolbar(this, this.sheet));
  }

  /** @param {number} place */
  select(place, focus = true) {
    const { sheet } = this;
    if (!sheet || !saveDraft()) return;
    this.place = Math.max(0, Math.min(place, sheet.words.length - 1));
    if (focus) this.#panel.replaceChildren(); // or the focus would be given back to the control that had it
    this.editor = new WordEditor(this.word, this.#bench(sheet, this.word));
    this.draw();
    if (focus) this.leave();
  }

  /**
   * @param {Worksheet} sheet
   * @param {Word} word
   * @returns {import("./editor.js").Bench}
   */
  #bench(sheet, word) {
    const { project } = this.context;
    return {
      element: this.#panel,
      tiers: sheet.tiers,
      inventory: this.#inventory,
      set: (values) => {
        sheet.set(word, values);
        if (values.tag) this.#inventory.learn(values.tag);
        if (values.morphemes) this.#learnMorphemes(sheet);
        this.context.say("");
        this.draw();
      },
      complete: (tier, text, form) => complete(project, tier, text, form),
      redraw: () => this.draw(),
      leave: () => {
        this.leave();
        this.draw();
      },
      glossNextWord: () => {
        const next = sheet.words.findIndex((other, i) => i > this.place && other.needs.includes("morphemes"));
        this.select(next < 0 ? this.place : next);
        if (next >= 0) this.edit("Morphemes");
      },
    };
  }

  /** A correction serves the rest of its own sentence too. @param {Worksheet} sheet */
  async #learnMorphemes(sheet) {
    await outbox.flush();
    const question = { project: sheet.project, key: sheet.sentence.key, order: "text" };
    const answer = await post("sentence", question).catch(() => null);
    if (sheet !== this.sheet || !answer?.sentence) return;
    const isFree = (/** @type {Word} */ word) => word.id !== this.word.id || !hasDraft();
    const before = shown(this.word);
    sheet.takeMorphemeGuesses(answer.sentence.words.filter(isFree));
    this.draw(same(before, shown(this.word)));
  }

  /** @param {Worksheet} sheet */
  #drawSheet(sheet) {
    const { sentence, tiers } = sheet;
    this.words = interlinear(
      sheet.words.map((word) => cardOf(word, tiers)),
      sheet.layout,
    );
    for (const [i, column] of [...this.words.children].entries()) {
      column.addEventListener("click", () => this.select(i));
    }
    /** @param {import("./worksheet.js").Neighbour | null} other */
    const neighbour = (other) =>
      other && h("button.neighbour.language", { dir: "auto", onclick: () => this.go({ key: other.key }) }, other.text);
    const text = h("p.text.language", { dir: this.words.dir }, sentence.text);
    fill(
      this.#page,
      neighbour(sentence.previous),
      h("div.sentence", {}, text, this.words),
      neighbour(sentence.following),
    );
    fill(
      this.#notes,
      notes(sheet, () => this.leave()),
    );
    this.drawToolbar();
  }

  /**
   * @param {import("./finder.js").Destination} destination
   * @param {number} [place] by default, the first word that is not finished
   */
  async go(destination, place) {
    if (!saveDraft()) return;
    const load = ++this.#loads;
    const isWanted = () => load === this.#loads;
    this.busy = true;
    this.element.setAttribute("aria-busy", "true");
    try {
      const answer = await this.finder.fetch(destination, isWanted);
      if (!this.#hasInventory) await this.#takeInventory();
      if (!answer || !isWanted()) return;
      this.context.progress(answer.progress);
      if (answer.sentence) this.#show(answer.sentence, place);
      else if (!answer.progress.total) this.#showNone();
      else if (destination.next || "number" in destination) this.finder.explainNone(destination, answer.progress.total);
      else await this.go({ number: 1 }); // all are finished, and the one last seen is gone
    } catch (error) {
      this.context.say(messageOf(error));
    }
    if (!isWanted()) return;
    this.busy = false;
    this.element.removeAttribute("aria-busy");
  }

  /**
   * @param {import("./worksheet.js").Sentence} sentence
   * @param {number} [place]
   */
  #show(sentence, place) {
    saveDraft();
    this.finder.arriveAt(sentence);
    const isChoosing = document.activeElement instanceof HTMLSelectElement; // the arrow keys may go on through its list
    this.sheet = new Worksheet(this.context.project, sentence);
    this.#inventory.hasModel = Boolean(sentence.model);
    this.#drawSheet(this.sheet);
    this.element.classList.remove("empty");
    this.select(place ?? sentence.words.findIndex((word) => !isFinished(word)), !isChoosing);
  }

  #showNone() {
    const addText = linkButton("Add a text", () => this.context.show("texts"));
    this.sheet = undefined;
    this.element.classList.add("empty");
    fill(this.#page, h("p.notice", {}, "This project has no sentences yet. ", addText));
  }

  reload() {
    return this.go({}, this.place);
  }

  /**
   * @param {string} type
   * @param {object} [details]
   */
  restructure(type, details = {}) {
    const word = type === "join" ? {} : { word: this.word.id };
    this.sheet?.send({ type, ...word, ...details }, `the change at “${this.word.form}”`);
    this.reload();
  }

  /** Say what the word lacks, if anything. */
  #nameLacking() {
    const tier = lacking(this.word);
    if (tier) this.context.say(`“${this.word.form}” needs ${LACKS[tier]} first.`);
    return tier;
  }

  /** @param {import("./words.js").Tier} tier */
  #editTier(tier) {
    if (tier !== "morphemes") this.edit({ tag: "Quick edit", lemma: "Lemma", gloss: "Meaning" }[tier]);
    else if (shown(this.word).morphemes.length > 1) this.editGlosses();
    else this.edit("Morphemes");
  }

  /** @param {Worksheet} sheet */
  acceptWord(sheet) {
    if (sheet.settled && this.place === sheet.words.length - 1) return this.acceptSentence(sheet);
    const tier = this.#nameLacking();
    if (tier) return this.#editTier(tier);
    sheet.accept([this.word]);
    this.select(this.place + 1);
    if (sheet.settled) this.context.say("Every word is reviewed. Accept the sentence to open the next.");
  }

  /** @param {Worksheet} sheet */
  acceptSentence(sheet) {
    sheet.accept(sheet.words);
    this.select(sheet.finished ? this.place : sheet.words.findIndex((word) => !isFinished(word)));
    if (sheet.finished) this.finder.next();
    else this.#nameLacking();
  }

  /** @param {Worksheet} sheet */
  nextDoubtful({ words }) {
    const onward = words.map((_, i) => (this.place + 1 + i) % words.length);
    const place = onward.find((other) => needsLook(words[other]));
    if (place === undefined) this.context.say("No doubtful word is left in this sentence.");
    else this.select(place);
  }

  /** @param {boolean} redo */
  async stepHistory(redo) {
    this.busy = true;
    const step = await this.context.stepHistory(redo);
    const isElsewhere = step?.kind === "sentence" && step.key !== this.sheet?.sentence.key;
    await (isElsewhere ? this.go({ key: step.key }) : this.reload());
  }
}
