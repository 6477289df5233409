// Tagged sentences, with the chosen word's alternatives beside them.

import { interlinear } from "../interlinear.js";
import { button, count, DOUBTFUL, fill, h, linkButton, percent, primaryButton } from "../page.js";
import { openTab } from "../session.js";
import { chart } from "./chart.js";
import { UNKNOWN } from "./types.js";

/** @import {Language, Result, Sentence, Word} from "./types.js" */
/**
 * What the result may ask of the form above it.
 * @typedef {{tagAs: (language: string) => unknown, startProject: (relative?: string) => unknown}} Offers
 */

const INFLECTING = ["NOUN", "VERB", "AUX", "ADJ"];
const NEAREST = 3;
const THIN = 0.8; // a model with fewer tags right than this is said to be weak
/** @type {Record<string, number>} */
const STEPS = { ArrowRight: 1, ArrowLeft: -1 };

/**
 * @param {Word} word
 * @param {Sentence} sentence
 * @returns {import("../interlinear.js").Card}
 */
function card({ id, form, lemma, upos, feats, confidence, morphemes }, sentence) {
  const token = sentence.multiword_tokens.find((token) => {
    const [first, last] = token.id.split("-").map(Number);
    return first <= id && id <= last;
  });
  return {
    form,
    token: token?.form,
    morphemes,
    lemma: lemma ? { value: lemma, confidence: confidence?.lemma } : undefined,
    pos: upos ? { value: upos, confidence: confidence?.upos } : undefined,
    features: Object.entries(feats).map(([name, value]) => ({ name, value, confidence: confidence?.feats[name] })),
  };
}

/** @param {Language} language */
function accuracy({ name, accuracy, words }) {
  if (accuracy === null) return `The ${name} model's accuracy has not been measured. `;
  const measured = `${percent(accuracy)} of words get every label right, in a test on ${count(words ?? 0, "word")}`;
  return h(`span.accuracy.${accuracy < THIN ? "doubtful" : ""}`, {}, `${name}: ${measured}. `);
}

/**
 * @param {Sentence} sentence
 * @param {Result} result
 * @param {Offers} offers
 */
function identification({ lang, languages: chances = {} }, { languages }, offers) {
  const others = Object.keys(chances).filter((code) => code !== lang && code in languages);
  const choices = others.slice(0, NEAREST).map((code) => languages[code].name);
  const links = choices.map((name, i) => [i > 0 && ", ", linkButton(name, () => offers.tagAs(name))]);
  if (lang === UNKNOWN) {
    return h(
      "div.notice.unknown",
      {},
      h("p", {}, h("strong", {}, "I do not know this language, "), "so its words have no labels."),
      h(
        "p.bar",
        {},
        primaryButton("Start a project with this text", () => offers.startProject()),
        links.length > 0 && h("span", {}, "Or tag it as one of the nearest: ", links),
      ),
    );
  }
  const doubtful = chances[lang] < DOUBTFUL;
  const name = `${languages[lang].name} ${doubtful ? "? " : ""}${percent(chances[lang])}`;
  return h(
    "p.hint.identified",
    {},
    ["Language: ", h(`span.${doubtful ? "doubtful" : "strong"}`, {}, name)],
    doubtful && links.length > 0 && [" Or tag it as ", links, ". "],
    doubtful && linkButton("It is none of these", () => offers.startProject(), "Start a project with this text"),
  );
}

/** Sentences that agree in this share one line about their language. @param {Sentence} [sentence] */
const languageKey = (sentence) =>
  sentence?.languages &&
  `${sentence.lang} ${sentence.lang !== UNKNOWN && sentence.languages[sentence.lang] < DOUBTFUL}`;

/**
 * @param {Result} result
 * @param {Offers} offers
 */
