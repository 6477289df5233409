"""One person's version of a sentence. It holds reviewed labels only: suggestions are never stored."""

from dataclasses import asdict, dataclass
from typing import NamedTuple

from morphdemo.core.sentences import Row, Sentence
from morphdemo.core.tags import BLANK, make_tag
from morphdemo.formats import conllu
from morphdemo.formats.files import Json

ACCEPTED, CORRECTED, IMPORTED = "accepted", "corrected", "imported"
# Kept in MISC so that it follows a word through splits and merges. Exports drop it.
_REVIEW = "MorphdemoReview"
SUGGESTED = "Suggested"  # the MISC mark on an exported label that nobody has reviewed
GLOSS, TRANSLATION = "Gloss", "text_en"


class Label(NamedTuple):
    lemma: str = BLANK
    upos: str = BLANK
    feats: str = BLANK

    @staticmethod
    def of(word: Row) -> "Label":
        return Label(word.lemma, word.upos, word.feats)

    def canonical(self) -> "Label":
        return Label(self.lemma, *make_tag(self.upos, self.feats))

    def put(self, word: Row, review: str | None) -> None:
        word.lemma, word.upos, word.feats = self
        word.set_note(_REVIEW, review)


def review_of(word: Row) -> str:
    """How a word came by its label; empty if it has none yet."""
    return "" if word.upos == BLANK else word.note(_REVIEW) or IMPORTED


def without_review_marks(sentence: Sentence) -> Sentence:
    for word in sentence.rows:
        if _REVIEW in word.misc:
            word.set_note(_REVIEW, None)
    return sentence


@dataclass
class Flags:
    skipped: bool = False
    flagged: bool = False
    left_out: bool = False  # of training and export
    comment: str = ""


@dataclass
class Draft:
    sentence: Sentence
    flags: Flags

    @staticmethod
    def from_json(value: Json) -> "Draft":
        (sentence,) = conllu.parse(value["conllu"], "The sentence")
        return Draft(sentence, Flags(**value.get("flags", {})))

    def to_json(self) -> Json:
        flags = {name: value for name, value in asdict(self.flags).items() if value}
        return {"conllu": conllu.format_sentence(self.sentence), "flags": flags}

    @property
    def reviewed(self) -> int:
        return sum(word.upos != BLANK for word in self.sentence.words)

    @property
    def done(self) -> bool:
        return self.reviewed == len(self.sentence.words)
