"""The analyses that a tagger was shown and does not give. A handful of sentences barely moves its network."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from torch import Tensor

from morphdemo.core.spelling import fold
from morphdemo.tagging.encoding import readable
from morphdemo.tagging.lemma_edits import apply_edits, find_edits
from morphdemo.tokenizing.perceptron import hash_of

_BONUS = 20.0  # nats before calibration
Edits = Sequence[str]  # that make a form's lemma; none where it was not given


@dataclass(frozen=True)
class Exceptions:
    """For the hash of a form, the numbers of its tags with their lemmas' edits. It holds no word."""

    readings: dict[int, dict[int, Edits]] = field(default_factory=dict)

    @staticmethod
    def of(words: Iterable[tuple[str, int, str | None]]) -> "Exceptions":
        """From forms, each with a tag's number and a lemma."""
        readings: dict[int, dict[int, Edits]] = {}
        for form, tag, lemma in words:
            readings.setdefault(hash_of(fold(form)), {})[tag] = find_edits(form, lemma) if lemma else ()
        return Exceptions(readings)

    def _of_form(self, form: str) -> dict[int, Edits]:
        return self.readings.get(hash_of(fold(readable(form))), {})

    def favour(self, forms: Iterable[str], scores: Tensor) -> None:
        """Raise the scores of the forms' own tags, in place. `scores` is [forms, tags]."""
        for row, form in enumerate(forms):
            for tag in self._of_form(form):
                scores[row, tag] += _BONUS

    def lemma(self, form: str, tag: int) -> str | None:
        edits = self._of_form(form).get(tag)
        return apply_edits(readable(form), edits) if edits else None
