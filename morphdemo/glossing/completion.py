"""Completing a morpheme or a gloss as it is typed."""

from collections import Counter
from dataclasses import dataclass

from morphdemo.glossing.lexicon import Lexicon, Stem, as_stem
from morphdemo.glossing.spelling import folded, unaccented

COMPLETIONS = 8


@dataclass(frozen=True, slots=True)
class Completion:
    """A morpheme that the project has."""

    form: str
    gloss: str
    words: int  # the different ones that have it; 0 for one that only the dictionary has


def _plain(text: str) -> str:
    return unaccented(folded(text))


class Completer:
    """The morphemes of a lexicon as it stands, commonest first."""

    def __init__(self, lexicon: Lexicon) -> None:
        counts = Counter(dict.fromkeys(map(as_stem, lexicon.entries.row(None)), 0))
        for gloss, forms in lexicon.spread.rows.items():
            counts.update({Stem(form, gloss): count for form, count in forms.items() if gloss})
        self._morphemes = [Completion(*morpheme, count) for morpheme, count in counts.most_common()]
        self._forms = [_plain(morpheme.form) for morpheme in self._morphemes]
        self._glosses = [_plain(morpheme.gloss) for morpheme in self._morphemes]

    def forms(self, typed: str) -> list[Completion]:
        """Morphemes that start with these letters. Case and accents need not be typed."""
        start = _plain(typed)
        matches = [(form != start, place) for place, form in enumerate(self._forms) if form.startswith(start)]
        return [self._morphemes[place] for _, place in sorted(matches)[:COMPLETIONS]]

    def glosses(self, typed: str, form: str = "") -> list[Completion]:
        """Glosses that start with these letters, once each. Those that this form has had come first."""
        start = _plain(typed)
        wanted = _plain(form)
        matches = [
            (self._forms[place] != wanted, place)
            for place, gloss in enumerate(self._glosses)
            if gloss.startswith(start)
        ]
        distinct: dict[str, Completion] = {}
        for _, place in sorted(matches):
            distinct.setdefault(self._morphemes[place].gloss, self._morphemes[place])
        return list(distinct.values())[:COMPLETIONS]
