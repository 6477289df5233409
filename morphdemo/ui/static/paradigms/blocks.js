// A paradigm's grids under their headings, whatever the cells hold.

import { h } from "../page.js";

/** @typedef {import("./records.js").Block} Block */
/** @typedef {import("./records.js").Box} Box */
/** @typedef {(cell: string) => HTMLTableCellElement} CellMaker */

/**
 * @param {Box} box
 * @param {CellMaker} makeCell
 */
function drawBox(box, makeCell) {
  let element = h("td.none");
  if (box.cell) element = makeCell(box.cell);
  else if (box.heading) element = h("th", { scope: box.column ? "col" : "row" }, box.heading);
  else if (box.heading === "") element = h("td.corner");
  element.colSpan = box.width;
  element.rowSpan = box.height;
  return element;
}

/**
 * @param {Block} block
 * @param {CellMaker} makeCell
 */
function drawBlock(block, makeCell) {
  const hasRowNames = block.boxes.some((box) => !box.column && box.heading);
  const boxes = block.boxes.filter((box) => hasRowNames || box.column);
  const rows = [...Map.groupBy(boxes, (box) => box.row).values()].map((row) =>
    h(
      "tr",
      {},
      row.map((box) => drawBox(box, makeCell)),
    ),
  );
  return h(
    "div.grid",
    {},
    h(
      "table",
      {},
      block.title && h("caption", {}, block.title),
      h("thead", {}, rows.slice(0, block.heading_rows)),
      h("tbody", {}, rows.slice(block.heading_rows)),
    ),
  );
}

/**
 * @param {Block[]} blocks
 * @param {CellMaker} makeCell
 */
export function drawBlocks(blocks, makeCell) {
  const sections = [...Map.groupBy(blocks, (block) => block.section)].map(([section, members]) => {
    const grids = members.map((block) => drawBlock(block, makeCell));
    return h("section", {}, section && h("h3", {}, section), h("div.side-by-side", {}, grids));
  });
  return h("div.paradigm", {}, sections);
}
