// How an attached file will be read, shown before it is imported so that roles, labels and encoding can be corrected.

import { knownValues, plainName } from "../glossary.js";
import { interlinear } from "../interlinear.js";
import { count, fill, h, labelled, messageOf, post, select, table } from "../page.js";

/** @typedef {{roles: Record<string, string>, categories: Record<string, string>, encoding: string | null}} Options */
/** @typedef {{form: string, morphemes: string[][], gloss: string, guess: boolean}} Word */
/** @typedef {{label: string, upos: string, entries: number, example: string}} Label */
/**
 * @typedef {object} Lexeme
 * @property {string} headword
 * @property {string} category
 * @property {string} upos
 * @property {string} gloss
 * @property {string} morph_type
 * @property {string} homograph
 * @property {string[]} variants
 */
/**
 * @typedef {object} Preview
 * @property {string} format
 * @property {string} problem
 * @property {boolean} has_encoding
 * @property {{name: string, role: string, example: string}[]} tiers
 * @property {{words: Word[], translation: string, speaker: string}[]} sentences
 * @property {string[]} lines
 * @property {number} entries
 * @property {number} forms
 * @property {number} unjoined
 * @property {Lexeme[]} lexemes
 * @property {Label[]} labels
 */

const ROLES = [
  ["text", "Text"],
  ["words", "Words"],
  ["morphemes", "Morphemes"],
  ["glosses", "Morphemes’ glosses"],
  ["morpheme-pos", "Morphemes’ parts of speech"],
  ["word-gloss", "Words’ glosses"],
  ["pos", "Words’ parts of speech"],
  ["lemma", "Lemmas"],
  ["ud-tag", "Universal Dependencies tags"],
  ["guesses", "Marks of guesses"],
  ["translation", "Translation"],
  ["note", "Note"],
  ["reference", "Reference"],
  ["title", "Title of the text"],
  ["speaker", "Speaker"],
  ["begin", "Start time"],
  ["end", "End time"],
  ["ignore", "Not read, but kept"],
];
const ENCODINGS = [
  ["", "Unicode"],
  ["windows-1252", "Western European (Windows)"],
  ["macintosh", "Western European (old Mac)"],
  ["windows-1250", "Central European (Windows)"],
  ["iso-8859-2", "Central European (ISO)"],
  ["windows-1257", "Baltic"],
  ["windows-1254", "Turkish"],
  ["windows-1258", "Vietnamese"],
  ["windows-1251", "Cyrillic (Windows)"],
  ["koi8-r", "Cyrillic (KOI8-R)"],
  ["windows-1253", "Greek"],
  ["windows-1255", "Hebrew"],
  ["windows-1256", "Arabic"],
  ["windows-874", "Thai"],
  ["gb18030", "Chinese (simplified)"],
  ["big5", "Chinese (traditional)"],
  ["shift_jis", "Japanese"],
  ["euc-kr", "Korean"],
];
/** @type {Record<string, string[]>} */
const MARKS = { prefix: ["", "-"], suffix: ["-", ""], infix: ["-", "-"], proclitic: ["", "="], enclitic: ["=", ""] };

/** A headword as a dictionary prints it. @param {Lexeme} lexeme */
export function marked({ headword, morph_type }) {
  const [before, after] = MARKS[morph_type] ?? ["", ""];
  return before + headword + after;
}

/**
 * @param {string} chosen
 * @param {import("../page.js").Attributes} attributes
 */
export function partOfSpeechList(chosen, attributes) {
  const tags = new Set([...knownValues("POS"), chosen].filter(Boolean));
  return select([["", "none of these"], ...[...tags].map((tag) => [tag, plainName("POS", tag)])], chosen, attributes);
}

/**
 * A dictionary's own parts of speech, each with the common one that it stands for.
 * @param {Label[]} labels
 * @param {(label: string, upos: string) => unknown} choose
 */
export function labelTable(labels, choose) {
  const rows = labels.map(({ label, upos, entries, example }) => {
    const onchange = () => choose(label, list.value);
    const list = partOfSpeechList(upos, { "aria-label": `Part of speech for ${label}`, onchange });
    return [h("bdi.strong", {}, label), list, entries.toLocaleString("en"), h("bdi.language", {}, example)];
  });
  return h("div.scrolled", {}, table([["Your label", "Counts as", "Entries", "Such as"], ...rows]));
}

