// A whole text, to read: running text with translations, or interlinear. It shows what is stored, and no guesses.

import { interlinear } from "../interlinear.js";
import { button, direction, fill, h, labelled, linkButton, post } from "../page.js";
import { openDialog } from "../popups.js";
import { recall, remember } from "../storage.js";
import { attempt, problemLine, submitButton, tickBox } from "./forms.js";
import { play, recordingButton } from "./recording.js";
import { layoutOf, storedCard } from "./words.js";

/**
 * @typedef {object} Line
 * @property {string} key
 * @property {number} number
 * @property {string} text
 * @property {string} translation
 * @property {string} speaker
 * @property {[begin: number, end: number] | null} times
 * @property {boolean} finished
 * @property {import("./worksheet.js").Flags} flags
 * @property {{form: string, values: import("./words.js").Values}[]} words
 */
/** @typedef {{tiers: import("./words.js").Tier[], sentences: Line[], next_start: number | null}} Page */

/**
 * @param {import("./project.js").Context} context
 * @param {import("./forms.js").TextSummary} text
 */
export async function readingView(context, text) {
  const { project, show, open } = context;
  const problem = problemLine();
  const lines = h("div.lines");
  const withTiers = tickBox("Show the analyses", recall("reading-tiers") ?? false, { onchange: draw });
  const more = button("Show more", attempt(problem, load));
  const recording = h("span");
  /** @type {Page} */
  let loaded = { tiers: [], sentences: [], next_start: 0 };

  /** @param {Line} line */
  function drawLine({ key, number, text: written, translation, speaker, times, finished, flags, words }) {
    const marks = [finished && "✓", flags.flagged && "flagged", flags.left_out && "left out"].filter(Boolean);
    const body = withTiers.input.checked
      ? interlinear(words.map(storedCard), layoutOf(loaded.tiers))
      : h("p.language", { dir: direction([written]) }, written);
    const listen = times && button("▶", () => play(context, { id: text.id, begin: times[0], end: times[1] }), "Play");
    return h(
      "div.text-line",
      {},
      h(
        "div",
        {},
        linkButton(number, () => open(key), "Annotate this sentence"),
      ),
      h("div.hint", {}, speaker && h("bdi.strong", {}, speaker), " ", marks.join(" · ")),
      h("div", {}, body, translation && h("p.hint", {}, "‘", h("bdi", {}, translation), "’")),
      h("div", {}, listen),
    );
  }

  function draw() {
    remember("reading-tiers", withTiers.input.checked);
    fill(lines, loaded.sentences.map(drawLine));
    fill(recording, loaded.sentences.some((line) => line.times) && recordingButton(context, text.id, text.recording));
    more.hidden = loaded.next_start === null;
  }

  async function load() {
    /** @type {Page} */
    const page = await post("text", { project, text: text.id, start: loaded.next_start });
    loaded = { ...page, sentences: [...loaded.sentences, ...page.sentences] };
    draw();
  }

  function askTitle() {
    const title = h("input", { value: text.title, dir: "auto", autofocus: true });
    const refusal = problemLine();
    const onsubmit = attempt(refusal, async () => {
      await post("change-text", { project, text: text.id, title: title.value });
      dialog.close();
      show("texts", { text: text.id });
    });
    const form = h("form.stack", { onsubmit }, labelled("Title", title), refusal, h("div", {}, submitButton("Rename")));
    const dialog = openDialog(lines, "Rename the text", form);
  }

  await load();
  const heading = h("h2", {}, h("bdi", {}, text.title));
  const back = button("‹ All texts", () => show("texts"));
  const tools = [withTiers.element, recording, button("Rename…", askTitle)];
  return h(
    "div.stack",
    { id: "reading" },
    h("div.bar", {}, back, heading, h("span.gap"), tools),
    lines,
    problem,
    h("div", {}, more),
  );
}
