// The Annotate tab: the chosen project's views, or the form that starts one.

import * as outbox from "../outbox.js";
import { button, count, fill, h, messageOf, post } from "../page.js";
import { chosenProject, onProject, onRequest, onShown } from "../session.js";
import { recall, remember } from "../storage.js";
import { view as checks } from "./checks.js";
import { view as dictionary } from "./dictionary.js";
import { view as exporting } from "./exporting.js";
import { view as glossTable } from "./gloss_table.js";
import { Grid } from "./grid.js";
import { view as overview } from "./overview.js";
import { view as search } from "./search.js";
import { view as settings } from "./settings.js";
import { startForm } from "./start.js";
import { view as texts } from "./texts.js";
import { saveDraft } from "./typing.js";

/** @typedef {{total: number, done: number, goal: number, flagged: number, skipped: number}} Progress */
/** @typedef {{title?: string, kind?: string, key?: string}} Step */
/**
 * What a view needs of its project.
 * @typedef {object} Context
 * @property {string} project its id
 * @property {(sentence: string, place?: number) => void} open show a sentence in the grid
 * @property {(view: string, wanted?: object) => void} show
 * @property {(message: import("../page.js").Content) => void} say
 * @property {() => void} changed the view has changed the project
 * @property {(progress: Progress) => void} progress
 * @property {(redo: boolean) => Promise<Step | undefined>} stepHistory undo or redo, and say what
 */
/** @typedef {(context: Context, wanted?: any) => HTMLElement | Promise<HTMLElement>} View */

const GRID = "sentences";
/** @type {[name: string, title: string, view?: View][]} */
const VIEWS = [
  ["overview", "Overview", overview],
  [GRID, "Sentences"],
  ["texts", "Texts", texts],
  ["search", "Search", search],
  ["dictionary", "Dictionary", dictionary],
  ["checks", "Checks", checks],
  ["glosses", "Glosses", glossTable],
  ["export", "Export", exporting],
  ["settings", "Settings", settings],
];
const saving = outbox.status();

/** A project's menu, its present view, and the line on which its views speak. */
class ProjectPage {
  name = "";
  #showings = 0;
  #counter = h("span.counter");
  #message = h("div.message", { role: "status" });
  #body = h("div.view");
  #buttons = new Map(VIEWS.map(([name, title]) => [name, button(title, () => this.show(name))]));

  /**
   * @param {string} project
   * @param {() => void} startAnother
   */
  constructor(project, startAnother) {
    /** @type {Context} */
    this.context = {
      project,
      open: (key, place) => this.show(GRID, { key, place }),
      show: (name, wanted) => this.show(name, wanted),
      say: (message) => fill(this.#message, message),
      changed: () => this.#count(),
      progress: (progress) => this.#drawProgress(progress),
      stepHistory: (redo) => this.#stepHistory(redo),
    };
    this.grid = new Grid(this.context);
    const menu = h("nav.sections", { "aria-label": "The project" }, [...this.#buttons.values()]);
    const top = h(
      "div.bar.top",
      {},
      menu,
      h("span.gap"),
      this.#counter,
      saving.state,
      button("New project", startAnother),
    );
    this.element = h("div.project", {}, top, saving.refused, this.#body, this.#message);
  }

  /** @param {Progress} progress */
  #drawProgress({ done, total }) {
    const bar = h("progress", { value: done, max: Math.max(total, 1), "aria-label": "Sentences reviewed" });
    fill(this.#counter, total > 0 && [bar, `${done.toLocaleString("en")} of ${count(total, "sentence")} reviewed`]);
  }

  async #count() {
    const answer = await post("home", { project: this.context.project }).catch(() => null);
    if (answer) this.#drawProgress(answer.progress);
  }

  /** @param {boolean} redo */
  async #stepHistory(redo) {
    const { project, say } = this.context;
    try {
      await outbox.flush();
      /** @type {Step} */
      const step = await post("history", { project, redo });
      say(step.title ? `${redo ? "Redone" : "Undone"}: ${step.title}.` : `Nothing to ${redo ? "redo" : "undo"}.`);
      return step;
    } catch (error) {
      say(messageOf(error));
    }
  }

  /** @param {outbox.News} news */
  hear({ project, progress, remark, refused }) {
    if (project !== this.context.project) return;
    if (progress) this.#drawProgress(progress);
    if (remark) this.context.say(remark);
    if (refused && this.name === GRID) this.grid.reload();
  }

  /**
   * @param {string} wantedName
   * @param {{key?: string, place?: number}} [wanted]
   */
  async show(wantedName, wanted) {
    const [name, , view] = VIEWS.find(([other]) => other === wantedName) ?? VIEWS[0];
    const showing = ++this.#showings;
    this.name = name;
    remember(`view ${this.context.project}`, name);
    for (const [other, item] of this.#buttons) item.ariaCurrent = other === name ? "page" : null;
    this.context.say("");
    if (!view) {
      fill(this.#body, this.grid.element);
      return this.grid.open(wanted?.key, wanted?.place);
    }
    fill(this.#body);
    /** @type {HTMLElement} */
    let content;
    try {
      await outbox.flush();
      if (!this.#counter.hasChildNodes()) this.#count();
      content = await view(this.context, wanted);
    } catch (error) {
      const retry = button("Try again", () => this.show(name, wanted));
      content = h("p.problem", {}, messageOf(error), " ", retry);
    }
    if (showing !== this.#showings) return;
    fill(this.#body, content);
    /** @type {HTMLElement | null} */ (content.querySelector("[data-first]"))?.focus();
  }
}

/** @param {HTMLElement} root */
export function mount(root) {
  /** Nothing while the start form is shown. @type {ProjectPage | undefined} */
  let page;
  /** @type {string | undefined | null} */
  let shownId = null;
  let wasShown = false;

  /** @param {import("./start.js").Known} [known] */
  function showStart(known = {}) {
    page = undefined;
    fill(root, startForm(known, showProject));
    root.querySelector("input")?.focus();
  }

  /** @param {{view?: string, notice?: string}} [wanted] */
  function showProject({ view, notice } = {}) {
    const project = chosenProject();
    saveDraft();
    if (!project) return showStart();
    if (page?.context.project !== project.id) {
      page = new ProjectPage(project.id, () => showStart());
      fill(root, page.element);
    }
    page.show(view ?? recall(`view ${project.id}`) ?? GRID);
    page.context.say(notice);
  }

  onProject((project) => {
    if (project?.id === shownId) return;
    shownId = project?.id;
    showProject();
  });
  onRequest("annotate", (request) => (request.start ? showStart(request.start) : showProject(request)));
  // Meanwhile, another tab may have trained a model or collected forms.
  onShown(root, () => {
    if (wasShown && page && ["overview", GRID].includes(page.name) && !page.grid.busy) page.show(page.name);
    wasShown = true;
  });
  outbox.listen((news) => page?.hear(news));
  return () => {};
}