/** @param {Preview["sentences"][number]} sentence */
function drawSentence({ words, translation, speaker }) {
  const cards = words.map(({ form, morphemes, gloss, guess }) => ({
    form,
    morphemes: morphemes.map(([form, gloss, boundary]) => ({ form, gloss, boundary, guess })),
    gloss: { value: gloss },
  }));
  /** @type {import("../interlinear.js").Row[]} */
  const rows = [];
  if (words.some((word) => word.morphemes.length)) rows.push("morphemes");
  if (words.some((word) => word.gloss)) rows.push("gloss");
  const under = [speaker && `${speaker}: `, translation && h("bdi", {}, `‘${translation}’`)];
  return h("div.previewed", {}, interlinear(cards, { rows }), (speaker || translation) && h("p.hint", {}, under));
}

/** @param {Preview} preview */
function drawEntries({ entries, forms, unjoined, lexemes }) {
  const sample = lexemes.map((lexeme, at) => [
    at > 0 && "; ",
    h("bdi.language.strong", {}, marked(lexeme)),
    lexeme.gloss && ` ‘${lexeme.gloss}’`,
  ]);
  return [
    h("p", {}, count(entries, "entry", "entries"), ", such as ", sample, "."),
    forms > 0 && h("p", {}, `${count(forms, "inflected form")} will become known forms.`),
    unjoined > 0 &&
      h(
        "p.hint",
        {},
        `${count(unjoined, "form is", "forms are")} left out: only the ending is given, and the stem may change before it.`,
      ),
  ];
}

/**
 * @param {string} name the file's
 * @param {Promise<string>} path where it is being uploaded to
 * @param {{project?: string, is_dictionary?: boolean}} known
 * @param {boolean} [folded] among many files, it shows only its faults until it is opened
 */
export function importPreview(name, path, known, folded = false) {
  /** @type {Options} */
  const options = { roles: {}, categories: {}, encoding: null };
  const format = h("span.hint", {}, "Reading…");
  const problem = h("p.problem", { role: "alert" });
  const shown = h("div");
  const choices = h("div");
  const encoding = select(ENCODINGS, "", { "aria-label": `Encoding of ${name}` });
  const encodingField = labelled("Encoding", encoding);
  const parts = [shown, choices, encodingField];
  const fold = folded ? h("details", {}, h("summary", {}, "How it is read"), parts) : null;
  const element = h("div.preview", {}, problem, fold ?? parts);
  let asked = 0;
  encodingField.hidden = true;
  encoding.addEventListener("change", () => {
    options.encoding = encoding.value || null;
    refresh();
  });

  /** @param {Preview} preview */
  function roleTable({ tiers, sentences }) {
    const rows = tiers.map((tier) => {
      const onchange = () => {
        options.roles[tier.name] = list.value;
        refresh(list.ariaLabel);
      };
      const list = select(ROLES, tier.role, { "aria-label": `Role of ${tier.name}`, onchange });
      return [h("bdi.strong", {}, tier.name), list, h("bdi.language.sample", {}, tier.example)];
    });
    const open = !sentences.length || choices.querySelector("details")?.open;
    const read = tiers.filter((tier) => tier.role !== "ignore").length;
    const summary = h("summary", {}, `${read} of ${count(tiers.length, "tier")} read. Correct their roles`);
    return h("details", { open }, summary, h("div.scrolled", {}, table([["Tier", "Holds", "Begins with"], ...rows])));
  }

  /** @param {Preview} preview */
  function draw(preview) {
    fill(format, preview.format);
    fill(problem, preview.problem);
    if (fold && (preview.problem || preview.labels.length)) fold.open = true;
    encodingField.hidden = !preview.has_encoding;
    const lines = preview.lines.map((line) => h("p.language", { dir: "auto" }, line));
    fill(shown, lines, preview.sentences.map(drawSentence), preview.entries > 0 && drawEntries(preview));
    if (preview.labels.length) {
      const hint = h("p.hint", {}, "Check what each of the dictionary’s parts of speech counts as. They are guessed.");
      const labels = labelTable(preview.labels, (label, upos) => (options.categories[label] = upos));
      fill(choices, hint, labels);
    } else if (preview.tiers.length || !Object.keys(options.roles).length) {
      fill(choices, preview.tiers.length > 0 && roleTable(preview)); // a role that led to a fault can be taken back
    }
  }

  /** @param {string | null} [focused] the name of the control to return to */
  async function refresh(focused) {
    const asking = ++asked;
    element.ariaBusy = "true";
    try {
      /** @type {Preview} */
      const preview = await post("preview-file", { path: await path, options, ...known });
      if (asking !== asked) return;
      draw(preview);
      [...choices.querySelectorAll("select")].find((list) => list.ariaLabel === focused)?.focus();
    } catch (error) {
      fill(format);
      fill(problem, messageOf(error));
    }
    element.ariaBusy = null;
  }

  refresh();
  return { element, format, options };
}
