// Saying in words which cells a project's tables have, beside a preview of them.

import { combobox } from "../combobox.js";
import { button, count, fill, h, labelled, messageOf, post, primaryButton, select } from "../page.js";
import { startProject } from "../session.js";
import { drawBlocks } from "./blocks.js";

/** @typedef {{name: string, cells: number, own_tags: string[], blocks: import("./records.js").Block[]}} Defined */

const EXAMPLE = [
  "noun; nominative, genitive, essive; singular, plural",
  "verb; present, past; 1st person, 2nd person, 3rd person; singular, plural",
  "verb; infinitive",
].join("\n");
const PART_OF_SPEECH = "part of speech";
const PAUSE_MS = 200;

/**
 * Lists from which a line is put together without typing.
 * @param {Record<string, string[]>} words by dimension
 * @param {(line: string) => unknown} addLine
 */
function lineBuilder({ [PART_OF_SPEECH]: partsOfSpeech, ...words }, addLine) {
  const pairs = (/** @type {string[]} */ names) => names.map((name) => [name, name]);
  const pos = select(pairs(partsOfSpeech), "noun");
  const dimension = select(pairs(Object.keys(words).filter((name) => words[name].length)), "case");
  const values = h("div.bar", { role: "group", "aria-label": "Values" });
  const line = h("span.strong");
  /** @type {Set<string>} */
  const picked = new Set();

  function drawLine() {
    const groups = Object.values(words).map((names) => names.filter((name) => picked.has(name)).join(", "));
    fill(line, [pos.value, ...groups.filter(Boolean)].join("; "));
  }

  function drawValues() {
    const toggles = words[dimension.value].map((name) => {
      const toggle = button(name, () => {
        if (!picked.delete(name)) picked.add(name);
        toggle.setAttribute("aria-pressed", String(picked.has(name)));
        drawLine();
      });
      toggle.setAttribute("aria-pressed", String(picked.has(name)));
      return toggle;
    });
    fill(values, toggles);
    drawLine();
  }

  const add = button("Add this line", () => {
    addLine(line.textContent ?? "");
    picked.clear();
    drawValues();
  });
  pos.addEventListener("change", drawLine);
  dimension.addEventListener("change", drawValues);
  drawValues();
  const lists = h("div.bar", {}, labelled("Kind of word", pos), labelled("It varies in", dimension));
  return h("div.card.stack", {}, lists, h("div.bar", {}, add, line), values);
}

/** @param {Defined} table */
function drawPreview({ name, cells, own_tags, blocks }) {
  return h(
    "div",
    {},
    h("h2", {}, `${name}: ${count(cells, "cell")}`),
    own_tags.length > 0 && h("p.notice", {}, `Taken as tags of your own: ${own_tags.join(", ")}.`),
    drawBlocks(blocks, () => h("td.blank", {}, "…")),
  );
}

/** @param {import("./records.js").Context} context */
export function definingPanel({ choice, languages, done }) {
  if (!choice.project) {
    const start = button("Start a project", () => startProject({ language: choice.language }));
    return h("p.notice", {}, "Tables are defined for a project. Choose one in the Language list, or: ", start);
  }
  const text = h("textarea.growing", { rows: 7, spellcheck: "false", placeholder: EXAMPLE, disabled: true });
  const previews = h("div.stack.previews");
  const problem = h("p.problem", { role: "status" });
  const builder = h("div");
  let asked = 0;
  let timer = 0;

  /** @param {unknown} error */
  const complain = (error) => fill(problem, messageOf(error));

  async function preview() {
    const number = ++asked;
    try {
      /** @type {Defined[]} */
      const tables = await post("define", { ...choice, text: text.value });
      if (number !== asked) return;
      fill(problem);
      fill(previews, tables.map(drawPreview));
    } catch (error) {
      if (number === asked) complain(error);
    }
  }

  /** @param {string} lines */
  function append(lines) {
    text.value = [text.value.trimEnd(), lines].filter(Boolean).join("\n");
    text.scrollTop = text.scrollHeight;
    preview();
  }

  async function keep() {
    /** @type {Defined[]} */
    const tables = await post("define", { ...choice, text: text.value, keep: true });
    const sizes = tables.map(({ name, cells }) => `${name}, ${count(cells, "cell")}`);
    done(sizes.length ? `The tables are now: ${sizes.join("; ")}.` : "The project now defines no tables.");
  }

  /** @returns {Promise<unknown>} */
  function addRelative() {
    return post("definition", { ...choice, relative: relative.input.value }).then(({ text }) => append(text), complain);
  }

  const relative = combobox({
    label: "Add a relative's tables",
    choices: () => languages.map((title) => ({ title })),
    onChoose: addRelative,
    attributes: { placeholder: "Add a relative's tables", size: 26 },
  });
  const use = primaryButton("Use these tables", () => keep().catch(complain));
  use.disabled = true; // until the present definition is in the box, or it would be replaced by nothing
  post("definition", choice).then((definition) => {
    text.disabled = false;
    use.disabled = false;
    append(definition.text);
    fill(builder, lineBuilder(definition.words, append));
  }, complain);
  text.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(preview, PAUSE_MS);
  });
  const hint = "A line gives every combination of its groups. Forms that were collected are kept, whatever their cell.";
  const actions = h("div.bar", {}, use, h("span.gap"), relative.element);
  const form = h("div.stack", {}, labelled("The project's cells", text, hint), problem, actions, builder);
  return h("div.columns", {}, form, previews);
}
