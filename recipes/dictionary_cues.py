"""Fit WEIGHTS in tagging/dictionary.py: a logistic regression on the new languages' dev files together."""

import numpy as np

from benchmarks.common import start
from benchmarks.tagging import SENTENCES, dictionary_of
from morphdemo.formats.sources import TAGGING
from morphdemo.tagging.dictionary import Cues, Dictionary, count_changes
from morphdemo.tagging.training import to_examples

_NEWTON_STEPS = 12


def main() -> None:
    run = start(__doc__, "dictionary", ["weights"], split="dev")
    rows: list[Cues] = []
    right: list[bool] = []
    for lang in [*run.sources.families(TAGGING, "target"), *run.sources.families(TAGGING, "fieldwork")]:
        train = run.sources.sentences(lang, "train")
        dictionary = Dictionary(dictionary_of(train), count_changes(to_examples(train[:SENTENCES])))
        gold = {(word.form, word.lemma, word.upos) for s in run.sources.sentences(lang, run.split) for word in s.words}
        for form in sorted({form for form, _, _ in gold}):
            for (headword, upos), cues in dictionary.cues(form).items():
                rows.append(cues)
                right.append((form, headword, upos) in gold)
    inputs = np.array(rows, float)
    weights = np.zeros(inputs.shape[1])
    for _ in range(_NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + np.eye(len(weights))
        weights -= np.linalg.solve(curvature, inputs.T @ (chances - right) + weights)
    print(f"WEIGHTS = {Cues(*weights.round(2).tolist())}")


if __name__ == "__main__":
    main()
