// @ts-nocheck
// The annotation grid: one sentence, interlinear, worked from the keyboard.

import { alternatives, glossOf, shown, wordEditor } from "./editor.js";
import { field, palette } from "./fields.js";
import { helpPanel } from "./help.js";
import * as outbox from "./outbox.js";
import { DOUBTFUL, button, composing, copyButton, direction, fill, h, percent, post } from "./page.js";
import { reviewPanels } from "./review.js";
import { BLANK, Inventory, explain, parseFeats } from "./tags.js";
import { onRequest, refreshProjects } from "./session.js";
import { Worksheet } from "./worksheet.js";

const MARKS = { accepted: "✓", corrected: "✎", imported: "✓" };
const ORDERS = { useful: "Most useful next", text: "In text order", flagged: "Flagged ones", skipped: "Skipped and left out" };
const SPELLING = "Fix a typo; “a b” splits the word; “do = de o” makes one token of several words.";

const doubtful = (word) => !word.review && (shown(word)[1] === BLANK || Math.min(word.suggestion.confidence ?? 1, word.suggestion.lemma_confidence ?? 1) < DOUBTFUL);

function card(word) {
  const [lemma, upos, feats] = shown(word);
  const line = (kind, content, chance, title) => {
    const unsure = !word.review && (chance ?? 1) < DOUBTFUL;
    return h(`div.line.${kind}.${unsure ? "doubtful" : ""}`, { dir: "ltr", title }, h("span", {}, content), unsure && h("small", {}, `? ${percent(chance)}`));
  };
  const { values, lemma_confidence } = word.suggestion;
  return [
    h("div.form", { dir: "auto" }, word.form, word.token && h("small.token", {}, ` ‹ ${word.token.form}`), h("span.mark", { title: word.review }, MARKS[word.review])),
    line("lemma", h("bdi", {}, lemma), lemma_confidence),
    glossOf(word) && line("gloss", h("bdi", {}, `‘${glossOf(word)}’`)),
    line("upos", upos === BLANK ? "…" : upos, values.POS, explain("POS", upos)),
    [...parseFeats(feats)].map(([name, value]) => line("feature", [h("span.name", {}, `${name}=`), value], values[name], explain(name, value))),
  ];
}

