// What the `tag` action answers. A sentence is as `morphdemo tag --format jsonl` prints it.

/** @typedef {{form: string, gloss: string, boundary: string, confidence?: number}} Piece */
/** @typedef {Piece & {runners_up?: Piece[], unknown?: boolean}} Morpheme */
/**
 * @typedef {object} Word
 * @property {number} id
 * @property {string} form
 * @property {string | null} lemma
 * @property {string | null} upos null where the word has no labels
 * @property {Record<string, string>} feats
 * @property {{tag: number, lemma: number, upos: number, feats: Record<string, number>}} [confidence]
 * @property {Record<string, Record<string, number>>} [alternatives] by feature; `_` is its absence
 * @property {Morpheme[]} [morphemes] where a project's glosser has seen it
 */
/**
 * @typedef {object} Sentence
 * @property {string} lang
 * @property {string} text
 * @property {Record<string, number>} [languages] where it was identified, the likeliest first
 * @property {Word[]} words
 * @property {{id: string, form: string}[]} multiword_tokens
 */
/** @typedef {{code: string, name: string, accuracy: number | null, words: number | null}} Language */
/**
 * @typedef {object} Result
 * @property {Sentence[]} sentences
 * @property {boolean} more
 * @property {Record<string, Language>} languages
 * @property {string} description of a project's models
 * @property {string | null} project
 */

/** The language of text that fits no model. */
export const UNKNOWN = "und";
