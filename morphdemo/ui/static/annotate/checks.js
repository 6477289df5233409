// Checking the work: words analysed in more than one way, and differences between people.

import { featureName } from "../glossary.js";
import { button, fill, h, linkButton, percent, post, table } from "../page.js";
import { attempt, problemLine, section } from "./forms.js";
import { inContext } from "./search.js";
import { drawValues } from "./words.js";

/** @typedef {import("./words.js").Values} Values */
/** @typedef {{form: string, analyses: {values: Values, count: number}[]}} Mixed */
/** @typedef {import("./search.js").Place & {word: number, opinions: Record<string, Values>}} Dispute */
/**
 * @typedef {object} Agreement
 * @property {{name: string, words: number, agreement: number, kappa: number | null}[]} features
 * @property {Dispute[]} disputes
 * @property {(import("./search.js").Place & {person: string, theirs: string[]})[]} divisions
 * @property {{lemma: string, cell: string, name: string, opinions: Record<string, string[]>}[]} cells
 */

const DISPUTES_SHOWN = 200;

/** @type {import("./project.js").View} */
export async function view(context) {
  const { project, show, changed } = context;
  /** @type {[{forms: Mixed[]}, Agreement]} */
  const [{ forms }, agreement] = await Promise.all([post("inconsistent", { project }), post("agreement", { project })]);
  const problem = problemLine();
  const agreed = h("div");

  /**
   * @param {string} person
   * @param {import("../page.js").Content} opinion
   * @param {object} settlement
   */
  function choice(person, opinion, settlement) {
    const settle = attempt(problem, async () => {
      drawAgreement(await post("settle", { project, ...settlement }));
      changed();
      agreed.querySelector("button")?.focus();
    });
    return h("p", {}, button([h("bdi.strong", {}, person), ": ", opinion], settle));
  }

  /** @param {Agreement} report */
  function drawAgreement({ features, disputes, divisions, cells }) {
    const scores = features.map((f) => [featureName(f.name), f.words, percent(f.agreement), f.kappa?.toFixed(2)]);
    const words = disputes.map((dispute) => [
      inContext(context, dispute),
      Object.entries(dispute.opinions).map(([person, values]) =>
        choice(person, drawValues(values), { sentence: dispute.sentence, word: dispute.word, values }),
      ),
    ]);
    const tables = cells.map(({ lemma, cell, name, opinions }) => [
      [h("bdi.language", {}, lemma), `, ${name}`],
      Object.entries(opinions).map(([person, forms]) => choice(person, forms.join(", "), { lemma, cell, forms })),
    ]);
    const unsettled = [...words, ...tables].slice(0, DISPUTES_SHOWN);
    const divided = divisions
      .slice(0, DISPUTES_SHOWN)
      .map((division) => [
        inContext(context, division),
        [h("bdi.strong", {}, division.person), ": ", h("bdi.language", {}, division.theirs.join(" + "))],
      ]);
    fill(
      agreed,
      unsettled.length > 0 && table([["Unsettled", "Click the one that should count"], ...unsettled]),
      divided.length > 0 && [
        table([["Divided into words differently", "Their words"], ...divided]),
        h("p.hint", {}, "Their labels there are not in your export. Divide the words alike to compare them."),
      ],
      scores.length
        ? table([["On", "Words", "Agreement", "Cohen’s κ"], ...scores])
        : h("p", {}, "No word has been reviewed by two people yet."),
    );
  }

  drawAgreement(agreement);
  const mixed = forms.map(({ form, analyses }) => [
    linkButton(h("bdi.language", {}, form), () => show("search", { by: "form", text: form })),
    analyses.map(({ values, count }) => h("div", {}, `${count}× `, drawValues(values))),
  ]);
  return h(
    "div.pair",
    { id: "checks" },
    section(
      "Words analysed in more than one way",
      mixed.length
        ? [
            h("p.hint", {}, "A rare analysis is often a slip, so those come first."),
            table([["Word", "Analyses"], ...mixed]),
          ]
        : h("p", {}, "Every word has one analysis."),
    ),
    section("Agreement between people", problem, agreed),
  );
}
