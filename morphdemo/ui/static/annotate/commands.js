// All that can be done in the grid, in one table that the keys, the toolbar and the help are made from.

import { featureName, GLOSSARY } from "../glossary.js";
import { composing, h, table } from "../page.js";
import { menuButton, openDialog } from "../popups.js";
import { MOST_READINGS, SPELLING_HELP } from "./editor.js";
import { showExamples } from "./examples.js";
import { play } from "./recording.js";

/** @typedef {import("./grid.js").Grid} Grid */
/** @typedef {import("./worksheet.js").Worksheet} Worksheet */
/** @typedef {"skipped" | "flagged" | "left_out"} Flag */
/**
 * @typedef {object} Command
 * @property {string[]} keys
 * @property {string} title
 * @property {(grid: Grid, sheet: Worksheet, key: string) => void} act
 * @property {string} [name] on its button
 * @property {string} [label] its key, as it is shown
 * @property {Flag} [flag] the mark that it sets and clears
 * @property {boolean} [once] a held key or a double click does not repeat it
 */

/**
 * @param {Flag} flag
 * @returns {Command["act"]}
 */
const toggle = (flag) => (grid, sheet) => {
  sheet.flag(flag, !sheet.sentence.flags[flag]);
  grid.drawToolbar();
  if (flag === "skipped" && sheet.sentence.flags.skipped) grid.finder.next();
};

/**
 * @param {number} rightwards
 * @returns {Command["act"]}
 */
const move = (rightwards) => (grid) => grid.select(grid.place + (grid.words.dir === "rtl" ? -rightwards : rightwards));

/**
 * @param {boolean} posFirst
 * @returns {Command["act"]}
 */
const quickEdit = (posFirst) => (grid) => {
  if (grid.editor) grid.editor.posFirst = posFirst;
  grid.edit("Quick edit");
};

/** @type {Command["act"]} */
function takeReading({ editor }, _, key) {
  const reading = editor?.readings()[Number(key) - 1];
  if (reading) editor?.bench.set(reading.values);
}

/** @type {Record<string, Command>} */
const COMMANDS = {
  acceptWord: {
    keys: ["Enter", " "],
    label: "↵",
    name: "Accept word",
    title: "Accept all that the word shows, and go on",
    act: (grid, sheet) => grid.acceptWord(sheet),
  },
  acceptSentence: {
    keys: ["a"],
    name: "Accept sentence",
    title: "Accept every word, and open the next sentence",
    once: true,
    act: (grid, sheet) => grid.acceptSentence(sheet),
  },
  doubtful: {
    keys: ["d"],
    name: "Next doubtful",
    title: "Go to the next doubtful word",
    act: (grid, sheet) => grid.nextDoubtful(sheet),
  },
  reading: {
    keys: Array.from({ length: MOST_READINGS }, (_, i) => String(i + 1)),
    label: `1…${MOST_READINGS}`,
    title: "Take another reading",
    act: takeReading,
  },
  right: { keys: ["ArrowRight"], label: "→", title: "Move right", act: move(1) },
  left: { keys: ["ArrowLeft"], label: "←", title: "Move left", act: move(-1) },
  features: { keys: ["f"], title: "Type features: gen pl", act: quickEdit(false) },
  pos: { keys: ["p"], title: "Type a part of speech, and any features after it", act: quickEdit(true) },
  lemma: { keys: ["l"], title: "Type the lemma", act: (grid) => grid.edit("Lemma") },
  morphemes: { keys: ["-", "="], title: "Cut the word into morphemes", act: (grid) => grid.edit("Morphemes") },
  glosses: { keys: ["g"], title: "Type the glosses, or the word’s meaning", act: (grid) => grid.editGlosses() },
  translation: { keys: ["t"], title: "Type the translation", act: (grid) => grid.edit("Translation") },
  comment: { keys: ["c"], title: "Comment on the sentence", act: (grid) => grid.edit("Comment") },
  respell: { keys: ["e"], name: "Respell or split the word", title: SPELLING_HELP, act: (grid) => grid.editSpelling() },
  merge: {
    keys: ["m"],
    name: "Merge with the next word",
    title: "Merge the word with the next",
    act: (grid) => grid.restructure("merge_words"),
  },
  split: {
    keys: ["b"],
    name: "Begin a new sentence here",
    title: "Begin a new sentence at this word",
    act: (grid) => grid.restructure("split"),
  },
  join: {
    keys: ["j"],
    name: "Join with the next sentence",
    title: "Join the sentence with the next",
    act: (grid) => grid.restructure("join"),
  },
  skip: { keys: ["s"], name: "Skip", title: "Skip the sentence for now", flag: "skipped", act: toggle("skipped") },
  flag: {
    keys: ["!"],
    name: "Flag",
    title: "Flag the sentence to come back to",
    flag: "flagged",
    act: toggle("flagged"),
  },
  leaveOut: {
    keys: ["x"],
    name: "Leave out",
    title: "Leave the sentence out of training and export",
    flag: "left_out",
    act: toggle("left_out"),
  },
  next: { keys: ["n"], title: "Open the next sentence without accepting this one", act: (grid) => grid.finder.next() },
  previous: { keys: ["Backspace"], title: "Go back to the previous sentence", act: (grid) => grid.finder.previous() },
  before: {
    keys: ["PageUp"],
    title: "Open the sentence before it in the text",
    act: (grid, { sentence }) => grid.go({ number: sentence.number - 1 }),
  },
  after: {
    keys: ["PageDown"],
    title: "Open the sentence after it in the text",
    act: (grid, { sentence }) => grid.go({ number: sentence.number + 1 }),
  },
  lookUp: {
    keys: ["k"],
    name: "Find this word elsewhere",
    title: "Look the word up in the concordance",
    act: (grid) => grid.context.show("search", { by: "form", text: grid.word.form }),
  },
  example: {
    keys: ["q"],
    name: "Quote as an example…",
    title: "Quote the sentence as an example for a paper",
    act: (grid, { sentence }) => showExamples(grid.element, grid.context.project, [sentence.key]),
  },
  play: {
    keys: ["v"],
    name: "Play",
    title: "Play the sentence’s recording",
    act: (grid, { sentence }) => play(grid.context, sentence.source),
  },
  undo: { keys: ["u"], name: "Undo", title: "Undo (also Ctrl+Z)", act: (grid) => grid.stepHistory(false) },
  redo: { keys: ["r"], name: "Redo", title: "Redo (also Ctrl+Shift+Z)", act: (grid) => grid.stepHistory(true) },
  help: { keys: ["?"], name: "Help", title: "Show this help", act: (grid) => showHelp(grid.element) },
};

