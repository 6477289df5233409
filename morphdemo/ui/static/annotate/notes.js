// What stands under the sentence: its translation, a comment, and where its suggestions come from.

import { h } from "../page.js";
import { drafted, fieldRow, textInput } from "./typing.js";
import { drawValues } from "./words.js";

/**
 * @param {string} name
 * @param {() => string} read
 * @param {(text: string) => void} write
 * @param {() => void} leave
 */
function note(name, read, write, leave) {
  const input = textInput(name, read());
  const save = () => {
    write(input.value.trim());
    return true;
  };
  return drafted(fieldRow(name, input), save, () => {
    input.value = read();
    leave();
  });
}

/**
 * @param {import("./worksheet.js").Worksheet} sheet
 * @param {() => void} leave gives the keys back to the word
 */
export function notes(sheet, leave) {
  const { sentence } = sheet;
  const translation = () => sentence.translation;
  const comment = () => sentence.flags.comment;
  const source = sentence.model ? `come from ${sentence.model}` : "are learnt from the words that you review";
  const others = sentence.left_out_by.length > 0 && ` Left out by ${sentence.left_out_by.join(", ")}.`;
  return [
    note("Translation", translation, (text) => sheet.translate(text), leave),
    note("Comment", comment, (text) => sheet.flag("comment", text), leave),
    h("p.hint.source", {}, `Grey italics are suggestions, not stored until you accept them. They ${source}.`, others),
    sentence.overruled.map(({ form, settled }) =>
      h("p.hint.source", {}, h("bdi.language", {}, form), " is settled, and exported, as ", drawValues(settled)),
    ),
  ];
}
