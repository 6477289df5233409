// What the project already knows that begins with what is being typed.

import { post } from "../page.js";

/**
 * @param {string} project
 * @param {string} tier lemma, gloss, morpheme or morpheme-gloss
 * @param {string} text
 * @returns {Promise<import("./typing.js").Completion[]>}
 */
export async function complete(project, tier, text) {
  const answer = await post("complete", { project, tier, text }).catch(() => null); // typing goes on without
  return answer?.options ?? [];
}
