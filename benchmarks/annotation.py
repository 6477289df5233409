"""Annotating 100 sentences, simulated through a real project with gold labels standing in for corrections."""

import random
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from annotate import editing, versions
from annotate.agreement import training_sentences
from annotate.desk import Desk
from annotate.edits import Annotate, WordChange
from annotate.ordering import TEXT, USEFUL
from annotate.project import OWNER, Workspace, new_key
from annotate.texts import GOAL
from annotate.tiers import LABEL, Values, values_of
from annotate.views import sentence_view
from benchmarks.common import Result, Run, show_by_language, start
from morphdemo.core.spelling import word_key
from morphdemo.formats.sources import TAGGING
from morphdemo.models.checkpoint import TAGGER
from morphdemo.models.library import Library
from morphdemo.models.saving import save
from morphdemo.tagging.scoring import evaluate
from morphdemo.training.finetune import FineTuning

# The app refreshes every three to five sentences; doing so less often here saves time and understates it.
_REFRESHES = (3, 6, 10, 15, 22, 30, 40, 52, 65, 80, GOAL)


def simulate(run: Run, lang: str, order: str) -> Result:
    pool, library = run.sources.sentences(lang, "train")[:400], Library.of()
    random.Random(0).shuffle(pool)  # so that the text's order is a random one
    # The relative that a linguist would name: the source that fits a first few sentences best.
    relative = FineTuning(lang, lang, library).start(TAGGER, pool[:10]).source
    unadapted, held_out = library.find(TAGGER, relative)[0].tagger, run.sources.sentences(lang, run.split)[:250]
    corrections: dict[str, Values] = {}
    words = wrong = wrong_before = 0
    curve, key = [], None
    with tempfile.TemporaryDirectory() as folder:
        project = Workspace(Path(folder)).create(
            lang, "", relative, (sentence.copy() for sentence in pool), keep_labels=False
        )
        for done in range(1, GOAL + 1):
            desk = Desk(project, OWNER, library)
            view = sentence_view(desk, key := desk.following(key, order) or "")
            sentence = pool[view.number - 1]
            changes = []
            baseline = [Values(lemma, tag) for tag, lemma in unadapted.label([sentence.forms], relative)]
            for word, shown, plain in zip(sentence.words, view.words, baseline, strict=True):
                gold = values_of(word).only(*LABEL)
                corrected = shown.suggestion.values.only(*LABEL).differing(gold)
                changes.append(WordChange(shown.id, {"lemma": gold.lemma, "tag": gold.tag}, {}, corrected))
                words += 1
                wrong += bool(corrected)
                if corrections.get(word_key(word.form), plain) != gold:
                    wrong_before += 1
                    corrections[word_key(word.form)] = gold
            with project.writing() as db:
                editing.apply(db, OWNER, Annotate(id=new_key(), sentence=key, words=changes))
                reviewed = training_sentences(db, GOAL) if done in _REFRESHES else []
            if reviewed:
                trained = FineTuning(lang, lang, library, relative).quick(TAGGER, reviewed)
                versions.set_draft(project, TAGGER, save(versions.models_folder(project) / "new", trained).folder)
                curve.append((words, evaluate(trained.part, held_out, lang).tags))
    return {"to correct": wrong / words, "baseline": wrong_before / words, "curve": curve}


def _saving(ours: list[list[float]], theirs: list[list[float]]) -> float:
    """How many fewer words reach the same accuracy, from lines fitted to accuracy against log words."""
    points = [
        (np.log(words), 1.0, float(own), accuracy)
        for own, curve in ((1, ours), (0, theirs))
        for words, accuracy in curve[2:]
    ]
    slope, _, lead = np.linalg.lstsq(np.array(points)[:, :3], np.array(points)[:, 3])[0]
    return float(1 - np.exp(-lead / slope))


def main() -> None:
    run, results = start(__doc__, "annotation", ()), {}
    for lang in run.sources.families(TAGGING, "target"):
        useful, plain = (run.once(f"{lang} {order}", partial(simulate, run, lang, order)) for order in (USEFUL, TEXT))
        results[lang] = {"words saved by the useful order": _saving(useful["curve"], plain["curve"])}
        for name, one in (("useful order", useful), ("random order", plain)):
            results[lang] |= {f"{name}: to correct": one["to correct"], f"{name}: baseline": one["baseline"]}
            results[lang][f"{name}: fewer corrections"] = 1 - one["to correct"] / one["baseline"]
    show_by_language("Annotating 100 sentences", results, dict.fromkeys(sorted(next(iter(results.values()))), "%"))


if __name__ == "__main__":
    main()
