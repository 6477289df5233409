"""Keeping a model's guesses out of what is learnt from or scored on."""

from collections.abc import Iterable

from morphdemo.core.sentences import SUGGESTED, Sentence
from morphdemo.core.tags import BLANK
from morphdemo.errors import UserError


def gold_sentences(sentences: Iterable[Sentence]) -> list[Sentence]:
    """The sentences with their guessed labels blank. Refuses them if every part of speech is a guess."""
    given = list(sentences)
    gold = [sentence.without_guesses() for sentence in given]
    if _any_tagged(given) and not _any_tagged(gold):
        raise UserError(
            f"Every label is marked {SUGGESTED}=Yes, as a model's guess, and guesses are neither learnt from nor "
            "scored on. Review the sentences in Annotate, or remove that mark from MISC where you have checked a word."
        )
    return gold


def _any_tagged(sentences: Iterable[Sentence]) -> bool:
    return any(word.upos != BLANK for sentence in sentences for word in sentence.words)
