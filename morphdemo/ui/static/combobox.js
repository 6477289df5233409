// A long list to choose from, narrowed by typing. What is typed need not be in it.

import { composing, fill, h } from "./page.js";

/** @typedef {{title: string, note?: string, keywords?: string}} Choice */

let made = 0;

/** Lower case without accents, so that `bokmal` finds Bokmål. @param {string} text */
const searchable = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

/**
 * The choices that match, those that a word of theirs begins with first.
 * @template {Choice} Item
 * @param {Item[]} choices
 * @param {string} typed
 */
function matching(choices, typed) {
  const wanted = searchable(typed);
  const text = (/** @type {Item} */ choice) => ` ${searchable(`${choice.title} ${choice.keywords ?? ""}`)} `;
  const rank = (/** @type {Item} */ choice) =>
    [` ${wanted} `, ` ${wanted}`, wanted].findIndex((part) => text(choice).includes(part));
  return wanted ? choices.filter((choice) => rank(choice) >= 0).sort((a, b) => rank(a) - rank(b)) : choices;
}

/**
 * @template {Choice} Item
 * @param {object} options
 * @param {string} options.label
 * @param {() => Item[]} options.choices
 * @param {(choice: Item | null) => unknown} options.onChoose given null for text that is in no list
 * @param {import("./page.js").Attributes} [options.attributes] of the input
 */
export function combobox({ label, choices, onChoose, attributes = {} }) {
  const id = `combobox-${++made}`;
  const list = h("ul.choices", { id, role: "listbox", "aria-label": label, hidden: true, tabindex: -1 });
  const input = h("input", {
    type: "text",
    role: "combobox",
    autocomplete: "off",
    spellcheck: "false",
    "aria-label": label,
    "aria-controls": id,
    "aria-expanded": "false",
    ...attributes,
  });
  /** @type {Item[]} */
  let shown = [];
  let active = -1;

  /** @param {number} place */
  function activate(place) {
    active = place;
    for (const [i, item] of [...list.children].entries()) item.setAttribute("aria-selected", String(i === place));
    list.children[place]?.scrollIntoView({ block: "nearest" });
    if (place < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", `${id}-${place}`);
  }

  /** @param {Item[]} items */
  function show(items) {
    shown = items;
    const options = items.map((choice, i) => {
      const named = { "aria-label": choice.title, "aria-description": choice.note }; // the stylesheet shows the note
      const option = { id: `${id}-${i}`, role: "option", onclick: () => choose(choice), ...named };
      return h("li", option, h("bdi", {}, choice.title));
    });
    fill(list, options).hidden = !items.length;
    input.setAttribute("aria-expanded", String(items.length > 0));
    activate(-1);
  }

  /** @param {Item | null} choice */
  function choose(choice) {
    if (choice) input.value = choice.title;
    show([]);
    onChoose(choice);
  }

  list.addEventListener("mousedown", (event) => event.preventDefault()); // the input keeps the focus
  input.addEventListener("blur", () => show([]));
  input.addEventListener("click", () => {
    if (!list.hidden) return;
    input.select();
    show(choices());
  });
  input.addEventListener("input", () => {
    show(matching(choices(), input.value));
    // `Ga` is a language of its own, and must not become Galician unasked.
    if (shown.length === 1 && input.value.trim().length > 3) activate(0);
  });
  input.addEventListener("keydown", (event) => {
    if (composing(event)) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      if (list.hidden) show(choices());
      activate(Math.max(0, Math.min(shown.length - 1, active + (event.key === "ArrowDown" ? 1 : -1))));
    } else if (event.key === "Enter") choose(shown[active] ?? null);
    else if (event.key === "Escape") show([]);
    else return;
    event.preventDefault();
  });
  return { element: h("div.combobox", {}, input, list), input };
}
