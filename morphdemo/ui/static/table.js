// @ts-nocheck
// A paradigm table whose cells can be corrected from the keyboard.

import * as outbox from "./outbox.js";
import { DOUBTFUL, button, composing, copyButton, download, fill, h, percent, post } from "./page.js";
import { noModel } from "./session.js";

const NO_FORM = "—";
const KEYS = "Type to correct a cell (two forms: a, b) · Enter accepts · a digit takes an alternative · – marks “no such form” · Delete withdraws";

export function mount(root, trigger) {
  let question, paradigm, current, asking = 0;
  let elements = new Map();
  const [header, blocks, detail, message] = [h("div"), h("div.paradigm"), h("div.detail"), h("div.message", { role: "status" })];
  const saving = outbox.status();

  // Outside a project, typed forms stay in this browser.
  const typedKey = () => `morphdemo-forms ${question.language} ${question.lemma}`;
  const typed = () => JSON.parse(localStorage.getItem(typedKey()) ?? "{}");

  function request() {
    const own = typed();
    const rows = Object.entries(own).flatMap(([cell, forms]) => forms.map((form) => [question.lemma, form, cell]));
    return { ...question, known: [...question.known.filter((row) => !own[row[2]]), ...rows] };
  }

  async function load(anew) {
    const number = ++asking;
    try {
      await outbox.flush();
      const answer = await post("table", request());
      if (number !== asking) return;
      const sameCells = paradigm && String(Object.keys(answer.cells)) === String(Object.keys(paradigm.cells));
      paradigm = answer;
      question.pos ??= answer.pos; // an edit must not turn it into another table
      drawHeader();
      if (anew || !sameCells) drawBlocks(!anew);
      elements.forEach((_, cell) => drawCell(cell));
      drawDetail();
      if (anew) elements.get(paradigm.marked)?.scrollIntoView({ block: "center" });
    } catch (error) {
      if (number !== asking) return;
      if (anew) [header, blocks, detail].forEach((part) => fill(part));
      fill(message, h("p.notice", {}, error.message));
    }
  }

  function store(cell, forms) {
    const filled = paradigm.cells[cell];
    if (paradigm.project) {
      const change = { cell, forms, before: filled.given ? filled.forms : [] };
      const summary = `${paradigm.lemma}, ${filled.description}: ${forms.join(", ")}`;
      outbox.send({ type: "forms", project: paradigm.project, lemma: paradigm.lemma, cells: [change], summary });
    } else {
      localStorage.setItem(typedKey(), JSON.stringify({ ...typed(), [cell]: forms.length ? forms : undefined }));
    }
    Object.assign(filled, forms.length ? { forms, given: true, alternatives: [] } : { given: false });
    drawCell(cell);
    load(false);
  }

  function drawCell(cell) {
    const element = elements.get(cell);
    const { forms, given, confidence } = paradigm.cells[cell];
    const doubtful = !given && confidence < DOUBTFUL;
    element.className = ["cell", given && "given", doubtful && forms[0] && "doubtful", cell === paradigm.marked && "marked"].filter(Boolean).join(" ");
    if (element.input.dataset.editing) return;
    element.input.value = forms.join(", ");
    element.input.size = Math.max(6, element.input.value.length);
    if (element.input === document.activeElement) element.input.select();
    element.note.textContent = given ? "✓" : forms[0] && !paradigm.borrowed ? `${doubtful ? "? " : ""}${percent(confidence)}` : "?";
  }

  function makeCell(cell, move) {
    const commit = () => {
      if (!input.dataset.editing) return;
      delete input.dataset.editing;
      const forms = input.value.split(",").map((form) => form.trim()).filter(Boolean);
      store(cell, forms.map((form) => (/^[-–—]$/.test(form) ? NO_FORM : form)));
    };
    const onkeydown = (event) => {
      if (composing(event) || event.ctrlKey || event.metaKey || event.altKey) return;
      const { forms, alternatives, given } = paradigm.cells[cell];
      const untouched = !input.dataset.editing && input.selectionEnd - input.selectionStart === input.value.length;
      if (event.key === "Enter") {
        if (!input.dataset.editing && !given && forms[0]) store(cell, forms);
        commit();
        move(1);
      } else if (event.key === "Escape") {
        delete input.dataset.editing;
        drawCell(cell);
      } else if (event.key === "ArrowDown" || event.key === "ArrowUp") move(event.key === "ArrowDown" ? 1 : -1);
      else if (untouched && event.key === "Delete") store(cell, []);
      else if (untouched && /^[1-9]$/.test(event.key) && alternatives[event.key - 1]) store(cell, [alternatives[event.key - 1][0]]);
      else return;
      event.preventDefault();
    };
    const input = h("input", {
      dir: "auto", spellcheck: "false", autocomplete: "off", "aria-label": paradigm.cells[cell].description, "data-cell": cell,
      onkeydown, onblur: commit, oninput: () => (input.dataset.editing = "yes"),
      onfocus: () => (input.select(), (current = cell), drawDetail()),
    });
    const note = h("small");
    elements.set(cell, Object.assign(h("td", {}, h("div", {}, input, note)), { input, note }));
    return elements.get(cell);
  }

  function drawBlocks(keepFocus) {
    const focused = keepFocus && blocks.contains(document.activeElement) && current;
    const order = paradigm.blocks.flatMap((block) => block.columns.flatMap((_, i) => block.cells.map((row) => row[i]))).filter(Boolean);
    const mover = (cell) => (step) => elements.get(order[order.indexOf(cell) + step])?.input.focus();
    elements = new Map();
    fill(blocks, [...Map.groupBy(paradigm.blocks, (block) => block.section)].map(([section, some]) => [
      section && h("h3", {}, section),
      h("div.side-by-side", {}, some.map((block) => h(
        "table", {},
        h("tr", {}, h("th.title", {}, block.title), block.columns.map((name) => h("th", { scope: "col" }, name))),
        block.cells.map((row, i) => h("tr", {}, h("th", { scope: "row" }, block.rows[i]), row.map((cell) => (cell ? makeCell(cell, mover(cell)) : h("td"))))),
      ))),
    ]));
    elements.get(focused)?.input.focus();
  }

  function drawDetail() {
    const filled = paradigm.cells[current];
    const offer = ([form, chance], i) => button([h("kbd", {}, i + 1), " ", h("bdi", {}, form), ` ${percent(chance)}`], () => store(current, [form]));
    fill(detail, filled && h("div", {}, h("b", {}, filled.description), ` (${current}) `, filled.alternatives.map(offer)), h("div.hint", {}, KEYS));
  }

  async function stepHistory(redo) {
    await outbox.flush();
    const step = await post("history", { project: paradigm.project, redo }).catch((error) => ({ error }));
    fill(message, step.error?.message ?? (step.title ? `${redo ? "Redone" : "Undone"}: ${step.title}.` : "Nothing to take back or repeat."));
    load(false);
  }

  function drawHeader() {
    const choosePos = (pos) => () => ((question.pos = pos), load(true));
    const file = (format) => async () => download((await post("table-file", { ...request(), format })).address);
    const asked = paradigm.cells[paradigm.question];
    const origin = paradigm.borrowed
      ? `Guessed by ${paradigm.model}, which has not seen this language. Correct some cells, then fine-tune.`
      : paradigm.model ? `Suggested by ${paradigm.model}.` : "Fill some tables, then fine-tune to get suggestions.";
    fill(
      header,
      h("div.bar", {},
        h("h2", { dir: "auto" }, paradigm.lemma),
        paradigm.parts_of_speech.map(([pos, name, chance]) =>
          h("button", { "aria-pressed": String(pos === paradigm.pos), onclick: choosePos(pos), title: `Guessed at ${percent(chance)}` }, name)),
        h("span.gap"),
        paradigm.project && [saving.state, button("Undo", () => stepHistory(false)), button("Redo", () => stepHistory(true))],
        copyButton("Copy LaTeX", () => paradigm.latex, (note) => fill(message, note)),
        ["tsv", "csv", "xlsx"].map((format) => button(`↓ ${format}`, file(format)))),
      h("p.hint", {}, origin, !paradigm.project && " Forms that you type stay in this browser; choose a project to collect them."),
      asked && h("p", {}, "Ask a speaker next: ", button(asked.description || paradigm.question, () => elements.get(paradigm.question).input.focus())),
    );
  }

  outbox.listen((news) => news.refused && paradigm && load(false));
  addEventListener("pagehide", () => root.querySelector("[data-editing]")?.dispatchEvent(new Event("blur")));

  return (value) => {
    if (value?.missing) return fill(root, noModel("inflector", value.missing, trigger));
    if (!value) return fill(root, h("p.hint", {}, "Type a lemma, such as cantar, to see its whole table."));
    question = JSON.parse(JSON.stringify(value));
    current = null;
    fill(root, header, saving.refused, fill(message), blocks, detail);
    load(true);
  };
}
