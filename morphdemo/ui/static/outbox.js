// @ts-nocheck
// Edits wait here, in the browser's own storage, until the server says that they are on disk.
// One request is in flight at a time, and the server ignores an edit that it has had before.

import { keep, ready } from "./keeper.js";
import { button, fill, h, post } from "./page.js";

const prefix = `morphdemo-edit ${(await ready).visitor} `;
const listeners = new Set();
let edits = Object.keys(localStorage)
  .filter((key) => key.startsWith(prefix))
  .map((key) => JSON.parse(localStorage.getItem(key)))
  .sort((a, b) => a.made - b.made);
let failure = null;
let sending = null;
let clock = 0;

const waiting = () => edits.filter((edit) => !edit.refused);
const announce = (news = {}) => listeners.forEach((listener) => listener(news));
export const listen = (listener) => listeners.add(listener);

function hold(edit) {
  try {
    localStorage.setItem(prefix + edit.id, JSON.stringify(edit));
  } catch {
    // Storage is full. The edit is still sent, and leaving the page asks first.
  }
}

function release(edit) {
  edits = edits.filter((other) => other !== edit);
  localStorage.removeItem(prefix + edit.id);
}

async function sendOnce() {
  const { project } = waiting()[0];
  const batch = waiting().filter((edit) => edit.project === project).slice(0, 50);
  let answer;
  try {
    answer = await post("save", { project, edits: batch });
  } catch (error) {
    if (error.status !== 404) throw error;
    await keep(); // the server's disk may have been wiped
    if ((await post("stamps", {})).projects[project]) return;
    answer = { results: batch.map(() => ({ refused: "Its project is not in this data folder.", conflict: true })) };
  }
  await keep();
  answer.results.forEach((result, i) => (result.refused ? hold(Object.assign(batch[i], result)) : release(batch[i])));
  announce({ project, progress: answer.progress, refused: answer.results.some((result) => result.refused) });
  if (answer.failure) throw new Error(answer.failure);
}

// Resolves when nothing is waiting, however long that takes.
export function flush() {
  if (!sending && waiting().length) {
    sending = (async () => {
      while (waiting().length) {
        try {
          await sendOnce();
          failure = null;
        } catch (error) {
          failure = error.message;
          announce();
          await new Promise((resolve) => setTimeout(resolve, 1000));
        }
      }
      sending = null;
      announce();
    })();
  }
  return sending ?? Promise.resolve();
}

export function send(edit) {
  clock = Math.max(clock + 1, Date.now());
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  edits.push((edit = { ...structuredClone(edit), id, made: clock }));
  hold(edit);
  announce();
  return flush();
}

function refusal(edit) {
  const resolve = async (again) => {
    release(edit);
    if (again) await send({ ...edit, refused: null, force: true });
    announce({ project: edit.project, refused: true });
  };
  return h(
    "div.refused", { role: "alert" },
    `Not saved: ${edit.summary}. ${edit.refused} `,
    edit.conflict && button("Save mine over it", () => resolve(true)),
    button("Discard mine", () => resolve(false)),
  );
}

// A one-word state, and the edits that need a decision.
export function status() {
  const state = h("span.save-state", { role: "status" });
  const refused = h("div");
  const draw = () => {
    const count = waiting().length;
    const undecided = edits.length - count;
    state.dataset.state = failure || undecided ? "failed" : count ? "saving" : "saved";
    state.textContent = failure
      ? `⚠ Not saved yet (${count}): ${failure} Trying again…`
      : undecided ? "⚠ Some edits are not saved" : count ? "Saving…" : "✓ Saved";
    fill(refused, edits.filter((edit) => edit.refused).map(refusal));
  };
  listen(draw);
  draw();
  return { state, refused };
}

addEventListener("beforeunload", (event) => {
  if (waiting().some((edit) => !localStorage.getItem(prefix + edit.id))) event.preventDefault();
});
flush();
