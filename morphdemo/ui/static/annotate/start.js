// Starting a project, or opening one that is not in the list: the sample, an exported one, an archived one.

import { button, fill, h, labelled, messageOf, post, select, upload } from "../page.js";
import { chosenProject, openProject, session } from "../session.js";
import { attempt, fileButton, problemLine, relativeField, section, submitButton } from "./forms.js";
import { materialFields } from "./material.js";

/** @typedef {{language?: string, text?: string, files?: File[], relative?: string}} Known */

const TIERS = [
  ["", "What my files have, or else lemmas and parts of speech"],
  ["lemma tag", "Lemmas, parts of speech and features"],
  ["morphemes", "Morphemes and glosses"],
  ["lemma tag morphemes", "Both"],
];

function otherWays() {
  const problem = problemLine();
  const openSample = attempt(problem, async () => openProject((await post("sample-project")).project));

  /** @param {File[]} files */
  async function restore(files) {
    try {
      const [path] = await upload(files);
      await openProject((await post("import-project", { path })).project, { view: "overview" });
    } catch (error) {
      fill(problem, messageOf(error));
    }
  }

  const archived = session.projects
    .filter((project) => project.archived)
    .map(({ id, name }) => {
      const bringBack = attempt(problem, async () => {
        await post("configure", { project: id, archived: false });
        await openProject(id, { view: "overview" });
      });
      return h("p.bar", {}, h("bdi", {}, name), h("span.gap"), button("Bring back", bringBack));
    });
  return h(
    "div.stack",
    {},
    section(
      "Try it first",
      h("p", {}, "A short story in Galician, mostly labelled. Correct the rest, and train a model in a minute."),
      button("Open the sample project", openSample),
    ),
    section(
      "A project from elsewhere",
      h("p", {}, "A whole project that morphdemo exported, as a .zip."),
      fileButton("Import a project…", restore, { accept: ".zip" }),
    ),
    archived.length > 0 && section("Archived projects", archived),
    problem,
  );
}

/**
 * @param {Known} known
 * @param {() => void} cancel
 */
export function startForm(known, cancel) {
  const language = h("input", { name: "language", value: known.language, dir: "auto", autocomplete: "off" });
  const relative = relativeField(known.relative);
  const tiers = select(TIERS);
  const material = materialFields(known);
  const problem = problemLine();
  relative.ready.catch((error) => fill(problem, messageOf(error)));

  async function start() {
    const { project, notice } = await post("start-project", {
      language: language.value,
      relative: relative.input.value.trim(),
      tiers: tiers.value.split(" ").filter(Boolean),
      material: await material.read(),
    });
    await openProject(project, { view: notice ? "sentences" : "overview", notice });
  }

  const form = h(
    "form.card.stack",
    { id: "start", onsubmit: attempt(problem, start) },
    h("h2", {}, "Start with your own language"),
    h(
      "div.pair",
      {},
      labelled("Language", language, "Any name or code. It need not be on any list."),
      relative.element,
    ),
    labelled("What to annotate", tiers),
    material.element,
    problem,
    h(
      "div.bar",
      {},
      submitButton("Start the project"),
      chosenProject() && button("Cancel", cancel),
      h("span.hint", {}, session.whereabouts),
    ),
  );
  return h("div.with-aside", {}, form, otherWays());
}
