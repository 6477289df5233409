// @ts-nocheck
// The Tag tab's interlinear view.

import { DOUBTFUL, direction, fill, h, percent } from "./page.js";
import { noModel } from "./session.js";
import { explain, formatFeats } from "./tags.js";

const INFLECTING = ["NOUN", "VERB", "AUX", "ADJ"];

function line(kind, content, confidence, title) {
  const doubtful = confidence < DOUBTFUL;
  return h(
    `div.line.${kind}.${doubtful ? "doubtful" : ""}`, { dir: "ltr", title },
    h("span", {}, content), h("small", {}, `${doubtful ? "? " : ""}${percent(confidence)}`),
  );
}

export function mount(root, trigger) {
  function card(word, sentence, language) {
    const { confidence } = word;
    const choose = () => {
      root.querySelector(".current")?.classList.remove("current");
      element.classList.add("current");
      trigger("select", word);
    };
    const openTable = (event) => {
      event.stopPropagation();
      trigger("paradigm", { language, form: word.form, lemma: word.lemma, upos: word.upos, feats: formatFeats(Object.entries(word.feats)) });
    };
    const lemma = h("bdi", {}, word.lemma);
    const token = sentence.multiword_tokens.find(({ id }) => word.id >= +id.split("-")[0] && word.id <= +id.split("-")[1]);
    const element = h(
      "div.word", { tabindex: 0, onclick: choose, onkeydown: (event) => event.key === "Enter" && choose() },
      h("div.form", { dir: "auto" }, word.form, token && h("small.token", {}, ` ‹ ${token.form}`)),
      line("lemma", INFLECTING.includes(word.upos) ? h("button.link", { onclick: openTable, title: "Open its paradigm" }, lemma) : lemma, confidence.lemma),
      line("upos", word.upos, confidence.upos, explain("POS", word.upos)),
      Object.entries(word.feats).map(([name, value]) =>
        line("feature", [h("span.name", {}, `${name}=`), value], confidence.feats[name], explain(name, value))),
    );
    return element;
  }

  return (value) => {
    if (!value) return fill(root);
    if (value.missing) return fill(root, noModel("tagger", value.missing, trigger));
    const { sentences, names, more, model, project } = JSON.parse(value.json);
    const identified = (chances) => Object.entries(chances).map(([code, chance]) => `${names[code]} ${percent(chance)}`).join(", ");
    fill(
      root,
      h("p.hint", {}, model && `Tagged by ${model}. `, `A “?” marks a value under ${percent(DOUBTFUL)}. Click a word for its alternatives, or its lemma for its paradigm.`),
      h("div.sentences", {}, sentences.map((sentence) => [
        sentence.languages && h("p.hint.identified", {}, `Language: ${identified(sentence.languages)}`),
        h("div.words", { dir: direction([sentence.text]) }, sentence.words.map((word) => card(word, sentence, project ?? names[sentence.lang]))),
      ])),
      more && h("p.notice", {}, `These are the first ${sentences.length} sentences. The downloads under “Files and layout” have them all.`),
    );
  };
}
