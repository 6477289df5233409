// Cutting a word into morphemes and glossing them: one line to cut, and under it a gloss for each piece.

import { composing, fill, h } from "../page.js";
import { completing, drafted, fieldRow, saveDraft, textInput } from "./typing.js";
import { morphemeLine, shown } from "./words.js";

/** @typedef {import("./words.js").Morpheme} Morpheme */

const BOUNDARY = /([-=~<>])/;
const LEAST_CHANCE = 0.01;
const GUESSES_SHOWN = 5;
const LAST_PIECE = /[^-=~<>]*$/;

/** Each piece of a line with the boundary before it. A dash alone is a word. @param {string} line */
function cut(line) {
  if (!line) return [];
  const parts = ["", ...(/^[-=~<>]+$/.test(line) ? [line] : line.split(BOUNDARY))];
  return parts.flatMap((form, i) => (i % 2 ? { form: form.trim(), boundary: parts[i - 1] } : []));
}

/**
 * The morphemes of a retyped line. A piece keeps the gloss that it had, also when it is only respelt.
 * @param {string} line
 * @param {Morpheme[]} earlier
 * @returns {Morpheme[]}
 */
function recut(line, earlier) {
  const pieces = cut(line);
  return pieces.map(({ form, boundary }, i) => {
    const inPlace = pieces.length === earlier.length ? earlier[i] : undefined;
    const match = inPlace?.[0] === form ? inPlace : (earlier.find(([other]) => other === form) ?? inPlace);
    return [form, match?.[1] ?? "", boundary];
  });
}

/**
 * The line's letters, with a button between each two that cuts or joins.
 * @param {string} line
 * @param {(line: string) => unknown} change
 */
function scissors(line, change) {
  const letters = [...new Intl.Segmenter().segment(line)];
  const parts = letters.map(({ segment, index }, i) => {
    const before = line.slice(0, index);
    if (BOUNDARY.test(segment)) {
      const isAffix = segment === "-";
      const onclick = () => change(before + (isAffix ? "=" : "") + line.slice(index + 1));
      const title = isAffix ? "Make it a clitic boundary" : "Join the pieces";
      return h("button.cut", { tabindex: -1, title, "aria-label": title, onclick }, segment);
    }
    const canCut = i > 0 && !BOUNDARY.test(letters[i - 1].segment);
    const onclick = () => change(`${before}-${line.slice(index)}`);
    return [canCut && h("button.cut", { tabindex: -1, title: `Cut after ${before}`, onclick }), h("span", {}, segment)];
  });
  return h("div.scissors.language", { dir: "auto", onmousedown: (event) => event.preventDefault() }, parts);
}

/**
 * @param {import("./words.js").Word} word
 * @param {import("./editor.js").Bench} bench
 */
