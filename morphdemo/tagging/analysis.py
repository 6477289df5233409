"""What the tagger says about a word, and how sure it is."""

from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor

from morphdemo.core.sentences import Row, Sentence
from morphdemo.core.tags import BLANK, POS, Tag, parse_feats
from morphdemo.tokenizing.tokenizer import locate

RUNNERS_UP = 4
_NEGLIGIBLE = 0.005


@dataclass(slots=True)
class Analysis:
    tag: Tag
    confidence: float
    lemma: str
    lemma_confidence: float
    runners_up: list[tuple[Tag, float]]
    # For the part of speech and each feature, its values' probabilities, the chosen one first; `_` is absence.
    values: dict[str, dict[str, float]]

    def overrule(self, tag: Tag | None, lemma: str | None) -> None:
        """Put in labels that were given, and so are certain."""
        if tag:
            self.tag, self.confidence, self.runners_up = tag, 1.0, []
            self.values = {name: {value: 1.0} for name, value in tag.values.items()}
        if lemma:
            self.lemma, self.lemma_confidence = lemma, 1.0

    @property
    def chosen_chances(self) -> list[float]:
        """The probability of each of the tag's values, the part of speech first."""
        return [self.values[name][value] for name, value in self.tag.values.items()]

    def to_json(self) -> dict[str, Any]:
        features = self.tag.features
        return {
            "lemma": self.lemma,
            "upos": self.tag.upos,
            "feats": features,
            "confidence": {
                "tag": round(self.confidence, 4),
                "lemma": round(self.lemma_confidence, 4),
                "upos": round(self.values[POS][self.tag.upos], 4),
                "feats": {name: round(self.values[name][value], 4) for name, value in features.items()},
            },
            "runners_up": [
                {"upos": tag.upos, "feats": tag.features, "confidence": round(chance, 4)}
                for tag, chance in self.runners_up
            ],
            "alternatives": {
                name: {value: round(chance, 4) for value, chance in values.items()}
                for name, values in self.values.items()
                if len(values) > 1
            },
        }


class Marginals:
    """A value's probability is the sum over the tags that have it."""

    def __init__(self, tags: list[Tag]) -> None:
        self.tags, self.values = tags, [tag.values for tag in tags]
        names = dict.fromkeys(name for values in self.values for name in values)
        rows = [[(name, values.get(name, BLANK)) for name in names] for values in self.values]
        self.columns = list(dict.fromkeys(pair for row in rows for pair in row))
        self.column_ids = {pair: i for i, pair in enumerate(self.columns)}
        self.has = torch.zeros(len(tags), len(self.columns))
        self.has.scatter_(1, torch.tensor([[self.column_ids[pair] for pair in row] for row in rows]), 1.0)
        self.absent = torch.tensor([value == BLANK for _, value in self.columns])

    def analyses(self, probabilities: Tensor, lemmas: list[tuple[str, float]]) -> list[Analysis]:
        best = probabilities.argmax(1)
        top = probabilities.topk(min(RUNNERS_UP + 1, len(self.tags)))
        marginals = (probabilities @ self.has).clamp(max=1)
        results = []
        for chosen, ids, chances, (lemma, sure) in zip(
            best.tolist(), top.indices.tolist(), top.values.tolist(), lemmas, strict=True
        ):
            others = [(self.tags[i], p) for i, p in zip(ids, chances, strict=True) if i != chosen and p > _NEGLIGIBLE]
            values = {name: {value: 0.0} for name, value in self.values[chosen].items()}
            results.append(Analysis(self.tags[chosen], chances[0], lemma, sure, others, values))
        # A feature's absence is worth listing only where its presence is possible.
        shown = (marginals > _NEGLIGIBLE) & ~(self.absent & (marginals > 1 - _NEGLIGIBLE)) | self.has[
            best
        ].bool() & ~self.absent
        words, columns = shown.nonzero(as_tuple=True)
        chances, order = marginals[words, columns].sort(descending=True, stable=True)
        for word, column, chance in zip(words[order].tolist(), columns[order].tolist(), chances.tolist(), strict=True):
            name, value = self.columns[column]
            results[word].values.setdefault(name, {BLANK: 0.0})[value] = chance
        return results


def _given_labels(word: Row) -> dict[str, Any]:
    return {
        "lemma": None if word.lemma == BLANK else word.lemma,
        "upos": None if word.upos == BLANK else word.upos,
        "feats": parse_feats(word.feats),
    }


@dataclass
class Tagged:
    """A sentence whose words carry the tagger's labels. One in no known language has none, and no analyses."""

    sentence: Sentence
    lang: str
    languages: dict[str, float] | None = None  # where it was identified: the likeliest, with probabilities
    analyses: list[Analysis] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        """The record that `tag --format jsonl` prints. Offsets count letters of `text`."""
        text, tokens = self.sentence.text, list(self.sentence.tokens())
        analyses, words, multiword = iter(self.analyses), [], []
        for (token, parts), span in zip(tokens, locate(text, (token.form for token, _ in tokens)), strict=True):
            offsets = {"start": span and span[0], "end": span and span[1]}
            if "-" in token.id:
                multiword.append({"id": token.id, "form": token.form, **offsets})
            for word in parts:
                labels = analysis.to_json() if (analysis := next(analyses, None)) else _given_labels(word)
                words.append({"id": int(word.id), "form": word.form, **offsets, **labels})
        record: dict[str, Any] = {"lang": self.lang, "id": self.sentence.comment("sent_id"), "text": text}
        if self.languages:
            record["languages"] = self.languages
        return {**record, "words": words, "multiword_tokens": multiword}
