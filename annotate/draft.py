"""One version of a sentence: a person's own, or the sentence as it was added."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from textwrap import wrap

from annotate.tiers import Tier, Word
from morphdemo.core.sentences import NOTE, Sentence

NewKey = Callable[[], int]
_OPENING_LETTERS = 40


def text_start(text_id: int) -> str:
    """Sorts before the positions of the text's sentences, and after those of earlier texts."""
    return f"{text_id:012}"


@dataclass(slots=True)
class Draft(Sentence):
    """A sentence whose words have keys and reviews, with its place in a text and one person's marks on it."""

    rows: list[Word]  # type: ignore[assignment]
    text_id: int = 0
    order: str = ""  # a fractional index within the text, so that there is always room between two sentences
    cut: int = 0  # changes at each split or join; all versions of a sentence have the same
    skipped: bool = False
    flagged: bool = False
    left_out: bool = False  # of training and export

    @property
    def words(self) -> list[Word]:  # type: ignore[override]
        return [row for row in self.rows if row.id.isdigit()]

    @property
    def position(self) -> str:
        """Sorts the sentences of all texts."""
        return text_start(self.text_id) + self.order

    @property
    def note(self) -> str:
        return self.comment(NOTE) or ""

    @property
    def opening(self) -> str:
        """Enough of the text to name the sentence by."""
        first, *rest = wrap(self.text, _OPENING_LETTERS) or [""]
        return f"{first}…" if rest else first

    def copy(self) -> "Draft":
        return replace(self, rows=[replace(row) for row in self.rows], comments=list(self.comments))

    def place_of(self, key: int) -> int | None:
        return next((place for place, word in enumerate(self.words) if word.key == key), None)

    def open_tiers(self) -> set[Tier]:
        """The tiers on which some word is waiting to be reviewed."""
        settled = {word.reviewed + word.exempt for word in self.words}
        return {tier for tier in Tier if not all(tier in tiers for tiers in settled)}

    def finished(self, tiers: Collection[Tier]) -> bool:
        return self.open_tiers().isdisjoint(tiers)

    def reworded(self, sentence: Sentence) -> "Draft":
        """This draft with another's rows and comments. A row that is new has no key until `give_keys`."""
        rows = [row if isinstance(row, Word) else Word.of(row) for row in sentence.rows]
        return replace(self, rows=rows, comments=list(sentence.comments))

    def give_keys(self, new_key: NewKey, others: Iterable["Draft"] = ()) -> None:
        """Key the new words. One that another version has too takes its key, so that their labels are compared."""
        words = self.words
        taken: set[int] = set()
        for word in words:
            if word.key in taken:  # one word has been made into two of the same spelling
                word.key = 0
            taken.add(word.key)
        for other in others:
            theirs = other.words
            for start, their_start, size in SequenceMatcher(None, self.forms, other.forms, False).get_matching_blocks():
                for word, their in zip(words[start : start + size], theirs[their_start:], strict=False):
                    if not word.key and their.key not in taken:
                        word.key = their.key
                        taken.add(word.key)
        for word in words:
            word.key = word.key or new_key()
