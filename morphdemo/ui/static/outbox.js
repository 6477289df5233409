// Edits wait here, in the browser's own storage, until the server says that they are on disk.
// One request is in flight at a time, and the server ignores an edit that it has had before.

import { keep, ready } from "./keeper.js";
import { button, fill, h, messageOf, post, RequestError } from "./page.js";
import { inBrowser } from "./storage.js";

/** @typedef {{project: string, summary: string, [field: string]: unknown}} NewEdit */
/** @typedef {{refused?: string | null, conflict?: boolean, notice?: string, hint?: string}} Result */
/** @typedef {NewEdit & Result & {id: string, made: number}} Edit */
/**
 * @typedef {object} News
 * @property {string} [project]
 * @property {any} [progress]
 * @property {boolean} [refused] the page shows something that was not stored
 * @property {string} [remark] what the server had to say of an edit that it did not refuse
 */

const BATCH = 50;
const RETRY_MS = 1000;
const prefix = `morphdemo-edit ${(await ready).visitor} `;
/** @type {Set<(news: News) => unknown>} */
const listeners = new Set();
/** Edits that the browser's storage would not take, and that closing the page would lose. @type {Set<Edit>} */
const unstored = new Set();
/** @type {Edit[]} */
let edits = inBrowser
  .keys()
  .filter((key) => key.startsWith(prefix))
  .flatMap((key) => inBrowser.get(key) ?? [])
  .sort((a, b) => a.made - b.made);
let failure = "";
/** @type {Promise<void> | null} */
let sending = null;
let clock = 0;

const waiting = () => edits.filter((edit) => !edit.refused);

/** @param {News} news */
function announce(news = {}) {
  for (const listener of listeners) listener(news);
}

/** @param {(news: News) => unknown} listener */
export const listen = (listener) => listeners.add(listener);

export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** @param {Edit} edit */
function hold(edit) {
  if (!inBrowser.set(prefix + edit.id, edit)) unstored.add(edit);
}

/** @param {Edit} edit */
function release(edit) {
  edits = edits.filter((other) => other !== edit);
  unstored.delete(edit);
  inBrowser.delete(prefix + edit.id);
}

/**
 * @param {string} project
 * @param {Edit[]} batch
 * @returns {Promise<{results: Result[], progress?: unknown, failure?: string}>}
 */
async function save(project, batch) {
  try {
    return await post("save", { project, edits: batch });
  } catch (error) {
    if (!(error instanceof RequestError && error.status === 404)) throw error;
    await keep(); // the server's disk may have been wiped
    if ((await post("stamps")).projects[project]) return { results: [] };
    return { results: batch.map(() => ({ refused: "Its project is not in this data folder.", conflict: true })) };
  }
}

async function sendBatch() {
  const { project } = waiting()[0];
  const batch = waiting()
    .filter((edit) => edit.project === project)
    .slice(0, BATCH);
  await keep(); // so that nothing is written onto a disk that has just lost work
  const { results, progress, failure } = await save(project, batch);
  await keep();
  for (const [i, result] of results.entries()) {
    if (result.refused) hold(Object.assign(batch[i], result));
    else release(batch[i]);
  }
  const remark = results.flatMap((result) => result.notice || result.hint || []).join(" ");
  announce({ project, progress, remark, refused: results.some((result) => result.refused) });
  if (failure) throw new Error(failure);
}

async function sendAll() {
  while (waiting().length) {
    try {
      await sendBatch();
      failure = "";
    } catch (error) {
      failure = messageOf(error);
      announce();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
  sending = null;
  announce();
}

/** Resolves when nothing is waiting, however long that takes. */
export function flush() {
  if (!sending && waiting().length) sending = sendAll();
  return sending ?? Promise.resolve();
}

/** @param {NewEdit} newEdit */
export function send(newEdit) {
  clock = Math.max(clock + 1, Date.now());
  const edit = { ...structuredClone(newEdit), id: newId(), made: clock };
  edits.push(edit);
  hold(edit);
  announce();
  return flush();
}

/** @param {Edit} edit */
function refusal(edit) {
  /** @param {boolean} again */
  const resolve = async (again) => {
    release(edit);
    if (again) await send({ ...edit, refused: null, force: true });
    announce({ project: edit.project, refused: true });
  };
  return h(
    "div.refused.problem.bar",
    { role: "alert" },
    `Not saved: ${edit.summary}. ${edit.refused} `,
    edit.conflict && button("Save mine over it", () => resolve(true)),
    button("Discard mine", () => resolve(false)),
  );
}

/** A one-word state, and the edits that need a decision. */
export function status() {
  const state = h("span.save-state", { role: "status" });
  const refused = h("div");
  const draw = () => {
    const unsent = waiting().length;
    const undecided = edits.filter((edit) => edit.refused);
    if (failure) fill(state, `⚠ Not saved yet (${unsent}): ${failure} Trying again…`);
    else if (undecided.length) fill(state, "⚠ Some edits are not saved");
    else fill(state, unsent ? "Saving…" : "✓ Saved");
    state.dataset.state = failure || undecided.length ? "failed" : unsent ? "saving" : "saved";
    fill(refused, undecided.map(refusal));
  };
  listen(draw);
  draw();
  return { state, refused };
}

addEventListener("beforeunload", (event) => {
  if (waiting().some((edit) => unstored.has(edit))) event.preventDefault();
});
flush();
