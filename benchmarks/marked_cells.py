"""How often a click on a word in Tag marks no cell of its table. Tags and lemmas are the dev treebanks' own.

python -m benchmarks.marked_cells DATA [WORDS_PER_LANGUAGE]
"""

import random
import sys
from collections import Counter
from pathlib import Path

from morphdemo.core.mapping import PART_OF_SPEECH, matching_cells
from morphdemo.errors import UserError
from morphdemo.formats import conllu
from morphdemo.inflection.word_in_table import Word, table_with_word, without_compound_marks
from morphdemo.models.library import Library
from morphdemo.models.tasks import INFLECTOR


def outcomes(library: Library, lang: str, path: Path, count: int) -> Counter[str]:
    inflector = library.find(INFLECTOR, lang)[0].inflector
    rows = [row for sentence in conllu.read(path) for row in sentence.words if row.upos in PART_OF_SPEECH]
    seen = Counter[str]()
    for row in random.Random(0).sample(rows, min(count, len(rows))):
        word = Word(row.form, row.upos, row.feats)
        seen["clicks"] += 1
        try:
            (plain,) = inflector.paradigms(lang, [row.lemma], word.pos)
            seen["no cell fits the tag"] += not matching_cells(word.tag, plain.cells)
        except UserError:
            seen["no cell fits the tag"] += 1
        placed = table_with_word(inflector, lang, without_compound_marks(row.lemma, row.form), word)
        seen["nothing is marked"] += placed.cell is None
        seen["used as a known form"] += placed.is_used
    return seen


def main(data: Path, count: int) -> None:
    library = Library.of()
    total = Counter[str]()
    for lang in library.languages(INFLECTOR):
        for path in data.glob(f"tagging/*/{lang}/dev.conllu.xz"):
            seen = outcomes(library, lang, path, count)
            print(lang, dict(seen), flush=True)
            total.update(seen)
    print({name: f"{number / total['clicks']:.1%}" for name, number in total.items()}, total["clicks"], "clicks")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 100)
