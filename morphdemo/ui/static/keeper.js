// A Space's disk may be wiped, or lose its last writes. The browser keeps a copy of each project and puts it back.

import { messageOf, post, RequestError, upload } from "./page.js";
import { inBrowser } from "./storage.js";

/**
 * These mirror ui/keeper_actions.py.
 * @typedef {{revision: number, first_revision: number, in_use: number[], versions: number[], training: string[]}} Stamp
 * @typedef {{visitor: string, server: string, keep_copies: boolean, temporary_disk: boolean, own_tab: string,
 *   projects: Record<string, Stamp>}} Stamps
 */
/**
 * @typedef {object} Copy
 * @property {string} id
 * @property {number} revision
 * @property {Blob} annotations
 * @property {string} models the numbers of the versions in `weights`
 * @property {Blob} weights
 * @property {string} [server] which start of the server it came from; morphdemo 0.2 left this and the rest out
 * @property {number[]} [versions]
 * @property {string[]} [training]
 */

const POLL_MS = 2000;
const RETRY_MS = 1000;
const NOTICES = "morphdemo-space-notices";

export const keeper = {
  /** @type {Stamps | null} */
  stamps: null,
  /** Whether the server does not know who this is, as when a frame is denied cookies. */
  unknown: false,
  /** Whether the browser would not store the copies. */
  denied: false,
  /** What was lost and restored. They stay until they are dismissed. @type {string[]} */
  notices: inBrowser.get(NOTICES) ?? [],
  onChange: () => {},
};

/** @param {string[]} notices */
export function setNotices(notices) {
  keeper.notices = notices;
  inBrowser.set(NOTICES, notices);
  keeper.onChange();
}

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @returns {Promise<IDBDatabase>} */
function openDatabase() {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("morphdemo");
    opening.onupgradeneeded = () => opening.result.createObjectStore("projects", { keyPath: "id" });
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
}

/**
 * Resolves when the transaction is complete; to undefined where the storage is denied or full.
 * @template Result
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<Result>} ask
 * @returns {Promise<Result | undefined>}
 */
async function withCopies(mode, ask) {
  try {
    database ??= openDatabase();
    const transaction = (await database).transaction("projects", mode, { durability: "strict" });
    const request = ask(transaction.objectStore("projects"));
    await new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: reject }));
    return request.result;
  } catch {
    keeper.denied = true;
    return undefined;
  }
}

/**
 * @param {string} project
 * @param {boolean} models
 */
async function fetchPart(project, models) {
  const response = await fetch(await post("backup", { project, models }));
  if (!response.ok) throw new Error("The browser’s copy could not be fetched.");
  return response.blob();
}

/**
 * @param {Copy} copy
 * @param {Stamps} stamps
 */
function holdsLostWork(copy, stamps) {
  const stamp = stamps.projects[copy.id];
  return !stamp || (copy.server !== stamps.server && copy.revision > stamp.first_revision);
}

/** The copies that the server refused. They are left as they are. @type {Set<string>} */
const refused = new Set();

/** @param {Copy} copy */
async function putBack({ id, revision, annotations, weights, versions = [], training = [] }) {
  try {
    const paths = await upload([new File([annotations], "project.zip"), new File([weights], "models.zip")]);
    const restoration = { project: id, revision, annotations: paths[0], models: paths[1], versions, training };
    const notice = await post("restore", restoration);
    if (notice) setNotices([...keeper.notices, notice]);
  } catch (error) {
    if (!(error instanceof RequestError && [400, 413].includes(error.status))) throw error;
    refused.add(id);
    const notice = `A project could not be put back from your browser’s copy. ${messageOf(error)}`;
    setNotices([...new Set([...keeper.notices, notice])]);
  }
}

/**
 * @param {string} id
 * @param {Stamps} stamps
 * @param {Copy | undefined} old
 */
async function renew(id, { server, projects }, old) {
  const { revision, versions, training } = projects[id];
  const models = String(projects[id].in_use);
  const current = old?.revision === revision && old.server === server;
  if (current && String([old.versions, old.training]) === String([versions, training])) return;
  const annotations = current ? old.annotations : await fetchPart(id, false);
  const weights = old?.models === models ? old.weights : await fetchPart(id, true);
  /** @type {Copy} */
  const copy = { id, revision, annotations, models, weights, server, versions, training };
  await withCopies("readwrite", (store) => store.put(copy));
}

async function reconcile() {
  /** @type {Stamps} */
  let stamps = await post("stamps");
  if (stamps.keep_copies) {
    /** @type {Copy[]} */
    const copies = (await withCopies("readonly", (store) => store.getAll())) ?? [];
    const lost = copies.filter((copy) => !refused.has(copy.id) && holdsLostWork(copy, stamps));
    for (const copy of lost) await putBack(copy);
    if (lost.length) stamps = await post("stamps");
    for (const id of Object.keys(stamps.projects)) {
      const old = copies.find((copy) => copy.id === id);
      // The server may have restarted yet again; then the next round puts the copy back first.
      if (keeper.denied || refused.has(id) || (old && holdsLostWork(old, stamps))) continue;
      await renew(id, stamps, old);
    }
  }
  keeper.stamps = stamps;
  keeper.onChange();
}

let running = Promise.resolve();

/** Resolves once the browser and the server hold the same projects. */
export function keep() {
  if (keeper.stamps?.keep_copies === false) return Promise.resolve();
  running = running.catch(() => {}).then(reconcile);
  return running;
}

/** Projects also change outside the grid: new text, a new model. */
async function keepOn() {
  await keep().catch(() => {});
  if (keeper.stamps?.keep_copies) setTimeout(keepOn, POLL_MS);
}

/** Resolves when any lost projects are back, and says who the visitor is. @type {Promise<{visitor?: string}>} */
export const ready = (async () => {
  for (;;) {
    try {
      await keep();
      break;
    } catch (error) {
      const status = error instanceof RequestError ? error.status : 0;
      keeper.unknown = status === 401;
      if (status) {
        // The page opens all the same, and the copies are tried again.
        keeper.stamps = await post("stamps").catch(() => null);
        break;
      }
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
  keeper.onChange();
  setTimeout(keepOn, POLL_MS);
  return { visitor: keeper.stamps?.visitor };
})();
