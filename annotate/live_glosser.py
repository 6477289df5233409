"""A project's glosser as it is at this moment: the weights last trained, over every word that is reviewed now.

Its lexicon follows the project's index, so a correction, an undo or a change to all hits serves the next word.
"""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from annotate import dictionary, engines
from annotate.project import Project
from annotate.store import SENTENCE, TEXT
from annotate.store.word_index import StoredReading
from annotate.tiers import Tier, Values
from morphdemo import limits
from morphdemo.core.collector import paused_collector
from morphdemo.core.dictionary import Lexeme
from morphdemo.glossing.completion import Completer
from morphdemo.glossing.examples import Analysed, parse_all
from morphdemo.glossing.glosser import Glosser
from morphdemo.glossing.lexicon import Parse, Stem
from morphdemo.glossing.spelling import written
from morphdemo.models.library import Library
from morphdemo.models.tasks import GLOSSER

_KEPT_PROJECTS = 4
_MANY_WORDS = 50  # new at once, as after an import, are parsed in one another's light


class Learnt(NamedTuple):
    """A form with its reviewed values, and how often the project has them."""

    form: str
    values: Values
    parse: Parse | None
    times: int


class LiveGlosser:
    """Kept between requests. Use it through `current`."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.glosser = Glosser()
        self.trained: Glosser | None = None  # as it was saved, without what has been reviewed since
        self.learnt: dict[StoredReading, Learnt] = {}
        self.readings_by_stem: dict[Stem, Counter[StoredReading]] = defaultdict(Counter)
        self._stamps: tuple[int, int] | None = None
        self._lexemes: Sequence[Lexeme] = ()
        self._completer: tuple[int, Completer] | None = None

    @property
    def completer(self) -> Completer:
        lexicon = self.glosser.lexicon
        if not self._completer or self._completer[0] != lexicon.revision:
            self._completer = (lexicon.revision, Completer(lexicon))
        return self._completer[1]

    def use_weights(self, trained: Glosser | None) -> None:
        if trained is not self.trained:
            self.trained = trained
            self.glosser = replace(trained or Glosser(), lexicon=self.glosser.lexicon)

    def follow(self, project: Project) -> None:
        with project.reading() as db:
            lexemes = dictionary.lexemes(db)
            stamps = (db.stamp(SENTENCE), db.stamp(TEXT))
            changed = stamps != self._stamps
            counts = db.words.counts_to_learn(Tier.MORPHEMES, limits.GLOSSED_READINGS) if changed else None
        with paused_collector():
            if lexemes is not self._lexemes:
                self.glosser.set_dictionary(lexemes)
                self._lexemes = lexemes
            if counts is not None:
                self._meet([reading for reading in counts if reading not in self.learnt])
                self._recount(counts)
                self._stamps = stamps

    def _meet(self, readings: Sequence[StoredReading]) -> None:
        words = [Analysed(written(reading.form).key, reading.values.morphemes) for reading in readings]
        together = parse_all(words) if len(words) > _MANY_WORDS else None
        for reading, word in zip(readings, words, strict=True):
            parse = self.glosser.parse(*word) if together is None else together.get(word)
            glossed = parse if parse and parse.stem.gloss else None
            self.learnt[reading] = Learnt(reading.form, reading.values, glossed, 0)

    def _recount(self, counts: Counter[StoredReading]) -> None:
        changed = [key for key, learnt in self.learnt.items() if learnt.times != counts.get(key, 0)]
        for key in changed:
            form, _, parse, before = self.learnt[key]
            times = counts.get(key, 0)
            self.learnt[key] = self.learnt[key]._replace(times=times)
            if parse:
                self.glosser.lexicon.add(form, parse, times - before)
                self.readings_by_stem[Stem(parse.stem.form, parse.stem.gloss)][key] = times
            if not times:
                del self.learnt[key]

    def words_with(self, stem: Stem) -> list[Learnt]:
        """The reviewed words that have this stem, commonest first."""
        readings = self.readings_by_stem.get(stem, Counter())
        return [self.learnt[key] for key, times in readings.most_common() if times]


@lru_cache(maxsize=_KEPT_PROJECTS)
def _kept(project: Project) -> LiveGlosser:
    return LiveGlosser()


def trained_glosser(project: Project, library: Library) -> Glosser | None:
    engine = engines.engine(project, project.settings(), library, GLOSSER, drafts=True)
    return engine.model.weights(GLOSSER) if engine else None


@contextmanager
def current(project: Project, library: Library) -> Iterator[LiveGlosser]:
    """The project's glosser, up to date and to oneself. Never call it inside a transaction."""
    trained = trained_glosser(project, library)
    live = _kept(project)
    with live.lock:
        live.use_weights(trained)
        live.follow(project)
        yield live
