// @ts-nocheck
// Looking across a project: the concordance, changes to all hits, inconsistent forms, and agreement.

import * as outbox from "./outbox.js";
import { button, direction, fill, h, percent, post, table } from "./page.js";
import { spell as spellLabel } from "./tags.js";
import { labelOf } from "./worksheet.js";

const spell = (values) => spellLabel(labelOf(values));

export function reviewPanels(project, { open, changed }) {
  async function ask(action, data, output, draw) {
    try {
      await outbox.flush();
      fill(output, draw(await post(action, { project, ...data })));
    } catch (error) {
      fill(output, h("p.notice", {}, error.message));
    }
  }

  const input = (label, placeholder, act) =>
    h("input", { "aria-label": label, placeholder, dir: "auto", onkeydown: (event) => event.key === "Enter" && !event.isComposing && act() });

  function context({ sentence, place, forms }) {
    const words = [forms.slice(Math.max(0, place - 6), place).join(" "), " ", h("b", {}, forms[place]), " ", forms.slice(place + 1, place + 7).join(" ")];
    return h("button.link", { dir: direction(forms), onclick: () => open(sentence, place) }, words);
  }

  // With `change` or `rename` in the query, the hits are a preview, and a button makes the change.
  function search(query, output) {
    const previewing = "change" in query || "rename" in query;
    const apply = (fingerprint) => () =>
      ask("search", { ...query, fingerprint }, output, (answer) => (changed(), h("p", {}, `Changed ${answer.changed} words. Undo takes it all back.`)));
    ask("search", query, output, ({ total, lines, fingerprint }) => [
      h("p", {}, `${total} words${previewing ? " would change" : ""}${total > lines.length ? `; the first ${lines.length} are shown` : ""}. `,
        previewing && total > 0 && button(`Change all ${total}`, apply(fingerprint))),
      total > 0 && table([["in context", "label", previewing ? "becomes" : ""], ...lines.map((line) => [context(line), spell(line.values), previewing && spell(line.after)])]),
    ]);
  }

  const [hits, renamed, mixed, agreed] = [h("div.hits"), h("div.hits"), h("div.hits"), h("div.hits")];
  const by = h("select", { "aria-label": "Search by" }, ["form", "lemma", "feature"].map((name) => h("option", {}, name)));
  const find = () => search({ by: by.value, text: wanted.value }, hits);
  const preview = () => search({ by: by.value, text: wanted.value, change: change.value }, hits);
  const rename = () => search({ by: "feature", text: oldName.value, rename: newName.value }, renamed);
  const wanted = input("Search for", "a form, a lemma, or NOUN Case=Gen", find);
  const change = input("Change to", "Case=Acc Gender= lemma=x", preview);
  const [oldName, newName] = [input("Old name", "Case, or Case=Gen", rename), input("New name", "Kase, or Case=Poss", rename)];

  const panel = (title, onOpen, ...content) =>
    h("details.panel", { ontoggle: (event) => event.target.open && onOpen?.() }, h("summary", {}, title), content);
  const concordance = panel("Concordance, and changes to all hits", null,
    h("div.bar", {}, by, wanted, button("Search", find), h("span.gap"), change, button("Preview the change", preview)), hits);

  function lookUp(form) {
    [by.value, wanted.value, concordance.open] = ["form", form, true];
    concordance.scrollIntoView({ block: "nearest" });
    find();
  }

  const drawMixed = ({ forms }) => forms.length
    ? table([["form", "labels"], ...forms.map(({ form, analyses }) => [h("button.link", { onclick: () => lookUp(form) }, form), analyses.map(({ values, count }) => h("div", {}, `${count}× ${spell(values)}`))])])
    : h("p", {}, "Every form has one label.");

  function drawAgreement({ features, disputes, cells }) {
    const choices = (opinions, say, data) => Object.entries(opinions).map(([author, opinion]) =>
      h("div", {}, button(`${author}: ${say(opinion)}`, () => ask("settle", data(opinion), agreed, drawAgreement))));
    const rows = [
      ...disputes.map((one) => [context(one), choices(one.opinions, spell, (values) => ({ sentence: one.sentence, word: one.word, values }))]),
      ...cells.map(({ lemma, cell, opinions }) => [`${lemma} ${cell}`, choices(opinions, (forms) => forms.join(", "), (forms) => ({ lemma, cell, forms }))]),
    ];
    return [
      features.length
        ? table([["feature", "words", "agreement", "Cohen's κ"], ...features.map((f) => [f.name, f.words, percent(f.agreement), f.kappa?.toFixed(2)])])
        : h("p", {}, "No word has been reviewed by two people yet."),
      rows.length > 0 && table([["unsettled", "click the one that should count"], ...rows.slice(0, 200)]),
    ];
  }

  const elements = [
    concordance,
    panel("Rename a feature or value", null, h("div.bar", {}, oldName, "→", newName, button("Preview the renaming", rename)), renamed),
    panel("Forms labelled in more than one way", () => ask("inconsistent", {}, mixed, drawMixed), mixed),
    panel("Agreement between people", () => ask("agreement", {}, agreed, drawAgreement), agreed),
  ];
  return { elements, lookUp };
}
