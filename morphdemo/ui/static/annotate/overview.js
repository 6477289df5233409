// A project's home: how far it has come, what it has collected, its models, and what to do next.

import { count, h, linkButton, post, primaryButton, table } from "../page.js";
import { openTab } from "../session.js";
import { homeOf, section } from "./forms.js";

/** @typedef {{name: string, serving: string, verdict: string}} TaskState */

const LEMMAS_SHOWN = 40;
const TEXTS_SHOWN = 5;
const FIRST_TRAINING = 20; // sentences
const GROWTH = 1.25; // a model is worth training again when the reviewed sentences have grown by this much

/**
 * @param {import("./project.js").Context} context
 * @param {import("./project.js").Progress} progress
 * @param {number} learnt how many sentences the model in use was trained on
 * @returns {[advice: string, title: string, act: () => unknown]}
 */
function nextStep({ show }, { done, total }, learnt) {
  const reviewed = `${count(done, "sentence is", "sentences are")} reviewed`;
  if (!total)
    return ["Add a text in the language. A page or two is enough to begin.", "Add a text", () => show("texts")];
  if (done > learnt * GROWTH && (done >= FIRST_TRAINING || done === total)) {
    const advice = learnt ? `The model has learnt only ${learnt}.` : "Train a model on them, and see how good it is.";
    return [`${reviewed}. ${advice}`, "Train a model", () => openTab("finetune", { train: true })];
  }
  if (done === total)
    return ["Every sentence is reviewed. More text will teach the model more.", "Add a text", () => show("texts")];
  const advice = done
    ? `${reviewed}. Suggestions improve as you go, and about 100 sentences make a useful model.`
    : "Check the suggestions, sentence by sentence. They improve as you correct them.";
  return [advice, "Review sentences", () => show("sentences")];
}

/** @param {{done: number, total: number}} counts */
export const progressBar = ({ done, total }) =>
  h(
    "span.counter",
    {},
    h("progress", { value: done, max: Math.max(total, 1), "aria-label": "Sentences reviewed" }),
    `${done.toLocaleString("en")} of ${total.toLocaleString("en")}`,
  );

/** @type {import("./project.js").View} */
export async function view(context) {
  const { project, show } = context;
  /** @type {[import("./forms.js").Home, {relative: string | null, trained_on: number}, {overview: {tasks: TaskState[]}}]} */
  const [home, { relative, trained_on }, { overview }] = await Promise.all([
    homeOf(project),
    post("standing", { project }),
    post("models", { project }),
  ]);
  const { progress, lemmas } = home;
  const [advice, title, act] = nextStep(context, progress, trained_on);
  const texts = home.texts.filter((text) => !text.removed);
  const textRows = texts
    .slice(0, TEXTS_SHOWN)
    .map((text) => [linkButton(h("bdi", {}, text.title), () => show("texts", { text: text.id })), progressBar(text)]);
  const marks = [
    progress.flagged && `${progress.flagged} flagged`,
    progress.skipped && `${progress.skipped} skipped or left out`,
  ];
  const lemmaLinks = lemmas
    .slice(0, LEMMAS_SHOWN)
    .map((lemma) => linkButton(h("bdi.language", {}, lemma), () => openTab("paradigms", { project, lemma })));
  const models = overview.tasks.map(({ name, serving, verdict }) =>
    h("p", {}, h("b.task", {}, name), `: ${serving || "none yet"}. `, h("span.hint", {}, verdict)),
  );
  const about = [home.language, relative ? `nearest relative: ${relative}` : "no relative chosen"];
  return h(
    "div.stack",
    { id: "overview" },
    h(
      "div.bar",
      {},
      h("h2", {}, h("bdi", {}, home.name)),
      h("span.hint", {}, about.join(" · ")),
      linkButton("Change", () => show("settings")),
    ),
    h("div.card.bar.next-step", {}, h("div.gap", {}, h("h3", {}, "Next step"), advice), primaryButton(title, act)),
    h(
      "div.cards",
      {},
      section(
        "Progress",
        h("p", {}, `${progress.done.toLocaleString("en")} of ${count(progress.total, "sentence")} reviewed.`),
        marks.some(Boolean) && h("p.hint", {}, marks.filter(Boolean).join(", ")),
        home.people.length > 1 && h("p.hint", {}, `By ${home.people.join(", ")}.`),
        texts.length > 0 && table([["Text", "Reviewed"], ...textRows]),
        linkButton(texts.length > TEXTS_SHOWN ? `All ${texts.length} texts` : "Add a text", () => show("texts")),
      ),
      section(
        "Collected lemmas",
        h(
          "p",
          {},
          lemmas.length ? `Forms are known for ${count(lemmas.length, "lemma")}.` : "No forms are collected yet.",
        ),
        h("p.bar", {}, lemmaLinks, lemmas.length > LEMMAS_SHOWN && "…"),
        home.entries > 0 && h("p", {}, `The dictionary has ${count(home.entries, "entry", "entries")}.`),
        linkButton("Collect forms in Paradigms", () => openTab("paradigms", { project })),
      ),
      section(
        "Models",
        models,
        linkButton("Train and compare in Fine-tune", () => openTab("finetune")),
      ),
    ),
  );
}
