// The Paradigms tab: a lemma and a language, and below them its table or one of three panels.

import { combobox } from "../combobox.js";
import { fill, h, labelled, messageOf, post } from "../page.js";
import { chooseProject, chosenProject, onProject, onRequest, onShown, openProjects } from "../session.js";
import { recall, remember } from "../storage.js";
import { definingPanel } from "./defining.js";
import { downloadsPanel } from "./downloads.js";
import { importingPanel } from "./importing.js";
import { OpenTable } from "./table.js";

/** @typedef {import("./records.js").Choice} Choice */
/** @typedef {import("./records.js").Word} Word */

const TABLE = "Table";
const DEFINING = "Define the tables";
/** @type {Record<string, (context: import("./records.js").Context) => HTMLElement>} */
const PANELS = { "Add known forms": importingPanel, Downloads: downloadsPanel, [DEFINING]: definingPanel };
const FIRST_LOOK = { language: "Spanish", lemma: "cantar" };
const STATE = "paradigm";

/** @param {{name: string}} project */
const titleOf = (project) => `Project: ${project.name}`;

/** @param {import("../session.js").ProjectName} project @returns {Choice} */
const choiceOf = (project) => ({ project: project.id, language: project.language });

class ParadigmsTab {
  /** @type {Choice} */
  #choice = { language: "" };
  #panel = TABLE;
  #lemma = h("input.language", { type: "text", dir: "auto", spellcheck: "false", autocapitalize: "off" });
  #table = new OpenTable(() => this.#showPanel(DEFINING));
  #body = h("div");
  #notice = h("p.notice", { role: "status" });
  #switches = [TABLE, ...Object.keys(PANELS)].map((name) =>
    h("button.quiet", { type: "button", onclick: () => this.#showPanel(name) }, name),
  );
  #languages;
  #language;

  /**
   * @param {HTMLElement} root
   * @param {Record<string, string>} languages names by code
   */
  constructor(root, languages) {
    this.#languages = languages;
    this.#language = combobox({
      label: "Language",
      choices: () => this.#choices(),
      onChoose: () => this.#submit(),
    });
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.#submit(TABLE);
    };
    // A name that is left half typed would not be the language of the table below it.
    this.#language.input.addEventListener("blur", (event) => {
      if (!form.contains(/** @type {Node | null} */ (event.relatedTarget))) this.#nameChoice();
    });
    const form = h(
      "form.bar.question",
      { onsubmit },
      h("div", { id: "lemma" }, labelled("Lemma", this.#lemma)),
      h("div.labelled", { id: "paradigm-language" }, h("span", {}, "Language"), this.#language.element),
      h("button.primary", { type: "submit" }, "Inflect"),
    );
    const switches = h("div.bar", { role: "group", "aria-label": "Paradigms" }, this.#switches);
    fill(root, h("div.bar.top", {}, form, h("span.gap"), switches), this.#notice, this.#body);
    this.#resume();
    let projectId = chosenProject()?.id;
    onProject((project) => {
      const followed = this.#choice.project && this.#choice.project !== project?.id;
      const isNew = project?.id !== projectId;
      projectId = project?.id;
      if (project && (followed || isNew)) this.#ask(choiceOf(project), "", this.#panel);
      else if (followed) this.#ask({ language: this.#firstLanguage() }, "", TABLE);
      else this.#nameChoice();
    });
    onRequest("paradigms", (request) => this.#receive(request));
    onShown(root, () => this.#table.table && this.#table.refresh()); // other tabs change forms and models
  }

  #choices() {
    const projects = openProjects().map((project) => ({ title: titleOf(project), note: project.language }));
    return [...projects, ...Object.entries(this.#languages).map(([keywords, title]) => ({ title, keywords }))];
  }

  #firstLanguage() {
    const names = Object.values(this.#languages);
    return names.includes(FIRST_LOOK.language) ? FIRST_LOOK.language : (names[0] ?? "");
  }

  /** Go on where this browser was, unless another project has been chosen since. */
  #resume() {
    /** @type {{choice: Choice, lemma: string, chosen?: string} | undefined} */
    const last = recall(STATE);
    const project = chosenProject();
    if (last && last.chosen === project?.id) this.#ask(last.choice, last.lemma, TABLE);
    else if (project) this.#ask(choiceOf(project), "", TABLE);
    else {
      const language = this.#firstLanguage();
      this.#ask({ language }, language === FIRST_LOOK.language ? FIRST_LOOK.lemma : "", TABLE);
    }
  }

  /** @param {{lemma?: string, language?: string, project?: string, word?: Word, panel?: string, lemmas?: string}} request */
  #receive({ lemma = "", language = "", project, word, panel, lemmas }) {
    const wanted = openProjects().find(({ id }) => id === project);
    this.#ask(wanted ? choiceOf(wanted) : this.#choiceNamed(language), lemma, TABLE, word);
    if (panel) this.#showPanel(panel, lemmas);
  }

  /**
   * A language that only a project has means that project.
   * @param {string} typed
   * @returns {Choice}
   */
  #choiceNamed(typed) {
    const same = (/** @type {string} */ name) => name.toLowerCase() === typed.trim().toLowerCase();
    const [, language] = Object.entries(this.#languages).find((names) => names.some(same)) ?? [];
    const project = openProjects().find((other) => same(titleOf(other)) || (!language && same(other.language)));
    return project ? choiceOf(project) : { language: language ?? typed.trim() };
  }

  #nameChoice() {
    const project = openProjects().find(({ id }) => id === this.#choice.project);
    this.#language.input.value = project ? titleOf(project) : this.#choice.language;
  }

  #submit(panel = this.#panel) {
    const typed = this.#language.input.value.trim();
    this.#ask(typed ? this.#choiceNamed(typed) : this.#choice, this.#lemma.value.trim(), panel);
  }

  /**
   * @param {Choice} choice
   * @param {string} lemma
   * @param {string} panel
   * @param {Word} [word]
   */
  async #ask(choice, lemma, panel, word) {
    if (choice.project && choice.project !== chosenProject()?.id) chooseProject(choice.project);
    this.#choice = choice;
    this.#lemma.value = lemma;
    this.#nameChoice();
    const opening = this.#table.open(lemma ? { choice, lemma, word } : null);
    this.#showPanel(panel);
    this.#remember(lemma);
    await opening;
    const table = this.#table.table;
    if (!table || this.#choice !== choice) return;
    choice.language = table.language; // which may have been typed as a code
    if (word && this.#lemma.value === lemma) {
      this.#lemma.value = table.lemma; // without a treebank's compound marks
      this.#remember(table.lemma);
    }
  }

  /** @param {string} lemma */
  #remember(lemma) {
    remember(STATE, { choice: this.#choice, lemma, chosen: chosenProject()?.id });
  }

  /**
   * @param {string} name
   * @param {string} [lemmas]
   */
  #showPanel(name, lemmas) {
    this.#panel = name;
    fill(this.#notice);
    for (const element of this.#switches) element.setAttribute("aria-pressed", String(element.textContent === name));
    /** @type {import("./records.js").Context["done"]} */
    const done = async (message, lemma = this.#lemma.value.trim()) => {
      await this.#ask(this.#choice, lemma, TABLE);
      fill(this.#notice, message);
      this.#lemma.focus();
    };
    const languages = Object.values(this.#languages);
    const context = { choice: this.#choice, table: this.#table.table, languages, lemmas, done };
    const shown = PANELS[name]?.(context) ?? this.#table.element;
    if (this.#body.firstChild !== shown) fill(this.#body, shown);
  }
}

/** @param {HTMLElement} root */
export function mount(root) {
  post("paradigm-languages").then(
    (languages) => new ParadigmsTab(root, languages),
    (error) => fill(root, h("p.problem", {}, messageOf(error))),
  );
  return () => {};
}
