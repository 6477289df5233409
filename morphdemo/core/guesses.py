"""Marking a model's labels as guesses, so that nothing learns from them or is scored on them.

In MISC, `Suggested=Yes` says that all of a word's labels are guesses. Where a person gave some of them,
the others are named: `Suggested=Feats,Lemma`.
"""

from collections.abc import Iterable

from morphdemo.core.sentences import Row, Sentence
from morphdemo.core.tags import BLANK
from morphdemo.errors import UserError

SUGGESTED = "Suggested"
LABELS = ("feats", "lemma", "upos")  # as `Row` names them


def guessed_labels(word: Row) -> tuple[str, ...]:
    """Which of `LABELS` are marked as guesses."""
    mark = (SUGGESTED in word.misc and word.note(SUGGESTED) or "no").lower()
    if mark == "no":
        return ()
    return tuple(label for label in LABELS if label in mark.split(",")) or LABELS


def mark_guesses(word: Row, labels: tuple[str, ...] = LABELS) -> None:
    if labels == LABELS and word.misc == BLANK:  # by far the commonest case
        word.misc = f"{SUGGESTED}=Yes"
    else:
        word.set_note(SUGGESTED, "Yes" if labels == LABELS else ",".join(label.title() for label in labels))


def without_guesses(sentence: Sentence) -> Sentence:
    """The sentence with its guessed labels blank: a copy, if it has any."""
    if not any(map(guessed_labels, sentence.rows)):
        return sentence
    sentence = sentence.copy()
    for word in sentence.rows:
        for label in guessed_labels(word):
            setattr(word, label, BLANK)
            word.set_note(SUGGESTED, None)
    return sentence


def gold_sentences(sentences: Iterable[Sentence]) -> list[Sentence]:
    """Sentences to learn from or to score on. Refuses them if every part of speech is a guess."""
    given = list(sentences)
    gold = list(map(without_guesses, given))
    if _any_tagged(given) and not _any_tagged(gold):
        raise UserError(
            f"Every label is marked {SUGGESTED}=Yes, as a model's guess, and guesses are neither learnt from nor "
            "scored on. Review the sentences in Annotate, or remove that mark from MISC where you have checked a word."
        )
    return gold


def _any_tagged(sentences: Iterable[Sentence]) -> bool:
    return any(word.upos != BLANK for sentence in sentences for word in sentence.words)
