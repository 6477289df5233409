// Playing a sentence from its text's recording. Recordings are large and personal, so they stay in the browser.

import { fileButton } from "./forms.js";

const STORE = "recordings";
const player = new Audio();
/** The addresses of the recordings in use, by project and text. @type {Map<string, string>} */
const addresses = new Map();
let stopper = 0;

/**
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @param {IDBTransactionMode} mode */
async function recordings(mode) {
  const opening = indexedDB.open("morphdemo-recordings");
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  return (await settled(opening)).transaction(STORE, mode).objectStore(STORE);
}

/** @param {string} key */
async function addressOf(key) {
  if (!addresses.has(key)) {
    const kept = await recordings("readonly").then(
      (store) => settled(store.get(key)),
      () => null,
    );
    if (kept) addresses.set(key, URL.createObjectURL(kept));
  }
  return addresses.get(key);
}

/**
 * @param {import("./project.js").Context} context
 * @param {number} text its id
 * @param {string} [name] the recording that the text's file names
 * @param {() => unknown} [then]
 */
export function recordingButton({ project, say }, text, name, then) {
  /** @param {File[]} files */
  async function take([file]) {
    const key = `${project} ${text}`;
    addresses.set(key, URL.createObjectURL(file));
    say(`${file.name} is this text’s recording. It stays in this browser.`);
    then?.();
    try {
      await settled((await recordings("readwrite")).put(file, key));
    } catch {
      say(`${file.name} plays until this page is closed: the browser has no room to keep it.`);
    }
  }
  const title = name ? `Choose the recording (${name.split(/[/\\]/).pop()})…` : "Choose the recording…";
  return fileButton(title, take, { accept: "audio/*,video/*" });
}

/**
 * @param {import("./project.js").Context} context
 * @param {{id: number, begin: number | null, end: number | null}} stretch of a text, in milliseconds
 */
export async function play(context, stretch) {
  const { id, begin, end } = stretch;
  if (begin === null || end === null) return context.say("This sentence has no times in a recording.");
  const address = await addressOf(`${context.project} ${id}`);
  if (!address) {
    const choose = recordingButton(context, id, "", () => play(context, stretch));
    context.say(["This text has no recording yet. ", choose]);
    return choose.querySelector("button")?.focus();
  }
  clearTimeout(stopper);
  if (player.src !== address) player.src = address;
  player.currentTime = begin / 1000;
  try {
    await player.play();
    stopper = setTimeout(() => player.pause(), end - begin);
  } catch {
    context.say(["The browser cannot play that file. Try WAV, MP3 or MP4. ", recordingButton(context, id)]);
  }
}
