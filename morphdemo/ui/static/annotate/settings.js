// A project's name, language, relative and tiers.

import { button, h, labelled, post } from "../page.js";
import { refreshProjects } from "../session.js";
import { attempt, homeOf, problemLine, relativeField, section, submitButton, tickBox } from "./forms.js";

/** @type {[import("./words.js").Tier, string][]} */
const TIERS = [
  ["morphemes", "Morphemes and their glosses"],
  ["lemma", "Lemmas"],
  ["tag", "Parts of speech and features"],
  ["gloss", "The meaning of each whole word"],
];

/** @type {import("./project.js").View} */
export async function view({ project, say, changed }) {
  const home = await homeOf(project);
  const name = h("input", { value: home.name, dir: "auto" });
  const language = h("input", { value: home.language, dir: "auto" });
  const relative = relativeField(home.relative);
  const tiers = TIERS.map(([tier, title]) => tickBox(title, home.tiers.includes(tier), { value: tier }));
  const problem = problemLine();
  await relative.ready;

  async function save() {
    await post("configure", {
      project,
      name: name.value,
      language: language.value,
      relative: relative.input.value.trim(),
      tiers: tiers.filter(({ input }) => input.checked).map(({ input }) => input.value),
    });
    await refreshProjects();
    changed();
    say("The settings are saved.");
  }

  async function archive() {
    await post("configure", { project, archived: true });
    await refreshProjects();
  }

  const form = h(
    "form.card.stack",
    { onsubmit: attempt(problem, save) },
    labelled("Project name", name),
    h("div.pair", {}, labelled("Language", language), relative.element),
    h(
      "fieldset.labelled",
      {},
      h("legend", {}, "What to annotate"),
      tiers.map(({ element }) => element),
      h("span.hint", {}, "A sentence is finished when these are reviewed. Unticking a tier deletes nothing."),
    ),
    problem,
    h("div", {}, submitButton("Save the settings")),
  );
  const archiving = section(
    "Archive",
    h("p", {}, "An archived project leaves the list. Nothing is deleted, and New project brings it back."),
    button("Archive this project", attempt(problem, archive)),
  );
  return h("div.with-aside", {}, form, archiving);
}
