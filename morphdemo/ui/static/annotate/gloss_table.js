// The table that says what a project's gloss labels mean as features, and the paradigm forms that follow from it.

import { plainName } from "../glossary.js";
import { count, fill, h, labelled, linkButton, messageOf, post, primaryButton, table } from "../page.js";
import { attempt, problemLine, section } from "./forms.js";
import { BLANK, parseFeats } from "./words.js";

/** @typedef {import("./words.js").Tag} Tag */
/**
 * @typedef {object} Line
 * @property {string} label
 * @property {Tag} meaning
 * @property {boolean} chosen by the project
 * @property {Tag} usual
 * @property {number} uses
 * @property {string} morphemes of an example
 * @property {string} glosses
 */
/**
 * @typedef {object} GlossTable
 * @property {Line[]} lines
 * @property {string[]} tiers
 * @property {number} forms
 * @property {number} lemmas
 * @property {[lemma: string, form: string, cell: string][]} examples
 */

/** `PRON PronType=Dem`. @param {Tag} tag */
const asTyped = (tag) => tag.filter((part) => part !== BLANK).join(" ");

/** @param {Line} line */
function inWords({ meaning: [upos, feats], chosen }) {
  const values = [...(upos === BLANK ? [] : [["POS", upos]]), ...parseFeats(feats)];
  if (values.length) return values.map(([feature, value]) => plainName(feature, value)).join(", ");
  return h("span.hint", {}, chosen ? "changes no feature" : "no meaning yet");
}

/** @type {import("./project.js").View} */
export async function view(context) {
  const { project, say, show } = context;
  const problem = problemLine();
  const labels = h("div");
  const following = h("div");
  /** What redraws each row. Rows stay in place, so that the cursor does. @type {Map<string, (line: Line) => void>} */
  const rows = new Map();

  /**
   * @param {string} label
   * @param {string | null} meaning
   */
  async function save(label, meaning) {
    draw(await post("set-gloss-meaning", { project, label, meaning }));
    say(`Saved the meaning of ${label}.`);
  }

  /** @param {Line} first */
  function row({ label, uses, morphemes, glosses }) {
    const input = h("input", { type: "text", "aria-label": `Features for ${label}`, spellcheck: "false" });
    const words = h("span");
    const other = h("span");
    let saved = "";
    /** @param {string | null} meaning */
    async function change(meaning) {
      saved = input.value;
      try {
        await save(label, meaning);
        input.ariaInvalid = null;
      } catch (error) {
        input.ariaInvalid = "true";
        fill(words, h("span.problem", { role: "alert" }, `Not saved. ${messageOf(error)}`));
      }
    }
    input.addEventListener("change", () => change(input.value));
    rows.set(label, (line) => {
      const isBeingTyped = input === document.activeElement && input.value !== saved;
      saved = asTyped(line.meaning);
      if (!isBeingTyped) input.value = saved;
      input.ariaInvalid = null;
      fill(words, inWords(line));
      const choose = (/** @type {string | null} */ meaning) => () => change(meaning).then(() => input.focus());
      if (line.chosen) fill(other, linkButton(asTyped(line.usual) ? "Use the usual meaning" : "Clear", choose(null)));
      else fill(other, linkButton("Ignore", choose(""), `${label} changes no feature`));
    });
    return [
      linkButton(label, () => show("search", { by: "gloss", text: label }), "Show the words that have it"),
      uses.toLocaleString("en"),
      [h("bdi.language", {}, morphemes), " ", h("bdi.hint", {}, glosses)],
      input,
      words,
      other,
    ];
  }

  /** @param {Line[]} lines */
  function drawLabels(lines) {
    if (lines.length !== rows.size || !lines.length || lines.some(({ label }) => !rows.has(label))) {
      rows.clear();
      const heading = ["Label", "Uses", "Example", "Features", "In words", ""];
      const none = "No reviewed gloss has a label yet. Labels such as ERG and 3SG will be listed here as you gloss.";
      fill(labels, lines.length ? table([heading, ...lines.map(row)]) : h("p", {}, none));
    }
    for (const line of lines) rows.get(line.label)?.(line);
  }

  /** @param {GlossTable} answer */
  function draw({ lines, tiers, forms, lemmas, examples }) {
    drawLabels(lines);
    const add = attempt(problem, async () => {
      const { added } = await post("add-glossed-forms", { project });
      draw(await post("gloss-table", { project }));
      const undo = linkButton("Undo", async () => {
        await context.stepHistory(false);
        draw(await post("gloss-table", { project }));
      });
      say([`Added ${count(added, "form")} to the project’s paradigm tables. `, undo]);
    });
    const inLanguage = (/** @type {string} */ text) => h("bdi.language", {}, text);
    const shownForms = examples.map(([lemma, form, cell]) => [inLanguage(lemma), inLanguage(form), cell]);
    fill(
      following,
      tiers.includes("tag")
        ? h("p", {}, "In Sentences, a glossed word’s stem is suggested as its lemma, with these features.")
        : h(
            "p",
            {},
            "This project does not annotate parts of speech and features. ",
            linkButton("Turn them on in Settings", () => show("settings")),
            " to have them suggested from the glosses.",
          ),
      forms > 0
        ? [
            h("p", {}, `The glosses give ${count(forms, "form")} of ${count(lemmas, "lemma")} that the tables lack.`),
            table([["Lemma", "Form", "Cell"], ...shownForms]),
            h("p", {}, primaryButton(`Add ${count(forms, "form")} to the tables`, add)),
          ]
        : h("p", {}, "The glosses give no form that the paradigm tables lack."),
      h("p.hint", {}, "A word with a clitic, or with a label that has no meaning yet, gives no form."),
    );
  }

  const newLabel = h("input", { type: "text", placeholder: "IN.ESS", required: true });
  const newMeaning = h("input", { type: "text", placeholder: "Case=Ine", required: true });
  const adding = problemLine();
  const onsubmit = attempt(adding, async () => {
    await save(newLabel.value, newMeaning.value);
    newLabel.value = "";
    newMeaning.value = "";
  });

  draw(await post("gloss-table", { project }));
  return h(
    "div.stack",
    { id: "gloss-table" },
    section(
      "What the labels mean",
      h("p.hint", {}, "The usual abbreviations are filled in. Type a feature as Case=Erg, or just “ergative”."),
      labels,
      h(
        "form.bar",
        { onsubmit },
        labelled("Another label, or several as one", newLabel),
        labelled("Its features", newMeaning),
        h("button", { type: "submit" }, "Add"),
      ),
      adding,
    ),
    section("Lemmas, tags and paradigm forms", following, problem),
  );
}
