// @ts-nocheck
// Text fields of the grid: Enter or leaving commits, Escape cancels, and typing completes.

import { composing, h } from "./page.js";
import { complete } from "./tags.js";

export function field({ name, value, commit, leave, options, preview, placeholder, title }) {
  let settled = value;
  const finish = () => {
    if (input.value === settled) return true;
    const before = settled;
    settled = input.value;
    if (commit(input.value.trim()) !== false) return true;
    settled = before;
    return false;
  };
  const oninput = (event) => {
    const typed = input.value;
    const found = options && !event.isComposing && event.inputType === "insertText" && input.selectionEnd === typed.length && complete(typed, options());
    if (found) {
      input.value = found;
      input.setSelectionRange(typed.length, found.length);
    }
    preview?.(typed);
  };
  const onkeydown = (event) => {
    if (composing(event) || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Escape") input.value = settled;
    if (finish()) leave();
  };
  const input = h("input", {
    dir: "auto", spellcheck: "false", autocomplete: "off", "aria-label": name, "data-field": name, placeholder,
    oninput, onkeydown, onblur: finish, onfocus: () => (input.select(), preview?.("")),
  });
  input.set = (text) => (input.value = settled = text);
  input.set(value);
  return h("label.field", { title }, h("span", {}, name), input);
}

// Buttons that type a letter into the field in use. Alt and a digit does the same.
export function palette(letters) {
  const type = (letter) => document.execCommand("insertText", false, letter);
  const keys = letters.map((letter, i) =>
    h("button", { tabindex: -1, title: i < 9 && `Alt+${i + 1}`, onmousedown: (event) => (event.preventDefault(), type(letter)) }, letter));
  const onKey = (event) => {
    const letter = event.altKey && !event.ctrlKey && /^[1-9]$/.test(event.key) && letters[event.key - 1];
    if (letter) event.preventDefault(), type(letter);
  };
  return { element: h("div.palette", {}, keys), onKey };
}
