// The part of a form in which text is pasted and files are attached. Both are taken.

import { LAYOUTS } from "../layouts.js";
import { button, h, labelled, select, upload } from "../page.js";
import { fileButton, tickBox } from "./forms.js";
import { importPreview } from "./importing.js";

const UNFOLDED_FILES = 2;
const FORMATS =
  "Plain text, FLEx, ELAN, Toolbox, CLDF, a spreadsheet, a treebank or a dictionary. You can drop several here.";

/** @typedef {{path: Promise<string>, options: import("./importing.js").Options}} Attached */

/** @param {{text?: string, files?: File[], project?: string}} [known] */
export function materialFields({ text = "", files = [], project } = {}) {
  /** @type {Attached[]} */
  let attached = [];
  const box = h("textarea.language", { rows: 5, dir: "auto", name: "text" }, text);
  const list = h("div.stack");
  const layout = select(LAYOUTS);
  const checked = tickBox("A person has checked the lemmas and parts of speech in these files", true);

  function offerTickBox() {
    checked.element.hidden = !attached.length;
  }

  /** @param {File[]} files */
  function attach(files) {
    for (const chosen of files) {
      const path = upload([chosen]).then(([uploaded]) => uploaded);
      const preview = importPreview(chosen.name, path, { project }, attached.length >= UNFOLDED_FILES);
      const file = { path, options: preview.options };
      const remove = button("Remove", () => {
        attached = attached.filter((other) => other !== file);
        card.remove();
        offerTickBox();
      });
      const heading = h("div.bar", {}, h("bdi.strong", {}, chosen.name), preview.format, h("span.gap"), remove);
      const card = h("div.attached", {}, heading, preview.element);
      attached.push(file);
      list.append(card);
    }
    offerTickBox();
  }

  const chooser = h(
    "div.bar.drop",
    {},
    fileButton("Choose files…", attach, { multiple: true }),
    h("span.hint", {}, FORMATS),
  );
  const element = h(
    "div.stack",
    {},
    labelled("Paste a text", box),
    chooser,
    list,
    checked.element,
    labelled("How plain text is laid out", layout),
  );
  element.addEventListener(
    "dragover",
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
  element.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    attach([...event.dataTransfer.files]);
  });
  attach(files);

  async function read() {
    const files = await Promise.all(attached.map(async (file) => ({ ...file, path: await file.path })));
    return { text: box.value, files, layout: layout.value, keep_labels: checked.input.checked };
  }
  return { element, read };
}