/**
 * The command that a key stands for. On a button or in a list, keys that have a job there keep it.
 * @param {KeyboardEvent} event
 * @param {Grid} grid
 */
export function commandFor(event, grid) {
  const { target } = event;
  if (composing(event) || event.altKey || !(target instanceof Element) || target.matches("input, select")) return;
  // On a Cyrillic or Arabic keyboard, a shortcut is the key in the same position.
  const typed = /^\P{ASCII}$/u.test(event.key) ? event.code.replace(/^(Key|Digit)/, "") : event.key;
  const key = typed.length === 1 ? typed.toLowerCase() : typed;
  if (event.ctrlKey || event.metaKey) {
    return { z: event.shiftKey ? COMMANDS.redo : COMMANDS.undo, y: COMMANDS.redo }[key];
  }
  if (!grid.words.contains(target) && (key.length > 1 || key === " ")) return;
  return Object.values(COMMANDS).find(({ keys }) => keys.includes(key));
}

/** @param {Command} command */
const keyOf = ({ label, keys }) => label ?? keys[0];

/**
 * @param {Grid} grid
 * @param {Worksheet} sheet
 */
export function toolbar(grid, { sentence }) {
  /** @param {Command} command */
  const draw = (command, kind = "quiet") => {
    const { name, title, flag } = command;
    const pressed = flag && String(sentence.flags[flag]);
    const onclick = (/** @type {MouseEvent} */ event) => (command.once && event.detail > 1) || grid.run(command);
    const attributes = { title, "aria-pressed": pressed, "data-key": name, onclick };
    return h(`button.${kind}`, attributes, name, " ", h("kbd", { "aria-hidden": "true" }, keyOf(command)));
  };
  const { undo, redo, skip, flag, leaveOut, help, doubtful, acceptWord, acceptSentence } = COMMANDS;
  const { respell, merge, split, join, lookUp, example } = COMMANDS;
  const more = () =>
    [respell, merge, split, join, lookUp, example].map((command) => ({
      title: command.name,
      key: keyOf(command),
      act: () => grid.run(command),
    }));
  return [
    [undo, redo, skip, flag, leaveOut].map((command) => draw(command)),
    sentence.source.begin !== null && draw(COMMANDS.play),
    menuButton("More ▾", more, { class: "quiet", "data-key": "more" }),
    draw(help),
    h("span.gap"),
    draw(doubtful),
    draw(acceptWord, "plain"),
    draw(acceptSentence, "primary"),
  ];
}

const IN_A_FIELD = [
  ["↵", "Keep what was typed"],
  ["Esc", "Drop it"],
  ["Tab", "Go to the next field; from the last gloss, to the next word"],
  ["↓", "Choose a completion"],
  ["- =", "Cut off an affix or a clitic"],
  ["Alt+1…9", "Type one of the project’s special letters"],
];

/** @param {Element} near */
function showHelp(near) {
  const keyRows = (/** @type {string[][]} */ rows) => rows.map(([key, title]) => [h("kbd", {}, key), title]);
  const onWord = Object.values(COMMANDS).map((command) => [keyOf(command), command.title]);
  const meanings = [...GLOSSARY].map(([feature, { about, values }]) => {
    const names = Object.values(values).map(([name, short]) => `${short}: ${name}`);
    return [featureName(feature), [about, " ", h("span.hint", {}, names.join(" · "))]];
  });
  openDialog(
    near,
    "Help",
    h(
      "p",
      {},
      "Grey italics are the model’s guesses, and “?” marks a doubtful one. ",
      "A guess is neither exported nor learnt until you accept it. A ticked word is stored just as it is shown.",
    ),
    table([["Key", "On a word"], ...keyRows(onWord)]),
    table([["Key", "In a field"], ...keyRows(IN_A_FIELD)]),
    table([["Feature", "Meaning"], ...meanings]),
  );
}
