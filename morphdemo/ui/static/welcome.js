// The top of the first screen: what the app is for, where the data stay, and two ways on.

import { button, fill, h, messageOf, post, primaryButton } from "./page.js";
import { onProject, openProject, session, startProject } from "./session.js";

const LOOP = [
  ["A model suggests", "lemmas, features, glosses and whole paradigms."],
  ["You correct it", "in your own texts, word by word."],
  ["It learns your language", "from about 100 sentences, and suggests better."],
];

/** @param {HTMLElement} root */
export function mount(root) {
  const problem = h("p.problem", { role: "alert" });
  async function openSample() {
    try {
      await openProject((await post("sample-project")).project);
    } catch (error) {
      fill(problem, messageOf(error));
    }
  }
  const steps = LOOP.map(([step, rest]) => h("li", {}, h("b", {}, step), " ", rest));
  const pitch = h(
    "div",
    {},
    h("h2", {}, "A tagger, glosser and inflector for a language that has none"),
    h("ol", {}, steps),
  );
  const ways = h(
    "div.ways",
    {},
    primaryButton("Start with my own language", () => startProject()),
    button("Open the sample project", openSample),
  );
  const welcome = h("section.welcome", {}, pitch, ways, h("p.hint", {}, session.whereabouts));
  fill(root, welcome, problem);
  // Someone with a project knows all this, and needs the room.
  onProject((project) => welcome.classList.toggle("brief", Boolean(project)));
  return () => {};
}
