// @ts-nocheck
// The grid's help: its keys, and UD's features in plain words.

import { h, table } from "./page.js";
import { glossary } from "./tags.js";

export function helpPanel(commands) {
  const keys = commands.map(({ keys, label, title }) => [h("kbd", {}, label ?? keys[0]), title]);
  const meanings = Object.entries(glossary.features).map(([name, { about, values }]) =>
    [name, [about, " ", h("span.hint", {}, Object.entries(values).map(([value, meaning]) => `${value}: ${meaning[0]}`).join(" · "))]]);
  const inFields = [["Enter", "Keep what was typed"], ["Esc", "Cancel it"], ["Tab", "Go to the next field"], ["Backspace", "Drop the completion"], ["Alt+1…9", "Type a letter of the palette"]];
  return h(
    "details.panel", {}, h("summary", {}, "Help: keys and features"),
    h("div.side-by-side", {}, table([["On a word", ""], ...keys]), table([["In a field", ""], ...inFields.map(([key, title]) => [h("kbd", {}, key), title])])),
    table([["Feature", "Meaning"], ...meanings]),
  );
}
