// Parts that the project's forms share.

import { combobox } from "../combobox.js";
import { fill, h, messageOf, post } from "../page.js";

/** @typedef {import("../page.js").Content} Content */
/** @typedef {{id: number, title: string, total: number, done: number, speakers: string[], recording: string, removed: boolean}} TextSummary */
/**
 * @typedef {object} Home
 * @property {string} name
 * @property {string} lang
 * @property {string} language
 * @property {string | null} relative
 * @property {import("./words.js").Tier[]} tiers
 * @property {import("./project.js").Progress} progress
 * @property {TextSummary[]} texts
 * @property {{id: number, name: string, format: string}[]} files
 * @property {string[]} lemmas
 * @property {number} entries
 * @property {string[]} people
 */

const NO_RELATIVE = "None that I know of";

/**
 * @param {string} project
 * @returns {Promise<Home>}
 */
export const homeOf = (project) => post("home", { project });

/**
 * @param {string} title
 * @param {Content[]} content
 */
export const section = (title, ...content) => h("section.card", {}, h("h3", {}, title), content);

/**
 * @param {string} title
 * @param {boolean} checked
 * @param {import("../page.js").Attributes} [attributes]
 */
export function tickBox(title, checked, attributes = {}) {
  const input = h("input", { type: "checkbox", checked, ...attributes });
  return { input, element: h("label", {}, input, title) };
}

/** A place for the reason why something was not done. */
export const problemLine = () => h("p.problem", { role: "alert" });

/**
 * A handler that runs once however often it is clicked, and shows why it failed.
 * @param {HTMLElement} problem
 * @param {() => Promise<unknown>} work
 * @returns {(event: Event) => Promise<void>}
 */
export function attempt(problem, work) {
  let running = false;
  return async (event) => {
    event.preventDefault();
    if (running) return;
    const control = /** @type {HTMLElement} */ (event.currentTarget);
    running = true;
    control.ariaBusy = "true";
    fill(problem);
    try {
      await work();
    } catch (error) {
      fill(problem, messageOf(error));
      problem.scrollIntoView({ block: "nearest" });
    }
    running = false;
    control.ariaBusy = null;
  };
}

/** @param {string} title */
export const submitButton = (title) => h("button.primary", { type: "submit" }, title);

/**
 * A button that opens the browser's file chooser.
 * @param {string} title
 * @param {(files: File[]) => unknown} take
 * @param {import("../page.js").Attributes} [attributes] of the file input
 */
export function fileButton(title, take, attributes = {}) {
  const input = h("input", { type: "file", hidden: true, ...attributes });
  input.addEventListener("change", () => {
    take([...(input.files ?? [])]);
    input.value = "";
  });
  return h("span", {}, h("button", { type: "button", onclick: () => input.click() }, title), input);
}

/** The languages that have a model, as a list to search. @param {string | null} [chosen] a code or a name */
export function relativeField(chosen) {
  /** @type {import("../combobox.js").Choice[]} */
  let languages = [];
  const { element, input } = combobox({
    label: "Nearest relative",
    choices: () => [{ title: NO_RELATIVE }, ...languages],
    onChoose(choice) {
      if (choice?.title === NO_RELATIVE) input.value = "";
    },
    attributes: { placeholder: NO_RELATIVE },
  });
  const ready = post("relatives").then((/** @type {string[][]} */ relatives) => {
    languages = relatives.map(([code, name]) => ({ title: name, keywords: code }));
    input.value ||= relatives.find((relative) => relative.includes(chosen ?? ""))?.[1] ?? "";
  });
  const hint = "Its model makes the first suggestions. Without one, they are learnt from your first sentences.";
  // Not a label, which would turn a click on a choice into a click on the input.
  const field = h("div.labelled", {}, h("span", {}, "Nearest relative"), element, h("span.hint", {}, hint));
  return { input, ready, element: field };
}
