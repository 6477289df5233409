// A project's dictionary: searching and editing it, importing one, and what the texts have that it lacks.

import { plainName } from "../glossary.js";
import { glossText } from "../interlinear.js";
import {
  button,
  count,
  download,
  fill,
  h,
  labelled,
  linkButton,
  messageOf,
  post,
  primaryButton,
  select,
  table,
  upload,
} from "../page.js";
import { openDialog } from "../popups.js";
import { openTab } from "../session.js";
import { attempt, fileButton, problemLine, section, submitButton } from "./forms.js";
import { importPreview, labelTable, marked, partOfSpeechList } from "./importing.js";

/** @typedef {import("./importing.js").Lexeme} Lexeme */
/** @typedef {{lexeme: Lexeme, key: string | null, uses: number}} Line */
/** @typedef {{total: number, lines: Line[], labels: import("./importing.js").Label[]}} Listing */

const AMONG = [
  ["all", "All entries"],
  ["stored", "Entries that were imported or added"],
  ["stems", "Stems in the texts that it lacks"],
  ["affixes", "Affixes in the texts that it lacks"],
];
const PAGE_LINES = 50;
const TYPING_PAUSE_MS = 150;
/** @type {Lexeme} */
const BLANK = { headword: "", category: "", upos: "", gloss: "", morph_type: "stem", homograph: "", variants: [] };

/**
 * @param {Element} near
 * @param {Line} line
 * @param {Listing["labels"]} labels
 * @param {(after: Lexeme | null) => Promise<unknown>} save
 */
function editEntry(near, { lexeme, key }, labels, save) {
  const field = (/** @type {string} */ value, name = "") =>
    h("input", { value, name, dir: "auto", autocomplete: "off" });
  const headword = field(marked(lexeme), "headword");
  const gloss = field(lexeme.gloss);
  const category = field(lexeme.category);
  const upos = partOfSpeechList(lexeme.upos, {});
  const homograph = field(lexeme.homograph);
  const variants = field(lexeme.variants.join(", "));
  const problem = problemLine();
  category.addEventListener("input", () => {
    upos.value = labels.find(({ label }) => label === category.value.trim())?.upos ?? upos.value;
  });

  const typed = () => ({
    ...BLANK,
    headword: headword.value,
    gloss: gloss.value,
    category: category.value,
    upos: upos.value,
    homograph: homograph.value,
    variants: variants.value.split(","),
  });
  /** @param {() => Lexeme | null} after */
  const saver = (after) =>
    attempt(problem, async () => {
      await save(after());
      form.closest("dialog")?.close();
    });
  const remove = saver(() => null);
  const form = h(
    "form.stack.entry",
    { onsubmit: saver(typed) },
    labelled("Headword", headword, "Write an affix with its mark: -s, ni-, =ka"),
    labelled("Gloss", gloss),
    h("div.side-by-side", {}, labelled("Your label", category), labelled("Part of speech", upos)),
    h("div.side-by-side", {}, labelled("Variants, with commas", variants), labelled("Homograph number", homograph)),
    problem,
    h("div.bar", {}, submitButton("Save"), h("span.gap"), key && button("Delete the entry", remove)),
  );
  openDialog(near, key ? "Change an entry" : "Add an entry", form);
  headword.focus();
}

