"""A tagger's analyses against gold labels."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional as F

from morphdemo.core.sentences import Sentence
from morphdemo.core.spelling import compose
from morphdemo.core.tags import BLANK
from morphdemo.learning.calibration import auroc, best_temperature, calibration_error, interval
from morphdemo.tagging.analysis import Analysis
from morphdemo.tagging.sentences import analyse
from morphdemo.tagging.tagger import Tagger


@dataclass
class TagScores:
    words: int
    tags: float  # part of speech and all features right
    interval: tuple[float, float]
    upos: float
    lemmas: float | None
    f1: float  # Cotterell and Heigold's: the mean of `feature_f1`
    feature_f1: dict[str, float]
    calibration_error: float
    auroc: float | None
    confusions: list[tuple[str, str, str, int]]  # feature, gold, predicted, count


def score(sentences: Sequence[Sentence], analyses: Sequence[Sequence[Analysis]]) -> TagScores:
    """Unlabelled words are left out."""
    gold_count, predicted_count, matched = Counter[str](), Counter[str](), Counter[str]()
    confusions = Counter[tuple[str, str, str]]()
    right: list[bool] = []
    groups, sure, upos, lemmas, value_right, value_sure = [], [], [], [], [], []
    for sentence, some in zip(sentences, analyses, strict=True):
        before = len(right)
        for word, analysis in zip(sentence.words, some, strict=True):
            if word.lemma != BLANK:
                lemmas.append(compose(word.lemma) == analysis.lemma)
            if (tag := word.tag) is None:
                continue
            right.append(tag == analysis.tag)
            sure.append(analysis.confidence)
            upos.append(tag.upos == analysis.tag.upos)
            gold, predicted = tag.values, analysis.tag.values
            gold_count.update(gold.keys())
            predicted_count.update(predicted.keys())
            for name in gold | predicted:
                if gold.get(name) == predicted.get(name):
                    matched[name] += 1
                else:
                    confusions[name, gold.get(name, BLANK), predicted.get(name, BLANK)] += 1
            value_right += [gold.get(name) == value for name, value in analysis.tag.features.items()]
            value_sure += analysis.chosen_chances[1:]
        groups.append((sum(right[before:]), len(right) - before))
    f1 = {name: 2 * matched[name] / (count + predicted_count[name]) for name, count in gold_count.most_common()}
    return TagScores(
        words=len(right),
        tags=_mean(right),
        interval=interval(groups),
        upos=_mean(upos),
        lemmas=_mean(lemmas) if lemmas else None,
        f1=_mean(list(f1.values())),
        feature_f1=f1,
        calibration_error=calibration_error(value_sure, value_right),
        auroc=auroc(sure, right),
        confusions=[(*key, count) for key, count in confusions.most_common(12)],
    )


def _mean(values: Sequence[float]) -> float:
    return sum(values) / max(len(values), 1)


def evaluate(tagger: Tagger, sentences: Sequence[Sentence], lang: str) -> TagScores:
    return score(sentences, analyse(tagger, sentences, lang))


def calibrate(tagger: Tagger, sentences: Sequence[Sentence], lang: str) -> None:
    """Set a scheme's temperatures from sentences that the tagger has not seen."""
    scheme, words = tagger.schemes[lang], [word for sentence in sentences for word in sentence.words]
    reading = tagger.read([sentence.forms for sentence in sentences], lang)
    scores = torch.cat(list(tagger.scores(reading, lang)))
    best = scores.numpy().argmax(1)
    # Scored as confidences are read: is each value of the chosen tag right?
    marginals, tags = tagger.head(lang).marginals, list(scheme.tags)
    asked = [
        (i, marginals.column_ids[pair], float(word.tag.values.get(pair[0]) == pair[1]))
        for i, word in enumerate(words)
        if word.tag
        for pair in tags[best[i]].values.items()
    ]
    rows, columns, right = np.array(asked).reshape(-1, 3).T

    def tag_loss(temperature: float) -> float:
        sure = ((scores / temperature).softmax(1) @ marginals.has)[rows.astype(int), columns.astype(int)]
        return float(F.binary_cross_entropy(sure.double().clamp(1e-3, 1 - 1e-3), torch.from_numpy(right)))

    def lemma_loss(temperature: float) -> float:
        pairs = zip(words, tagger.lemmas(reading, best, lang, temperature), strict=True)
        chances = (p if lemma == compose(word.lemma) else 1 - p for word, (lemma, p) in pairs if word.lemma != BLANK)
        return -sum(math.log(max(chance, 1e-3)) for chance in chances)

    scheme.temperature = best_temperature(tag_loss, len(set(rows)), scheme.temperature)
    scheme.lemma_temperature = best_temperature(
        lemma_loss, sum(w.lemma != BLANK for w in words), scheme.lemma_temperature
    )
