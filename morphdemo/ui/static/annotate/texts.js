// A project's texts: the list, and adding to it.

import { button, h, linkButton, post, table } from "../page.js";
import { attempt, homeOf, problemLine, submitButton } from "./forms.js";
import { materialFields } from "./material.js";
import { progressBar } from "./overview.js";
import { readingView } from "./reading.js";

/**
 * @param {import("./project.js").Context} context
 * @param {{text?: number, notice?: string}} [wanted]
 */
export async function view(context, wanted = {}) {
  const { project, show, say, changed } = context;
  const { texts } = await homeOf(project);
  const opened = texts.find((text) => text.id === wanted.text);
  if (opened) return readingView(context, opened);
  const problem = problemLine();
  const material = materialFields({ project });

  /** @param {string} notice */
  function redraw(notice) {
    changed();
    show("texts");
    say(notice);
  }

  /** @param {import("./forms.js").TextSummary} text */
  const toggleRemoved = ({ id, title, removed }) =>
    attempt(problem, async () => {
      await post("change-text", { project, text: id, removed: !removed });
      redraw(
        removed ? `“${title}” is back.` : `“${title}” is removed. Its annotations are kept, and it can be put back.`,
      );
    });

  const add = async () => redraw((await post("add-texts", { project, material: await material.read() })).notice);
  const rows = texts.map((text) => [
    text.removed
      ? h("s.hint", {}, text.title)
      : linkButton(h("bdi", {}, text.title), () => show("texts", { text: text.id }), "Read the whole text"),
    text.removed ? h("span.hint", {}, "removed") : progressBar(text),
    text.speakers.join(", "),
    button(text.removed ? "Put back" : "Remove", toggleRemoved(text)),
  ]);
  const speakers = texts.some((text) => text.speakers.length) ? "Speakers" : "";
  return h(
    "div.pair",
    { id: "texts" },
    texts.length > 0 &&
      h("section.card", {}, h("h3", {}, "Texts"), table([["Title", "Reviewed", speakers, ""], ...rows])),
    h(
      "form.card.stack",
      { onsubmit: attempt(problem, add) },
      h("h3", {}, "Add texts"),
      material.element,
      problem,
      h("div", {}, submitButton("Add to the project")),
    ),
  );
}