/** @type {import("./project.js").View} */
export async function view(context) {
  const { project, say, show } = context;
  const text = h("input", { type: "search", dir: "auto", "data-first": true, placeholder: "a headword or a gloss" });
  const among = select(AMONG);
  const problem = problemLine();
  const summary = h("div.bar.summary");
  const entries = h("div.hits");
  const importing = h("div.stack");
  const aside = h("div");
  const query = () => ({ project, among: among.value, text: text.value });
  /** @type {Listing["labels"]} */
  let labels = [];
  let start = 0;
  let asked = 0;
  let pause = 0;

  /** @param {string} notice */
  async function changed(notice) {
    const undo = attempt(problem, async () => {
      await context.stepHistory(false);
      await list();
    });
    say([notice, " ", linkButton("Undo", undo)]);
    await list();
  }

  /**
   * @param {Line} line
   * @param {Lexeme | null} after
   */
  async function save({ lexeme, key }, after) {
    await post("change-entry", { project, key, before: key && lexeme, after });
    await changed(after ? `“${after.headword.trim()}” is saved.` : `“${marked(lexeme)}” is deleted.`);
  }

  /** @param {Line} line */
  const edit = (line) => editEntry(entries, line, labels, (after) => save(line, after));

  /** @param {Line} line */
  function row(line) {
    const { lexeme, key, uses } = line;
    const headword = [h("bdi.language", {}, marked(lexeme)), lexeme.homograph && h("sub", {}, lexeme.homograph)];
    const upos = lexeme.upos && plainName("POS", lexeme.upos);
    const differs = upos && upos !== lexeme.category.toLowerCase();
    const variants = lexeme.variants.map((headword) => `, ${marked({ ...lexeme, headword })}`);
    const add = attempt(problem, () => save(line, lexeme));
    const inTexts = () => show("search", { by: lexeme.upos && !key ? "lemma" : "any", text: lexeme.headword });
    return [
      [linkButton(headword, () => edit(line), "Change"), h("bdi.hint", {}, variants)],
      [h("bdi", {}, lexeme.category), lexeme.category ? differs && h("span.hint", {}, ` (${upos})`) : upos],
      h("bdi", {}, glossText(lexeme.gloss)),
      linkButton(key ? "Find" : count(uses, "use"), inTexts, "Find it in the texts"),
      !key && h("span.bar", {}, h("span.hint", {}, "from your texts"), button("Add", add)),
    ];
  }

  async function addAll() {
    const { added } = await post("add-lacking", query());
    await changed(`Added ${count(added, "entry", "entries")}.`);
  }

  /** @param {number} total */
  function pager(total) {
    /** @type {(title: string, to: number) => HTMLElement} */
    const turn = (title, to) => {
      const control = button(
        title,
        attempt(problem, () => list(to)),
      );
      control.disabled = to < 0 || to >= total;
      return control;
    };
    const span = `${start + 1}–${Math.min(start + PAGE_LINES, total)}`;
    return total > PAGE_LINES && [turn("Earlier", start - PAGE_LINES), span, turn("Later", start + PAGE_LINES)];
  }

  /** @param {Listing} listing */
  function draw({ total, lines }) {
    const isLacking = ["stems", "affixes"].includes(among.value);
    const empty = text.value.trim()
      ? "No entry matches."
      : isLacking
        ? "The dictionary has all of those in your reviewed words."
        : "There are no entries yet. Import a dictionary, or review some words: their lemmas and morphemes appear here.";
    const addThem = isLacking && total > 0 && primaryButton("Add them all", attempt(problem, addAll));
    const found = h("span", { role: "status" }, total ? count(total, "entry", "entries") : empty);
    fill(summary, found, addThem, h("span.gap"), pager(total));
    fill(entries, total > 0 && table([["Headword", "Part of speech", "Gloss", "In the texts", ""], ...lines.map(row)]));
  }

  /**
   * @param {string} label
   * @param {string} upos
   */
  async function mapLabel(label, upos) {
    try {
      await post("map-label", { project, label, upos });
      await changed(`“${label}” now counts as ${upos ? plainName("POS", upos) : "no part of speech"}.`);
    } catch (error) {
      fill(problem, messageOf(error));
    }
  }

  async function list(from = start) {
    const asking = ++asked;
    /** @type {Listing} */
    const listing = await post("dictionary", { ...query(), start: from });
    if (asking !== asked) return;
    if (from > 0 && !listing.lines.length) return list(0);
    start = from;
    draw(listing);
    if (JSON.stringify(labels) === JSON.stringify(listing.labels)) return;
    labels = listing.labels;
    const focused = aside.querySelector(":focus")?.ariaLabel;
    fill(aside, labels.length > 0 && section("Your parts of speech", labelTable(labels, mapLabel)));
    [...aside.querySelectorAll("select")].find((control) => control.ariaLabel === focused)?.focus();
  }

  /** @param {File[]} files */
  function attach([file]) {
    const path = upload([file]).then(([uploaded]) => uploaded);
    const preview = importPreview(file.name, path, { project, is_dictionary: true });
    const refused = problemLine();
    async function take() {
      const { notice } = await post("import-dictionary", { project, path: await path, options: preview.options });
      fill(importing);
      await changed(notice);
    }
    const heading = h("div.bar", {}, h("bdi.strong", {}, file.name), preview.format);
    const actions = [
      primaryButton("Import these entries", attempt(refused, take)),
      button("Cancel", () => fill(importing)),
    ];
    fill(importing, h("div.card.stack", {}, heading, preview.element, refused, h("div.bar", {}, actions)));
  }

  const downloadList = attempt(problem, async () => {
    await download(await post("download-entries", query()));
    say("The file is in your browser’s downloads.");
  });
  const openTables = () => openTab("paradigms", { project, panel: "Downloads", lemmas: "dictionary" });

  const search = () => list(0).catch((error) => fill(problem, messageOf(error)));
  among.addEventListener("change", search);
  text.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(search, TYPING_PAUSE_MS);
  });
  await list();
  const add = button("Add an entry…", () => edit({ lexeme: { ...BLANK, headword: text.value }, key: null, uses: 0 }));
  const files = section(
    "Files",
    h("p.hint", {}, "LIFT from FLEx or WeSay, a Toolbox lexicon, or a sheet of headword, part of speech and gloss."),
    h(
      "div.bar",
      {},
      fileButton("Import a dictionary…", attach),
      button("Download this list", downloadList),
      button("Tables for all headwords…", openTables, "A table for each noun, verb and adjective that was added"),
    ),
  );
  const controls = h("div.bar.query", {}, labelled("Search for", text), labelled("Among", among), add);
  return h(
    "div.with-aside",
    { id: "dictionary" },
    h("div.stack", {}, importing, controls, problem, summary, entries),
    h("div.stack", {}, files, aside),
  );
}
