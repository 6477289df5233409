"""Tagged sentences as a spreadsheet, a row for each word."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from morphdemo.core.morphemes import gloss_line, morpheme_line
from morphdemo.core.sentences import Row
from morphdemo.core.tags import BLANK, POS, parse_feats
from morphdemo.formats import conllu_plus
from morphdemo.tagging.analysis import Analysis, Tagged

_DIGITS = 3
_TREEBANK_COLUMNS = ("XPOS", "HEAD", "DEPREL", "DEPS", "MISC")


class _Line(NamedTuple):
    """Only what the table shows is kept, as all must be read before its columns are known."""

    sentence: int
    sent_id: str
    lang: str
    row: Row
    chances: Sequence[float]  # of the tag, the lemma, the part of speech and each feature; none without an analysis


def _chances(analysis: Analysis | None) -> Sequence[float]:
    if analysis is None:
        return ()
    return array("f", [analysis.confidence, analysis.lemma_confidence, *analysis.chosen_chances])


def _shown(value: str) -> str:
    return "" if value == BLANK else value


def _labels(line: _Line, features: Sequence[str]) -> list[object]:
    """The tag's confidence, then each label with its own."""
    row = line.row
    values = row.tag.values if row.tag else parse_feats(row.feats)
    rounded: list[object] = [round(chance, _DIGITS) for chance in line.chances]
    tag, lemma, *others = rounded or ["", ""]
    chances = dict(zip(values, others, strict=False))
    pairs = ((values.get(name, ""), chances.get(name, "")) for name in (POS, *features))
    return [tag, _shown(row.lemma), lemma, *chain.from_iterable(pairs)]


def as_table(tagged: Iterable[Tagged], from_file: bool) -> tuple[list[str], Iterator[list[object]]]:
    """A heading and the rows. Sentences `from_file` keep their ids, multiword tokens, empty nodes and other columns."""
    lines: list[_Line] = []
    declared: tuple[str, ...] = ()
    for number, item in enumerate(tagged, 1):
        declared = declared or conllu_plus.columns_of(item.sentence) or conllu_plus.STANDARD
        sent_id = item.sentence.comment("sent_id") or ""
        analyses = iter(item.analyses)
        for row in item.sentence.rows if from_file else item.sentence.words:
            chances = _chances(next(analyses, None)) if row.id.isdigit() else ()
            lines.append(_Line(number, sent_id, item.lang, row, chances))
    features = sorted(
        {name for feats in {line.row.feats for line in lines} for name in parse_feats(feats)}, key=str.lower
    )
    glossed = any(line.row.morphemes for line in lines)
    others = [*_TREEBANK_COLUMNS, *(name for name in declared if name not in conllu_plus.STANDARD)] * from_file
    heading = ["sentence", "language", "word", "form", "tag confidence"]
    heading += [title for name in ("lemma", "UPOS", *features) for title in (name, f"{name} confidence")]
    heading += ["morphemes", "glosses"] * glossed + ["sent_id", *others] * from_file

    def cells(line: _Line) -> list[object]:
        row = line.row
        cells = [line.sentence, line.lang, int(row.id) if row.id.isdigit() else row.id, row.form]
        cells += _labels(line, features)
        if glossed:
            cells += [morpheme_line(row.morphemes), gloss_line(row.morphemes)]
        if from_file:
            cells += [line.sent_id, *map(_shown, conllu_plus.values_of(row, others))]
        return cells

    return heading, map(cells, lines)
