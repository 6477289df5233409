// Finding the way among a project's sentences: by number, back, or on in the chosen order.

import * as outbox from "../outbox.js";
import { button, fill, h, linkButton, post, RequestError, select } from "../page.js";
import { recall, remember } from "../storage.js";

/** @typedef {{key?: string, number?: number, next?: boolean}} Destination */
/** @typedef {import("./worksheet.js").Sentence} Sentence */

const ORDERS = [
  ["useful", "Most useful next"],
  ["text", "In text order"],
  ["flagged", "Flagged ones"],
  ["skipped", "Skipped and left out"],
];
/** @type {Record<string, string>} */
const NONE_MARKED = {
  flagged: "No other sentence is flagged.",
  skipped: "No other sentence is skipped or left out.",
};
const RETRY_MS = 1000;

/** The bar over the sentence, and the requests for sentences. */
export class Finder {
  /** @type {Sentence | undefined} */
  #current;
  /** The sentences that Previous goes back to. @type {string[]} */
  #visited = [];
  #heading = h("span.heading.hint");
  #number = h("input.number", { type: "number", min: 1, "aria-label": "Sentence number" });
  #order = select(ORDERS, recall("order"), { "aria-label": "Order" });

  /**
   * @param {import("./project.js").Context} context
   * @param {(destination: Destination) => Promise<void>} go
   */
  constructor(context, go) {
    this.context = context;
    this.go = go;
    this.#number.addEventListener("change", () => go({ number: Number(this.#number.value) }));
    this.#order.addEventListener("change", () => {
      context.say("");
      if (this.#order.value in NONE_MARKED) this.next();
      else remember("order", this.#order.value);
    });
    this.element = h(
      "div.bar.navigation",
      {},
      button("‹ Previous", () => this.previous()),
      this.#number,
      button("Next ›", () => this.next(), "Open the next sentence without accepting this one"),
      this.#order,
      this.#heading,
    );
  }

  /** The sentence last seen, also before a reload. @returns {string | undefined} */
  get key() {
    return this.#current?.key ?? recall(`at ${this.context.project}`);
  }

  next() {
    return this.go({ next: true });
  }

  /** The sentence seen before this one, or else the one before it in the text. */
  async previous() {
    const key = this.#visited.pop() ?? this.#current?.previous?.key;
    const stillVisited = [...this.#visited];
    if (!key) return this.context.say("This is the first sentence of its text.");
    await this.go({ key });
    this.#visited = stillVisited;
  }

  /**
   * Ask until the server answers, so that the page goes on by itself when the network is back.
   * @param {Destination} destination
   * @param {() => boolean} isWanted
   * @returns {Promise<{sentence: Sentence | null, progress: import("./project.js").Progress} | undefined>}
   */
  async fetch(destination, isWanted) {
    const { project, say } = this.context;
    const question = { project, order: this.#order.value, key: this.key, ...destination };
    await outbox.flush();
    for (let attempt = 0; isWanted(); attempt++) {
      try {
        const answer = await post("sentence", question);
        if (attempt) say("");
        return answer;
      } catch (error) {
        if (!(error instanceof RequestError) || error.status) throw error;
        say(`${error.message} Trying again…`);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }

  /** @param {Sentence} sentence */
  arriveAt(sentence) {
    if (this.#current && this.#current.key !== sentence.key) this.#visited.push(this.#current.key);
    this.#current = sentence;
    remember(`at ${this.context.project}`, sentence.key);
    const { title, number, speaker } = sentence.source;
    fill(this.#heading, h("bdi", {}, title), ` · sentence ${number}`, speaker && [" · ", h("bdi", {}, speaker)]);
    this.#number.value = String(sentence.number);
  }

  /**
   * Say why there was nowhere to go.
   * @param {Destination} destination
   * @param {number} total
   */
  explainNone(destination, total) {
    const { say, show } = this.context;
    this.#number.value = String(this.#current?.number);
    if ("number" in destination)
      return say(`There is no such sentence. The project has ${total.toLocaleString("en")}.`);
    const addText = linkButton("Add a text", () => show("texts"));
    const onward = linkButton("see what to do next", () => show("overview"));
    say(NONE_MARKED[this.#order.value] ?? ["No other sentence is waiting. ", addText, ", or ", onward, "."]);
  }
}
