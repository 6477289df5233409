// What the server last said of the chosen project's models. Both views of the Fine-tune tab draw from it.

import { fill, messageOf, post } from "../page.js";
import { chosenProject, onProject } from "../session.js";

/**
 * These mirror annotate/overview.py.
 * @typedef {{name: string, purpose: string, supply: string, advice: string, serving: string, verdict: string,
 *   problem: string, fallback: string}} TaskState
 * @typedef {{task: string, learnt_from: string, accuracy: string, in_use: boolean}} PartLine
 * @typedef {{number: number, parts: PartLine[], damage: string}} VersionLine
 * @typedef {{active: boolean, stage: string, progress: number | null, steps_heard: number, version: number | null,
 *   news: string[], problem: string}} Run
 * @typedef {{tasks: TaskState[], run: Run, versions: VersionLine[], curves: number}} Overview
 * @typedef {{overview: Overview, saved_login: boolean, warning: string}} Models
 */

const TRAINING_POLL_MS = 700;
const IDLE_POLL_MS = 4000; // a collaborator may start a run

export const state = {
  /** @type {string | undefined} */
  project: undefined,
  /** @type {Models | null} */
  models: null,
  /** The version whose details were asked for. @type {number | null} */
  inspected: null,
  /** Why the server could not be asked. */
  failure: "",
};

/** @type {Set<() => unknown>} */
const listeners = new Set();
let asked = 0;
let latest = Promise.resolve();
let timer = 0;
let isVisible = () => false;

export function announce() {
  for (const listener of listeners) listener();
}

/** Call the listener now, and after each change. @param {() => unknown} listener */
export function onChange(listener) {
  listeners.add(listener);
  listener();
}

/** Keep asking the server for as long as this element is in sight. @param {HTMLElement} root */
export function pollWhileVisible(root) {
  isVisible = () => root.offsetWidth > 0;
}

/** Resolves once the state is current, also if a later refresh overtakes this one. */
export function refresh() {
  latest = ask();
  return latest;
}

/** @returns {Promise<void>} */
async function ask() {
  clearTimeout(timer);
  const turn = ++asked;
  if (!state.project) return;
  try {
    const models = await post("models", { project: state.project });
    if (turn !== asked) return latest;
    state.models = models;
    state.failure = "";
  } catch (error) {
    if (turn !== asked) return latest;
    state.failure = messageOf(error);
  }
  announce();
  const pause = state.models?.overview.run.active ? TRAINING_POLL_MS : IDLE_POLL_MS;
  timer = setTimeout(() => isVisible() && refresh(), pause);
}

/** The version that the charts and details are of: the one asked for, just made, in use, or else the newest. */
export function shownVersion() {
  const { run, versions = [] } = state.models?.overview ?? {};
  const whole = versions.filter((version) => !version.damage);
  const numbered = (/** @type {unknown} */ number) => whole.find((version) => version.number === number);
  const inUse = whole.find((version) => version.parts.some((part) => part.in_use));
  return (numbered(state.inspected) ?? numbered(run?.version) ?? inUse ?? whole[0])?.number ?? null;
}

/**
 * Call an action on the project, say in `report` if it fails, and show what came of it.
 * @param {HTMLElement} report
 * @param {string} action
 * @param {object} [data]
 * @param {(answer: any) => unknown} [then]
 */
export async function act(report, action, data = {}, then = () => {}) {
  fill(report);
  try {
    await then(await post(action, { project: state.project, ...data }));
  } catch (error) {
    fill(report, messageOf(error));
  }
  await refresh();
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Whether an element must be drawn again. Left alone, it keeps the focus and any click that is under way.
 * @param {Element} element
 * @param {unknown} data all that it shows
 */
export function isStale(element, data) {
  const key = JSON.stringify([state.project, data]);
  const stale = drawn.get(element) !== key;
  drawn.set(element, key);
  return stale;
}

/**
 * Fill an element, and give the focus back to the control with the same `data-key`.
 * @param {HTMLElement} element
 * @param {import("../page.js").Content[]} children
 */
export function refill(element, ...children) {
  const key = element.querySelector(":focus")?.getAttribute("data-key");
  fill(element, ...children);
  if (key) /** @type {HTMLElement | null} */ (element.querySelector(`[data-key="${key}"]`))?.focus();
}

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

onProject(() => {
  if (state.project === chosenProject()?.id) return;
  Object.assign(state, { project: chosenProject()?.id, models: null, inspected: null, failure: "" });
  announce();
  refresh();
});
