// How plain text may be laid out: the values of `formats.text.Layout`, with their titles.

export const LAYOUTS = [
  ["prose", "Ordinary prose"],
  ["wrapped", "Hard-wrapped paragraphs"],
  ["lines", "One sentence a line"],
  ["tokens", "Already split into words"],
];
