"""Annotating 100 sentences, simulated through a real project with gold labels standing in for corrections."""

import random
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from annotate import dictionary, editing, versions
from annotate.agreement import training_sentences
from annotate.desk import Desk
from annotate.edits import Annotate, WordChange
from annotate.jobs import refresh_due
from annotate.ordering import USEFUL
from annotate.project import OWNER, Project, Workspace, new_key
from annotate.texts import GOAL
from annotate.tiers import LABEL, Values, values_of
from annotate.views import sentence_view
from benchmarks.common import Result, Run, measure_languages, start
from benchmarks.tagging import dictionary_of
from morphdemo.core.sentences import Sentence
from morphdemo.core.spelling import word_key
from morphdemo.formats.sources import TAGGING
from morphdemo.models.checkpoint import TAGGER
from morphdemo.models.library import Library
from morphdemo.models.saving import Trained, save
from morphdemo.training.finetune import FineTuning

_POOL = 400  # sentences
_TO_NAME_A_RELATIVE = 10
_PLAIN = "fewer corrections"
_HELPED = "fewer corrections, with a dictionary"


class Baseline:
    """Suggests the relative's label, or the form's last correction."""

    def __init__(self, library: Library, relative: str) -> None:
        self._tagger = library.find(TAGGER, relative)[0].tagger
        self._relative = relative
        self._corrections: dict[str, Values] = {}

    def review(self, sentence: Sentence) -> int:
        """How many words need correcting."""
        wrong = 0
        for word, (tag, lemma) in zip(
            sentence.words, self._tagger.label([sentence.forms], self._relative), strict=True
        ):
            gold = values_of(word).only(*LABEL)
            if self._corrections.get(word_key(word.form), Values(lemma, tag)) != gold:
                wrong += 1
                self._corrections[word_key(word.form)] = gold
        return wrong


def _review(desk: Desk, number: int, sentence: Sentence) -> int:
    """Put a sentence's suggestions right, and say how many words needed it."""
    key = desk.numbered(number) or ""
    changes = []
    for word, shown in zip(sentence.words, sentence_view(desk, key).words, strict=True):
        gold = values_of(word).only(*LABEL)
        corrected = shown.suggestion.values.only(*LABEL).differing(gold)
        changes.append(WordChange(shown.id, {"lemma": gold.lemma, "tag": gold.tag}, {}, corrected))
    with desk.project.writing() as db:
        editing.apply(db, OWNER, Annotate(id=new_key(), sentence=key, words=changes))
    return sum(bool(change.corrected) for change in changes)


def _project(folder: str, lang: str, relative: str, pool: Sequence[Sentence]) -> Project:
    sentences = (sentence.copy() for sentence in pool)
    return Workspace(Path(folder)).create(lang, "", relative, sentences, keep_labels=False)


def _use(project: Project, trained: Trained) -> None:
    versions.set_draft(project, TAGGER, save(versions.models_folder(project) / "new", trained).folder)


def simulate(run: Run, lang: str) -> Result:
    """A twin project has a dictionary. It takes the same sentences and models, since training reads no dictionary."""
    train = run.sources.sentences(lang, "train")
    pool = train[:_POOL]
    random.Random(0).shuffle(pool)
    library = Library.of()
    relative = FineTuning(lang, lang, library).start(TAGGER, pool[:_TO_NAME_A_RELATIVE]).source
    baseline = Baseline(library, relative)
    counts = Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        projects = {name: _project(folder, lang, relative, pool) for name in (_PLAIN, _HELPED)}
        with projects[_HELPED].writing() as db:
            dictionary.add(db, OWNER, dictionary_of(train))
        key = None
        learnt = 0
        for done in range(1, GOAL + 1):
            desk = Desk(projects[_PLAIN], OWNER, library)
            key = desk.following(key, USEFUL) or ""
            number = sentence_view(desk, key).number
            counts["words"] += len(pool[number - 1].words)
            counts["baseline"] += baseline.review(pool[number - 1])
            for name, project in projects.items():
                counts[name] += _review(Desk(project, OWNER, library), number, pool[number - 1])
            if done < GOAL and refresh_due(done, learnt):
                with desk.project.reading() as db:
                    reviewed = training_sentences(db, GOAL)
                trained = FineTuning(lang, lang, library, relative).quick(TAGGER, reviewed)
                for project in projects.values():
                    _use(project, trained)
                learnt = done
    return {
        "words to correct, baseline": counts["baseline"] / counts["words"],
        **{name: 1 - counts[name] / counts["baseline"] for name in projects},
    }


def main() -> None:
    run = start(__doc__, "annotation", ("target", "fieldwork"))
    rows = dict.fromkeys(["words to correct, baseline", _PLAIN, _HELPED], "%")
    for role in run.parts:
        title = f"Annotating 100 sentences of the {role} languages"
        measure_languages(run, title, run.sources.families(TAGGING, role), {role: (simulate, rows)})


if __name__ == "__main__":
    main()