export function morphemeEditor(word, bench) {
  const original = shown(word).morphemes;
  const hasForms = original.some(([form]) => form);
  /** @type {Morpheme[]} */
  let morphemes = structuredClone(original.length ? original : [[word.form.toLowerCase(), "", ""]]);
  /** Glosses by form, so that retyping the line loses none. */
  const glossed = new Map(morphemes.map(([form, gloss]) => [form, gloss]));
  const line = textInput("Morphemes", hasForms || !original.length ? morphemeLine(morphemes) : "");
  const letters = h("div");
  const glosses = h("div.glosses");
  const offers = h("div.chips.offers", { role: "group", "aria-label": "Likely glosses" });
  line.classList.add("language");

  /** @param {Morpheme} morpheme */
  async function offerKnownGloss(morpheme) {
    const known = (await bench.complete("morpheme", morpheme[0])).find(({ text }) => text === morpheme[0]);
    const input = glosses.querySelectorAll("input")[morphemes.indexOf(morpheme)];
    if (!known?.gloss || !input || input.value) return;
    morpheme[1] = known.gloss;
    input.value = known.gloss;
    if (input === document.activeElement) input.select();
  }

  /**
   * @param {Morpheme} morpheme
   * @param {number} i
   */
  function glossField(morpheme, i) {
    const [form, gloss, boundary] = morpheme;
    const input = textInput(`Gloss ${i + 1}`, gloss, { placeholder: "gloss" });
    input.addEventListener("input", () => {
      morpheme[1] = input.value.trim();
      glossed.set(form, morpheme[1]);
    });
    const find = (/** @type {string} */ typed) => bench.complete("morpheme-gloss", typed, form);
    return h("div", {}, h("bdi.language", {}, boundary + form), completing(input, find));
  }

  /**
   * A guessed morpheme's runners-up. For a stem that the project has not met, they come from the translation.
   * @param {Morpheme} morpheme
   * @param {number} i
   */
  function runnersUp(morpheme, i) {
    const alternatives = word.suggestion.morpheme_alternatives?.flat() ?? [];
    const isOpen = !morpheme[1] || !word.reviews.morphemes;
    const glossesOfForm = alternatives.filter(({ form }) => isOpen && form.toLowerCase() === morpheme[0].toLowerCase());
    const guesses = glossesOfForm.filter(
      ({ gloss, confidence }) => gloss !== morpheme[1] && confidence >= LEAST_CHANCE,
    );
    return guesses.slice(0, GUESSES_SHOWN).map(({ gloss }) => {
      const onclick = () => {
        const input = glosses.querySelectorAll("input")[i];
        input.value = gloss;
        input.dispatchEvent(new Event("input", { bubbles: true }));
        if (morphemes.every(([, other]) => other) && saveDraft()) bench.leave();
      };
      return h("button.chip.guess", { tabindex: -1, title: `A guess for ${morpheme[0]}`, onclick }, `${gloss}?`);
    });
  }

  function draw() {
    /** @param {string} text */
    const change = (text) => {
      line.value = text;
      line.dispatchEvent(new Event("input", { bubbles: true }));
    };
    fill(letters, scissors(line.value, change));
    fill(glosses, morphemes.map(glossField));
    fill(offers, morphemes.map(runnersUp));
  }

  line.addEventListener("input", () => {
    morphemes = recut(line.value.trim(), original);
    for (const morpheme of morphemes) morpheme[1] = glossed.get(morpheme[0]) || morpheme[1];
    draw();
    for (const morpheme of morphemes.filter(([form, gloss]) => form && !gloss)) offerKnownGloss(morpheme);
  });

  /** @param {string} typed */
  async function findPiece(typed) {
    const [piece] = typed.match(LAST_PIECE) ?? [];
    return piece ? bench.complete("morpheme", piece) : [];
  }

  /** @param {import("./typing.js").Completion} completion */
  function takePiece({ text, gloss }) {
    line.value = line.value.replace(LAST_PIECE, () => text);
    glossed.set(text, gloss ?? "");
  }

  function save() {
    const filled = morphemes.filter(([form, gloss]) => form || gloss);
    bench.set({ morphemes: filled.map(([form, gloss, boundary], i) => [form, gloss, i ? boundary : ""]) });
    return true;
  }

  // Enter on a line that still has gaps goes to the first of them.
  const lineBox = completing(line, findPiece, takePiece);
  lineBox.addEventListener("keydown", (event) => {
    const gap = [...glosses.querySelectorAll("input")].find((input) => !input.value);
    if (event.key !== "Enter" || composing(event) || !gap) return;
    event.stopPropagation();
    gap.focus();
  });

  // Tab from the last gloss keeps the word's glosses and goes on to the next word's.
  glosses.addEventListener("keydown", (event) => {
    const isLast = event.target === [...glosses.querySelectorAll("input")].at(-1);
    if (event.key !== "Tab" || event.shiftKey || !isLast) return;
    event.preventDefault();
    if (morphemes.every(([, gloss]) => gloss)) glosses.dispatchEvent(new Event("input", { bubbles: true }));
    if (saveDraft()) bench.glossNextWord();
  });

  draw();
  const element = h(
    `div.morpheme-editor.${word.reviews.morphemes ? "" : "guessed"}`,
    {},
    fieldRow("Morphemes", h("div.cutting", {}, lineBox, letters)),
    fieldRow("Glosses", h("div", {}, glosses, offers)),
  );
  return drafted(element, save, bench.leave);
}
