"""What the tagger says about a word, and how sure it is."""

from dataclasses import dataclass, field
from typing import Any

import orjson

from morphdemo.core.sentences import Row, Sentence
from morphdemo.core.tags import BLANK, Tag, parse_feats
from morphdemo.tagging.chances import DIGITS, NEGLIGIBLE, Chances

_SCALE = 10**DIGITS


@dataclass(slots=True, eq=False)
class Analysis:
    """A word's likeliest labels. The finer probabilities are read from its block's arrays when they are asked for."""

    tag: Tag
    confidence: float
    lemma: str
    lemma_confidence: float
    _chances: Chances | None = field(default=None, repr=False)  # None for a tag that is certain
    _place: int = field(default=0, repr=False)

    @property
    def runners_up(self) -> list[tuple[Tag, float]]:
        if self._chances is None:
            return []
        tags = self._chances.marginals.tags
        return [(tags[number], chance) for number, chance in self._chances.runners_up(self._place)]

    @property
    def chosen_chances(self) -> list[float]:
        """The probability of each of the tag's values, the part of speech first."""
        return self._chances.chosen(self._place) if self._chances else [1.0] * len(self.tag.values)

    @property
    def values(self) -> dict[str, dict[str, float]]:
        """For the part of speech and each feature, its values' probabilities, the chosen one first; `_` is absence."""
        pairs = zip(self.tag.values.items(), self.chosen_chances, strict=True)
        chosen = {name: {value: chance} for (name, value), chance in pairs}
        return chosen | self._chances.alternatives(self._place) if self._chances else chosen

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Analysis) and self.to_json() == other.to_json()

    def overrule(self, tag: Tag | None, lemma: str | None) -> None:
        """Put in labels that were given, and so are certain."""
        if tag:
            self.tag = tag
            self.confidence = 1.0
            self._chances = None
        if lemma:
            self.lemma = lemma
            self.lemma_confidence = 1.0

    def to_json(self) -> dict[str, Any]:
        return self.put_json({})

    def put_json(self, record: dict[str, Any]) -> dict[str, Any]:
        """Add the analysis to a word's record. A large file spends much of its time here."""
        chances = self._chances
        record["lemma"] = self.lemma
        record["upos"] = self.tag.upos
        record["feats"] = features = self.tag.features
        chosen = iter(self.chosen_chances)
        record["confidence"] = {
            "tag": int(self.confidence * _SCALE + 0.5) / _SCALE,  # `round` takes five times as long
            "lemma": int(self.lemma_confidence * _SCALE + 0.5) / _SCALE,
            "upos": next(chosen),
            "feats": dict(zip(features, chosen, strict=False)),
        }
        record["runners_up"] = runners_up = []
        record["alternatives"] = {}
        if chances and self.confidence < 1 - NEGLIGIBLE:
            scheme = chances.marginals
            for number, chance in chances.runners_up(self._place):
                upos = scheme.tags[number].upos
                runners_up.append({"upos": upos, "feats": scheme.features[number].copy(), "confidence": chance})
            record["alternatives"] = chances.alternatives(self._place)
        return record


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
        text = self.sentence.text
        analyses = iter(self.analyses)
        words = []
        multiword = []
        start: int | None = None
        end: int | None = None
        at = covered = 0
        for row in self.sentence.rows:
            number = int(row.id) if row.id.isdigit() else 0
            if number > covered or "-" in row.id:  # a written token
                place = text.find(row.form, at)
                start, end = (place, at := place + len(row.form)) if place >= 0 else (None, None)
            if number:
                word = {"id": number, "form": row.form, "start": start, "end": end}
                analysis = next(analyses, None)
                words.append(analysis.put_json(word) if analysis else word | _given_labels(row))
            elif "-" in row.id:
                multiword.append({"id": row.id, "form": row.form, "start": start, "end": end})
                covered = row.span[-1]
        record: dict[str, Any] = {"lang": self.lang, "id": self.sentence.comment("sent_id"), "text": text}
        if self.languages:
            record["languages"] = self.languages
        return {**record, "words": words, "multiword_tokens": multiword}

    def to_json_line(self) -> str:
        return orjson.dumps(self.to_json(), option=orjson.OPT_APPEND_NEWLINE).decode()
