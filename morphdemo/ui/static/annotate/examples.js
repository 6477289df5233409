// Sentences as numbered examples for a paper.

import { button, copy, fill, h, messageOf, post, primaryButton } from "../page.js";
import { openDialog } from "../popups.js";

/** @typedef {{html: string, gb4e: string, expex: string, text: string, abbreviations: Record<string, string>}} Examples */
/** @typedef {"html" | "gb4e" | "expex" | "text"} Form */

/** @type {[Form, string][]} */
const FORMS = [
  ["html", "Word"],
  ["gb4e", "LaTeX: gb4e"],
  ["expex", "LaTeX: ExPex"],
  ["text", "Plain text"],
];

/**
 * Put tables on the clipboard. Unlike the newer way, this one also works in a frame and over plain HTTP.
 * @param {Examples} examples
 */
function copyTables({ html, text }) {
  /** @param {ClipboardEvent} event */
  function provide(event) {
    event.clipboardData?.setData("text/html", html);
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  }
  document.addEventListener("copy", provide);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", provide);
  return copied;
}

/**
 * @param {HTMLElement} body
 * @param {Examples} examples
 */
function draw(body, examples) {
  const shown = h("div.quoted", { tabindex: 0, role: "region", "aria-label": "The examples" });
  const status = h("span.hint", { role: "status" });
  const buttons = FORMS.map(([form, title]) => button(title, () => show(form)));
  /** @type {Form} */
  let chosen = "html";

  /** @param {Form} form */
  function show(form) {
    chosen = form;
    for (const [at, item] of buttons.entries()) item.ariaPressed = String(FORMS[at][0] === form);
    fill(status);
    // The server has escaped every piece of the user's text in these tables.
    const tables = () => [...new DOMParser().parseFromString(examples.html, "text/html").body.childNodes];
    fill(shown, form === "html" ? tables() : h("pre", { dir: "ltr" }, examples[form]));
  }

  async function copyChosen() {
    const copied = chosen === "html" ? copyTables(examples) : await copy(examples[chosen]);
    if (!copied) getSelection()?.selectAllChildren(shown);
    fill(status, copied ? "Copied. Paste it into your paper." : "It is selected: copy it with Ctrl+C or ⌘C.");
  }

  const unknown = Object.keys(examples.abbreviations).filter((label) => !examples.abbreviations[label]);
  fill(
    body,
    h("div.bar", {}, buttons, h("span.gap"), status, primaryButton("Copy", copyChosen)),
    shown,
    unknown.length > 0 && h("p.hint", {}, `Spell out these abbreviations yourself: ${unknown.join(", ")}.`),
  );
  show(chosen);
}

/**
 * @param {Element} near
 * @param {string} project
 * @param {string[]} keys the sentences'
 */
export async function showExamples(near, project, keys) {
  const body = h("div.stack", { id: "examples" });
  openDialog(near, "Examples for a paper", body);
  try {
    draw(body, await post("examples", { project, keys }));
  } catch (error) {
    fill(body, h("p.problem", {}, messageOf(error)));
  }
}
