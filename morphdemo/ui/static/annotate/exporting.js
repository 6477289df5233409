// Getting a project's work out: in the user's own files, as a new file in any format, or whole.

import { button, download, h, labelled, post, primaryButton, select } from "../page.js";
import { attempt, homeOf, problemLine, section, tickBox } from "./forms.js";

const UNREVIEWED = [
  ["blank", "Leave them blank"],
  ["drop", "Leave out unfinished sentences"],
  ["suggest", "Fill in suggestions, marked as guesses"],
];
const FORMATS = [
  ["flextext", "FLEx (.flextext)"],
  ["eaf", "ELAN (.eaf)"],
  ["toolbox", "Toolbox (.txt)"],
  ["words.xlsx", "Spreadsheet, a row for each word (.xlsx)"],
  ["words.csv", "Spreadsheet, a row for each word (.csv)"],
  ["xlsx", "Spreadsheet, a row for each sentence (.xlsx)"],
  ["csv", "Spreadsheet, a row for each sentence (.csv)"],
  ["cldf", "CLDF examples (.csv)"],
  ["conllu", "Universal Dependencies treebank (.conllu)"],
];

/** @type {import("./project.js").View} */
export async function view({ project, say }) {
  const home = await homeOf(project);
  const problem = problemLine();
  const unreviewed = select(UNREVIEWED);
  const onlyMine = tickBox("Only my own work", false);
  const titles = home.texts.filter((text) => !text.removed).map((text) => [String(text.id), text.title]);
  const text = select([["", "All of them"], ...titles]);
  const format = select(FORMATS, home.tiers.includes("morphemes") ? "flextext" : "words.xlsx");

  /** @param {() => object} what */
  const exporter = (what) =>
    attempt(problem, async () => {
      const choices = { unreviewed: unreviewed.value, only_mine: onlyMine.input.checked };
      const { address } = await post("export", { project, choices, ...what() });
      await download(address);
      say("The file is in your browser’s downloads.");
    });

  const ownFiles = home.files.map(({ id, name }) =>
    button(
      ["Download ", h("bdi", {}, name)],
      exporter(() => ({ file: id })),
    ),
  );
  const files = h(
    "div.card.stack",
    {},
    labelled("Words that nobody has reviewed", unreviewed),
    home.people.length > 1 && onlyMine.element,
    ownFiles.length > 0 &&
      h(
        "div",
        {},
        h("h3", {}, "Your own files, with the blanks filled"),
        h("p.hint", {}, "Ids, times, speakers and all other tiers stay as they were."),
        h("div.bar", {}, ownFiles),
      ),
    labelled("A new file", format),
    titles.length > 1 && labelled("Which texts", text, "An ELAN file links to the recording of one text only."),
    problem,
    h(
      "div",
      {},
      primaryButton(
        "Download",
        exporter(() => ({ format: format.value, text: Number(text.value) || null })),
      ),
    ),
  );
  const whole = section(
    "The whole project",
    h("p", {}, "Texts, everyone’s work, the dictionary and the models, as a backup or for another computer."),
    button(
      "Download the project",
      exporter(() => ({ format: "zip" })),
    ),
  );
  return h("div.with-aside", {}, files, whole);
}
