// What the tabs share: who the visitor is, the projects, the chosen one, and requests from one tab to another.

import { ready } from "./keeper.js";
import { button, h, post } from "./page.js";
import { recall, remember } from "./storage.js";

/** @typedef {{id: string, name: string, language: string, archived: boolean, changed: number}} ProjectName */
/**
 * @typedef {object} Session
 * @property {string} author
 * @property {boolean} logged_in
 * @property {string} whereabouts a sentence on where the data stay
 * @property {ProjectName[]} projects
 */
/** @typedef {"tag" | "paradigms" | "annotate" | "finetune"} Tab */

await ready;
/** @type {Session} */
export let session = await post("session");
/** @type {Set<(project: ProjectName | null) => unknown>} */
const listeners = new Set();
let chosenId = existing(recall("project"));

export function openProjects() {
  return session.projects.filter((project) => !project.archived);
}

/** That project if it is open, else the one last worked on. @param {string | undefined} id */
function existing(id) {
  const latestFirst = openProjects().sort((a, b) => b.changed - a.changed);
  return (latestFirst.find((project) => project.id === id) ?? latestFirst[0])?.id;
}

export const chosenProject = () => session.projects.find((project) => project.id === chosenId) ?? null;

/**
 * Call the listener now, and whenever another project is chosen or the list of projects changes.
 * @param {(project: ProjectName | null) => unknown} listener
 */
export function onProject(listener) {
  listeners.add(listener);
  listener(chosenProject());
}

/** @param {string | undefined} id */
export function chooseProject(id) {
  chosenId = existing(id);
  remember("project", chosenId ?? null);
  for (const listener of listeners) listener(chosenProject());
}

/** Read the list of projects again, after one was started, renamed or archived. */
export async function refreshProjects(id = chosenId) {
  const listed = () => JSON.stringify(session.projects.map((project) => ({ ...project, changed: 0 })));
  const before = listed();
  session = await post("session");
  if (id !== chosenId || listed() !== before) chooseProject(id);
}

/** @type {Map<Tab, (request: any) => unknown>} */
const receivers = new Map();
/** @type {Map<Tab, object>} */
const undelivered = new Map();

/**
 * Show a tab, and hand it a request. A tab is built when it is first shown, so the request may have to wait.
 * @param {Tab} tab
 * @param {object} [request]
 */
export function openTab(tab, request) {
  /** @type {HTMLElement | null} */ (document.querySelector(`button[data-tab-id="${tab}"]`))?.click();
  if (!request) return;
  const receiver = receivers.get(tab);
  if (receiver) receiver(request);
  else undelivered.set(tab, request);
}

/**
 * Take the requests that other tabs make of this one.
 * @param {Tab} tab
 * @param {(request: any) => unknown} receiver
 */
export function onRequest(tab, receiver) {
  receivers.set(tab, receiver);
  const request = undelivered.get(tab);
  undelivered.delete(tab);
  if (request) receiver(request);
}

/**
 * Call the listener each time that a view comes into sight, as when its tab is opened.
 * @param {HTMLElement} root
 * @param {() => unknown} listener
 */
export function onShown(root, listener) {
  let visible = false;
  new ResizeObserver(() => {
    const wasVisible = visible;
    visible = root.offsetWidth > 0;
    if (visible && !wasVisible) listener();
  }).observe(root);
}

/**
 * Choose a project that may be new, and show it in Annotate.
 * @param {string} id
 * @param {{view?: string, notice?: string}} [wanted]
 */
export async function openProject(id, wanted = { view: "sentences" }) {
  await refreshProjects(id);
  openTab("annotate", wanted);
}

/** Open the form that starts a project. @param {{language?: string, text?: string, relative?: string}} known */
export const startProject = (known = {}) => openTab("annotate", { start: known });

/**
 * @param {string} what
 * @param {string} language
 */
export function noModel(what, language) {
  const start = button(`Start a project for ${language}`, () => startProject({ language }));
  return h(
    "p.notice",
    {},
    `There is no ${what} for ${language} yet. You can make one from about 100 examples. `,
    start,
  );
}

remember("project", chosenId ?? null);