export function drawResult(result, offers) {
  const hint = h("p.hint", {}, `Click a word for its alternatives. A “?” marks a value under ${percent(DOUBTFUL)}.`);
  const panel = h("aside.card.alternatives", { id: "tag-chart", "aria-label": "Alternatives" }, hint);
  /** @type {HTMLElement[]} */
  const columns = [];

  /**
   * @param {Word} word
   * @param {Sentence} sentence
   */
  function openParadigm({ form, lemma, upos, feats }, sentence) {
    const language = result.languages[sentence.lang].name;
    const pairs = Object.entries(feats).map((pair) => pair.join("="));
    const word = { form, lemma, upos, feats: pairs.join("|") || "_" };
    openTab("paradigms", { lemma, language, project: result.project ?? undefined, word });
  }

  function close() {
    for (const column of columns) column.classList.remove("current");
    fill(panel, hint).classList.remove("open");
  }

  /**
   * @param {HTMLElement} column
   * @param {Word} word
   * @param {Sentence} sentence
   */
  function choose(column, word, sentence) {
    for (const other of columns) {
      other.classList.toggle("current", other === column);
      other.tabIndex = other === column ? 0 : -1;
    }
    const shut = h("button.quiet", { type: "button", onclick: close, "aria-label": "Close the alternatives" }, "✕");
    const table =
      INFLECTING.includes(word.upos ?? "") && button("Open its paradigm", () => openParadigm(word, sentence));
    const heading = h("div.bar", {}, h("h3.language", {}, h("bdi", {}, word.form)), h("span.gap"), table, shut);
    fill(panel, heading, chart(word)).classList.add("open");
    // On a phone the panel covers the foot of the screen.
    const covered = getComputedStyle(panel).position === "fixed" ? panel.offsetHeight : 0;
    column.style.scrollMarginBottom = `${covered + 8}px`;
    column.focus({ preventScroll: true });
    if (!covered) panel.scrollIntoView({ block: "nearest" });
    column.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {HTMLElement} column
   * @param {Word} word
   * @param {Sentence} sentence
   */
  function wire(column, word, sentence) {
    const place = columns.push(column) - 1;
    const inflects = INFLECTING.includes(word.upos ?? "");
    column.tabIndex = place ? -1 : 0;
    column.addEventListener("click", () => choose(column, word, sentence));
    column.addEventListener("keydown", (event) => {
      const step = STEPS[event.key] * (column.parentElement?.dir === "rtl" ? -1 : 1);
      if (step) columns[place + step]?.click();
      else if (event.key === "Escape") close();
      else if (event.key !== "Enter" && event.key !== " ") return;
      else if (inflects && event.key === "Enter" && column.matches(".current")) openParadigm(word, sentence);
      else choose(column, word, sentence);
      event.preventDefault();
    });
    const lemma = column.querySelector(".tier-lemma bdi");
    if (lemma && inflects) {
      lemma.classList.add("opens-table");
      lemma.setAttribute("title", "Open its paradigm");
      lemma.addEventListener("click", (event) => {
        event.stopPropagation();
        openParadigm(word, sentence);
      });
    }
  }

  /** @param {Sentence} sentence */
  function drawSentence(sentence) {
    /** @type {import("../interlinear.js").Row[]} */
    const rows = [];
    if (sentence.words.some((word) => word.morphemes?.length)) rows.push("morphemes");
    if (sentence.words.some((word) => word.upos)) rows.push("lemma", "pos", "features");
    if (!rows.length) return h("p.language.untagged", { dir: "auto" }, sentence.text);
    const cards = sentence.words.map((word) => card(word, sentence));
    const drawn = interlinear(cards, { rows, percentages: true });
    for (const [i, word] of sentence.words.entries())
      wire(/** @type {HTMLElement} */ (drawn.children[i]), word, sentence);
    return drawn;
  }

  const sentences = result.sentences.map((sentence, i) => [
    languageKey(sentence) !== languageKey(result.sentences[i - 1]) && identification(sentence, result, offers),
    drawSentence(sentence),
  ]);
  const used = [...new Set(result.sentences.map((sentence) => sentence.lang))].filter(
    (lang) => lang in result.languages,
  );
  const measured = used.map((lang) => accuracy(result.languages[lang]));
  const more = `These are the first ${count(result.sentences.length, "sentence")}. The downloads have them all.`;
  return {
    summary: h("p.hint", {}, result.description, measured),
    body: h(
      "div.tag-result",
      {},
      h("div.tag-sentences", {}, sentences, result.more && h("p.notice", {}, more)),
      columns.length > 0 && panel,
    ),
  };
}
