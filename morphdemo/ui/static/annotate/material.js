// The part of a form in which text is pasted and files are attached. Both are taken.

import { button, fill, h, labelled, select, upload } from "../page.js";
import { fileButton, tickBox } from "./forms.js";

const LAYOUTS = [
  ["prose", "Ordinary prose"],
  ["wrapped", "Paragraphs broken into short lines"],
  ["lines", "One sentence a line"],
  ["tokens", "One sentence a line, with spaces between all words and marks"],
];
const FORMATS = "Plain text, FLEx, ELAN, Toolbox, CLDF, a spreadsheet or a treebank. You can drop several here.";

/** @typedef {{name: string, path: Promise<string>}} Attached */

/**
 * @param {string} [text]
 * @param {File[]} [given]
 */
export function materialFields(text = "", given = []) {
  /** @type {Attached[]} */
  let attached = [];
  const box = h("textarea.language", { rows: 5, dir: "auto", name: "text" }, text);
  const list = h("div.stack");
  const layout = select(LAYOUTS);
  const checked = tickBox("A person has checked the lemmas and parts of speech in these files", true);

  function draw() {
    const rows = attached.map((file) => {
      const remove = () => {
        attached = attached.filter((other) => other !== file);
        draw();
      };
      return h("div.bar.attached", {}, h("bdi.strong", {}, file.name), button("Remove", remove));
    });
    fill(list, rows);
    checked.element.hidden = !attached.length;
  }

  /** @param {File[]} files */
  function attach(files) {
    attached.push(...files.map((file) => ({ name: file.name, path: upload([file]).then(([path]) => path) })));
    draw();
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
  attach(given);

  async function read() {
    const files = await Promise.all(attached.map(async (file) => ({ path: await file.path })));
    return { text: box.value, files, layout: layout.value, keep_labels: checked.input.checked };
  }
  return { element, read };
}
