// @ts-nocheck
// Where the server's disk is wiped at restart, the browser keeps a copy of each project and puts it back.

import { post } from "./page.js";

const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let database;
async function copies(mode) {
  if (!database) {
    const opening = indexedDB.open("morphdemo");
    opening.onupgradeneeded = () => opening.result.createObjectStore("projects", { keyPath: "id" });
    database = await done(opening);
  }
  return database.transaction("projects", mode).objectStore("projects");
}

async function fetchPart(project, models) {
  const response = await fetch((await post("backup", { project, models })).address);
  if (!response.ok) throw new Error("The browser's copy could not be fetched.");
  return response.blob();
}

async function reconcile() {
  const server = await post("stamps", {});
  if (server.durable) return server;
  const kept = Object.fromEntries((await done((await copies("readonly")).getAll())).map((copy) => [copy.id, copy]));
  for (const copy of Object.values(kept).filter((copy) => !server.projects[copy.id])) {
    const form = new FormData();
    for (const [name, value] of Object.entries({ project: copy.id, annotations: copy.annotations, models: copy.weights })) {
      form.append(name, value);
    }
    await post("restore", form);
  }
  for (const [id, { revision, models }] of Object.entries(server.projects)) {
    const old = kept[id];
    if (old?.revision === revision) continue;
    const weights = old?.models === String(models) ? old.weights : await fetchPart(id, true);
    const copy = { id, revision, models: String(models), weights, annotations: await fetchPart(id, false) };
    await done((await copies("readwrite")).put(copy));
  }
  return server;
}

let durable = false;
let running = Promise.resolve();

// Resolves once the browser and the server hold the same projects.
export function keep() {
  if (durable) return Promise.resolve();
  running = running.catch(() => {}).then(reconcile);
  return running.then((server) => ((durable = server.durable), server));
}

// The first answer, which also says who the visitor is.
export const ready = (async () => {
  for (;;) {
    try {
      return await keep();
    } catch (error) {
      if (error.status) return post("stamps", {}).catch(() => ({}));
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
})();

// Projects also change outside the grid: new text, a new model.
setInterval(() => keep().catch(() => {}), 2000);