export function mount(root, trigger) {
  onRequest("annotate", ({ start }) => start && trigger("start", start));
  let project, sheet, inventory, letters, editor, review;
  let place = 0, loading = 0, busy = false;
  const saving = outbox.status();
  const [counter, words, below, notes, message] = [h("span.counter"), h("div.words"), h("div"), h("div.fields.notes"), h("div.message", { role: "status" })];
  const [toolbar, lettersBox, panels, sheetBox] = [h("div.bar.tools"), h("div"), h("div"), h("div.sheet")];
  const number = h("input.number", { type: "number", min: 1, "aria-label": "Sentence number", onchange: () => go({ number: +number.value }) });
  const order = h("select", { "aria-label": "Order", onchange: () => localStorage.setItem("morphdemo-order", order.value) },
    Object.entries(ORDERS).map(([value, title]) => h("option", { value }, title)));
  order.value = localStorage.getItem("morphdemo-order") === "text" ? "text" : "useful";

  const word = () => sheet.words[place];
  const say = (...text) => fill(message, text);
  const leave = () => words.children[place]?.focus();
  const edit = (name) => sheetBox.querySelector(`[data-field="${name}"]`).focus();

  function drawWords() {
    sheet.words.forEach((one, i) => {
      const element = words.children[i];
      const state = JSON.stringify([shown(one), one.review, glossOf(one)]);
      if (element.state !== state) fill(Object.assign(element, { state }), card(one));
      element.className = `word ${one.review || "suggested"} ${i === place ? "current" : ""}`;
      element.tabIndex = i === place ? 0 : -1;
    });
  }

  function relabel(one, label) {
    sheet.label([[one, label]]);
    inventory.learn(label);
    drawWords();
    editor.update();
  }

  function select(to, focus = true) {
    if (focus && below.contains(document.activeElement)) document.activeElement.blur();
    place = Math.max(0, Math.min(to, sheet.words.length - 1));
    const [one, own] = [word(), sheet];
    const regloss = (text) => (text.includes("|") ? (say("A gloss cannot hold |."), false) : (own.gloss(one, text), void drawWords()));
    editor = wordEditor(one, inventory, { relabel: (label) => relabel(one, label), regloss, leave });
    fill(below, editor.element);
    drawWords();
    if (focus) leave();
  }

  function drawProgress({ done, total, goal }) {
    fill(counter, h("progress", { value: Math.min(done, goal), max: goal }), ` ${done} of ${goal} reviewed`, h("span.hint", {}, ` · ${total} in the project`));
  }

  function drawSheet(at, focus) {
    words.dir = direction(sheet.words.map((one) => one.form));
    const own = sheet;
    fill(words, sheet.words.map((_, i) => h("div", { onclick: () => select(i) })));
    fill(notes,
      field({ name: "Translation", value: sheet.translation, commit: (text) => own.translate(text), leave }),
      field({ name: "Comment", value: sheet.flags.comment, commit: (text) => own.flag("comment", text), leave }));
    number.value = sheet.number;
    const source = sheet.model ? `Suggestions: ${sheet.model}` : "No suggestions yet: they begin after your first three sentences";
    fill(sheetBox, h("div.bar", {}, h("p.text", { dir: words.dir }, sheet.text), h("span.gap"), h("span.hint.source", {}, source)), words, below, lettersBox, notes, toolbar);
    drawToolbar();
    select(at ?? Math.max(0, sheet.words.findIndex((one) => !one.review)), focus);
  }

  // Keys pressed while a sentence loads are dropped: they would accept words that nobody has seen.
  async function go(where, at, focus = true) {
    const mine = ++loading;
    if (focus && sheetBox.contains(document.activeElement)) leave();
    busy = true;
    root.setAttribute("aria-busy", "true");
    try {
      await outbox.flush();
      const answer = await post("sentence", { project, order: order.value, key: sheet?.key, ...where });
      if (mine !== loading) return;
      drawProgress(answer.progress);
      if (answer.sentence) {
        if (sheetBox.contains(document.activeElement)) document.activeElement.blur(); // commits what was being typed
        sheet = new Worksheet(project, answer.sentence);
        sessionStorage.setItem(`morphdemo-at ${project}`, sheet.key);
        drawSheet(at, focus);
      } else if (!sheet && answer.progress.total && !where.number) await go({ number: 1 }, at, focus);
      else if (!sheet) fill(sheetBox, h("p.notice", {}, "This project has no text yet. Add some below, or collect forms in the Paradigms tab."));
      else say(where.number ? "There is no such sentence." : "No other sentence is waiting. Add more text below, or fine-tune.");
    } catch (error) {
      say(`${error.message} Try again.`);
    }
    if (mine === loading) (busy = false), root.removeAttribute("aria-busy");
  }

  const next = () => go({ next: true });
  const reload = (focus) => go({}, place, focus);
  const restructure = (type, extra = {}) => (sheet.send({ type, place, ...extra }, `the change at “${word().form}”`), reload());

  function acceptWord() {
    if (sheet.done && place === sheet.words.length - 1) return next();
    if (shown(word())[1] === BLANK) return edit("Quick edit");
    sheet.accept([word()]);
    select(place + 1);
    if (sheet.done) say("The sentence is finished. Press A for the next.");
  }

  function acceptSentence() {
    sheet.accept(sheet.words);
    drawWords();
    if (sheet.done) return next();
    select(sheet.words.findIndex((one) => !one.review));
    say("This word has no part of speech yet.");
  }

  function nextDoubtful() {
    const count = sheet.words.length;
    const step = sheet.words.findIndex((_, i) => doubtful(sheet.words[(place + 1 + i) % count]));
    step < 0 ? say("No doubtful word is left. Press A to accept the sentence.") : select((place + 1 + step) % count);
  }

  function takeRunnerUp(key) {
    const [label] = alternatives(word())[key - 1] ?? [];
    if (label) relabel(word(), label);
  }

  function editSpelling() {
    const commit = (value) => void restructure("respell", { value });
    const box = field({ name: "Spelling", value: sheet.spelling(word()), commit, leave: () => select(place) });
    fill(below, h("div.editor", {}, h("div.fields", {}, box), h("div.hint", {}, SPELLING)));
    edit("Spelling");
  }

  async function stepHistory(redo) {
    busy = true;
    await outbox.flush();
    const step = await post("history", { project, redo }).catch((error) => ({ error }));
    await (step.kind === "sentence" && step.key !== sheet.key ? go({ key: step.key }) : reload());
    say(step.error?.message ?? (step.title ? `${redo ? "Redone" : "Undone"}: ${step.title}.` : `Nothing to ${redo ? "redo" : "undo"}.`));
  }

  const toggle = (name) => () => (sheet.flag(name, !sheet.flags[name]), drawToolbar());
  const step = (by) => () => select(place + (words.dir === "rtl" ? -by : by));
  const commands = [
    { keys: ["Enter", " "], title: "Accept the word and go on", act: acceptWord },
    { keys: ["a"], title: "Accept the sentence and open the next", name: "Accept sentence", act: acceptSentence },
    { keys: ["d"], title: "Go to the next doubtful word", name: "Next doubtful", act: nextDoubtful },
    { keys: [..."1234567"], label: "1…7", title: "Take a runner-up", act: takeRunnerUp },
    { keys: ["ArrowRight"], label: "→", title: "Move right", act: step(1) },
    { keys: ["ArrowLeft"], label: "←", title: "Move left", act: step(-1) },
    { keys: ["f"], title: "Type values: noun gen pl", act: () => edit("Quick edit") },
    { keys: ["l"], title: "Edit the lemma", act: () => edit("Lemma") },
    { keys: ["p"], title: "Edit the part of speech, then Tab through the features", act: () => edit("UPOS") },
    { keys: ["g"], title: "Edit the gloss", act: () => edit("Gloss") },
    { keys: ["t"], title: "Edit the translation", act: () => edit("Translation") },
    { keys: ["c"], title: "Comment on the sentence", act: () => edit("Comment") },
    { keys: ["e"], title: SPELLING, name: "Respell or split word", act: editSpelling },
    { keys: ["m"], title: "Merge the word with the next", name: "Merge words", act: () => restructure("merge_words") },
    { keys: ["b"], title: "Begin a new sentence at this word", name: "Split sentence", act: () => restructure("split") },
    { keys: ["j"], title: "Join the sentence with the next", name: "Join sentences", act: () => restructure("join") },
    { keys: ["s"], title: "Skip the sentence, or take it up again", name: "Skip", flag: "skipped", act: () => (toggle("skipped")(), sheet.flags.skipped && next()) },
    { keys: ["!"], title: "Flag the sentence", name: "Flag", flag: "flagged", act: toggle("flagged") },
    { keys: ["x"], title: "Leave the sentence out of training and export", name: "Leave out", flag: "left_out", act: toggle("left_out") },
    { keys: ["n"], title: "Open the next sentence without accepting this one", act: next },
    { keys: ["PageUp"], title: "Open the sentence before it in the text", act: () => go({ number: sheet.number - 1 }) },
    { keys: ["PageDown"], title: "Open the sentence after it in the text", act: () => go({ number: sheet.number + 1 }) },
    { keys: ["k"], title: "Look the form up in the concordance", act: () => review.lookUp(word().form) },
    { keys: ["u"], title: "Undo (also Ctrl+Z)", name: "Undo", act: () => stepHistory(false) },
    { keys: ["r"], title: "Redo (also Ctrl+Shift+Z)", name: "Redo", act: () => stepHistory(true) },
    { keys: ["?"], title: "Show or hide this help", name: "Help", act: () => (help.open = !help.open) && help.scrollIntoView({ block: "nearest" }) },
  ];
  const help = helpPanel(commands);

  function drawToolbar() {
    const example = (kind) => async () => (await outbox.flush(), (await post("example", { project, key: sheet.key }))[kind]);
    fill(toolbar,
      commands.filter(({ name }) => name).map(({ keys, title, name, flag, act }) =>
        h("button", { title, "aria-pressed": flag && String(sheet.flags[flag]), onclick: () => busy || (leave(), act()) }, h("kbd", {}, keys[0]), ` ${name}`)),
      copyButton("Copy example", example("text"), say), copyButton("Copy LaTeX", example("latex"), say));
  }

  words.addEventListener("keydown", (event) => {
    if (composing(event) || event.altKey) return;
    // On a Cyrillic or Arabic keyboard, a shortcut is the key in the same position.
    let key = /^[^\x00-\x7f]$/u.test(event.key) ? event.code.replace(/^(Key|Digit)/, "") : event.key;
    key = key.length === 1 ? key.toLowerCase() : key;
    if (event.ctrlKey || event.metaKey) key = { z: event.shiftKey ? "r" : "u", y: "r" }[key];
    const command = commands.find(({ keys }) => keys.includes(key));
    if (!command) return;
    event.preventDefault();
    if (busy || (event.repeat && key === "a")) return;
    say();
    command.act(key);
  });
  sheetBox.addEventListener("keydown", (event) => letters?.onKey(event));
  addEventListener("pagehide", () => sheetBox.contains(document.activeElement) && document.activeElement.dispatchEvent(new Event("blur")));
  outbox.listen((news) => {
    if (!project || news.project !== project) return;
    if (news.progress) drawProgress(news.progress);
    if (news.refused) reload(sheetBox.contains(document.activeElement));
  });

  async function takeInventory() {
    const answer = await post("inventory", { project });
    inventory = new Inventory(answer.features);
    letters = palette(answer.letters);
    fill(lettersBox, letters.element);
  }

  return async (value) => {
    if (value?.project !== project) sheet = null;
    project = value?.project;
    refreshProjects(project);
    if (!project) return fill(root);
    const open = (key, at) => go({ key }, at);
    review = reviewPanels(project, { open, changed: () => takeInventory().then(() => reload(false)) });
    fill(root,
      h("div.bar", {}, counter, h("span.gap"), saving.state, h("label", {}, "Sentence ", number), order, button("Next", next)),
      saving.refused, fill(sheetBox), message, fill(panels, help, review.elements));
    try {
      await takeInventory();
      await go({ key: sessionStorage.getItem(`morphdemo-at ${project}`) });
    } catch (error) {
      say(error.message);
    }
  };
}
