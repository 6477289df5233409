// @ts-nocheck
// Headings, paragraphs, progress bars and tables, from the Fine-tune tab.

import { fill, h, table } from "./page.js";

export const mount = (root) => (value) =>
  fill(root, (value?.blocks ?? []).map((block) => [
    block.heading && h("h3", {}, block.heading),
    block.text && h(block.strong ? "p.strong" : "p", {}, block.text),
    "progress" in block && h("progress", { value: block.progress }),
    block.tables && h("div.side-by-side", {}, block.tables.map(table)),
  ]));
