// Text that is being typed. It is saved by Enter, by moving on, or just before a click does its own work.
// Saving redraws the page, so doing it when a field loses the focus would move a button from under the pointer.

import { composing, fill, h } from "../page.js";

/** @typedef {{element: HTMLElement, save: () => boolean}} Draft */
/** @typedef {{text: string, gloss?: string}} Completion */

/** @type {Draft | null} */
let draft = null;
let pointerDown = false;

/** False if what was typed cannot be saved. It then stays in its field, which gets the focus. */
export function saveDraft() {
  const saving = draft;
  draft = null;
  if (!saving?.element.isConnected || saving.save()) return true;
  draft = saving;
  saving.element.querySelector("input")?.focus();
  return false;
}

export const hasDraft = () => Boolean(draft?.element.isConnected);

/** @param {Event} event */
const isOutsideDraft = ({ target }) =>
  draft && target instanceof Element && !draft.element.contains(target) && !target.closest(".palette");

/** @param {MouseEvent} event */
function saveBeforeClick(event) {
  if (!isOutsideDraft(event) || saveDraft()) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("click", saveBeforeClick, true);
addEventListener("focusin", (event) => !pointerDown && isOutsideDraft(event) && saveDraft());
addEventListener("pagehide", saveDraft);
for (const type of ["mousedown", "mouseup", "keydown"]) {
  addEventListener(type, () => (pointerDown = type === "mousedown"), true);
}

/**
 * Make a draft of what is typed in an element's inputs. Enter saves it and Escape drops it; both then leave.
 * @param {HTMLElement} element
 * @param {() => boolean} save false refuses it
 * @param {() => unknown} leave which must also redraw the element
 */
export function drafted(element, save, leave) {
  const begin = () => {
    if (draft?.element !== element) saveDraft();
    draft = { element, save };
  };
  element.addEventListener("input", begin);
  element.addEventListener("keydown", (event) => {
    if (composing(event) || !(event.target instanceof HTMLInputElement)) return;
    if (event.key === "Enter") begin();
    else if (event.key === "Escape") draft = null;
    else return;
    event.preventDefault();
    event.stopPropagation();
    if (saveDraft()) leave();
  });
  return element;
}

/**
 * @param {string} name which also finds the input again after a redraw
 * @param {string} value
 * @param {import("../page.js").Attributes} [attributes]
 */
export function textInput(name, value, attributes = {}) {
  const plain = { dir: "auto", spellcheck: "false", autocomplete: "off", autocapitalize: "off" };
  const input = h("input", { ...plain, "aria-label": name, "data-key": name, value, ...attributes });
  input.addEventListener("focus", () => input.select());
  return input;
}

/**
 * @param {string} name
 * @param {import("../page.js").Content[]} content
 */
export const fieldRow = (name, ...content) => h("div.field", {}, h("span.field-name", {}, name), content);

/**
 * An input with a list of completions. None is taken unless it is clicked, or chosen with the arrow keys.
 * @param {HTMLInputElement} input
 * @param {(typed: string) => Promise<Completion[]>} find
 * @param {(completion: Completion) => unknown} [take] by default, it becomes the input's text
 */
export function completing(input, find, take = ({ text }) => (input.value = text)) {
  const list = h("div.completions");
  /** @type {Completion[]} */
  let options = [];
  let chosen = -1;
  let asked = 0;

  /** @param {Completion} option */
  function accept(option) {
    take(option);
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function draw() {
    const items = options.map((option, i) => {
      const attributes = { tabindex: -1, "aria-pressed": String(i === chosen), onclick: () => accept(option) };
      return h("button.quiet", attributes, h("bdi", {}, option.text), option.gloss && h("small", {}, option.gloss));
    });
    fill(list, items);
  }

  function close() {
    asked += 1;
    options = [];
    chosen = -1;
    draw();
  }

  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("blur", close);
  input.addEventListener("input", async (event) => {
    close();
    const mine = asked;
    const found = event instanceof InputEvent && input.value ? await find(input.value) : [];
    if (mine !== asked) return;
    options = found;
    draw();
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (composing(event) || !options.length) return;
    if (step) {
      event.preventDefault();
      chosen = Math.max(-1, Math.min(chosen + step, options.length - 1));
      draw();
    } else if (chosen >= 0 && ["Enter", "Tab"].includes(event.key)) {
      accept(options[chosen]);
    }
  });
  return h("span.completing", {}, input, list);
}

/** Buttons that type a letter into the field in use. Alt and a digit does the same. @param {string[]} letters */
export function palette(letters) {
  const type = (/** @type {string} */ letter) => document.execCommand("insertText", false, letter);
  const keys = letters.map((letter, i) =>
    h("button.quiet.language", { tabindex: -1, title: i < 9 && `Alt+${i + 1}`, onclick: () => type(letter) }, letter),
  );
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const letter = event.altKey && !event.ctrlKey && /^[1-9]$/.test(event.key) && letters[Number(event.key) - 1];
    if (!letter) return;
    event.preventDefault();
    type(letter);
  }
  return { element: h("div.palette", { onmousedown: (event) => event.preventDefault() }, keys), onKey };
}

/**
 * Redraw a part of the page, and give the focus back to the control with the same `data-key`.
 * @param {HTMLElement} element
 * @param {import("../page.js").Content[]} content
 */
export function redraw(element, ...content) {
  const focused = document.activeElement;
  const key = focused && element.contains(focused) ? focused.getAttribute("data-key") : null;
  fill(element, content);
  if (key) focusKey(element, key);
}

/**
 * @param {HTMLElement} element
 * @param {string} key
 */
export function focusKey(element, key) {
  const control = element.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (control instanceof HTMLElement) control.focus();
  return Boolean(control);
}
