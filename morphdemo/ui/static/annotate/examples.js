// Sentences as numbered examples for a paper.

import { fill, h, messageOf, post } from "../page.js";
import { openDialog } from "../popups.js";

/**
 * @param {Element} near
 * @param {string} project
 * @param {string[]} sentences their keys
 */
export async function showExamples(near, project, sentences) {
  const body = h("div.stack");
  openDialog(near, "Examples for a paper", body);
  try {
    const { text, latex } = await post("example", { project, key: sentences[0] });
    fill(body, h("pre", { tabindex: 0 }, text), h("pre", { tabindex: 0 }, latex));
  } catch (error) {
    fill(body, h("p.problem", {}, messageOf(error)));
  }
}
