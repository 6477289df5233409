// What the project already knows that begins with what is being typed.

import { post } from "../page.js";

/**
 * @param {string} project
 * @param {string} tier lemma, gloss, morpheme or morpheme-gloss
 * @param {string} text
 * @param {string} [form] of the morpheme that is being glossed
 * @returns {Promise<import("./typing.js").Completion[]>}
 */
async function ask(project, tier, text, form) {
  if (!tier.startsWith("morpheme")) return (await post("complete", { project, tier, text })).options;
  const by = tier === "morpheme" ? "form" : "gloss";
  /** @type {{options: {form: string, gloss: string}[]}} */
  const { options } = await post("complete-morpheme", { project, by, text, form });
  if (by === "form") return options.map(({ form, gloss }) => ({ text: form, gloss }));
  return [...new Set(options.map(({ gloss }) => gloss))].map((gloss) => ({ text: gloss }));
}

/** If the server does not answer, typing goes on without completions. @type {typeof ask} */
export const complete = (...question) => ask(...question).catch(() => []);
