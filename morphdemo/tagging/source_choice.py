"""Which of a base's languages stands in best for a new one, and how far it can be relied on."""

import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import torch

from morphdemo.core.tags import Tag
from morphdemo.tagging.encoding import Candidates
from morphdemo.tagging.tagger import Tagger
from morphdemo.tagging.training import Example, draw
from morphdemo.tagging.vocabulary import Scheme, parts_of

_PROBE_WORDS = 500
_SELF_SUFFICIENT = 700  # labelled words, from which a project relies on no source
_ENOUGH_SENTENCES = 25  # however short
_LIKENESS_OF_TAGS = 0.5  # beside how well they are predicted
_LIKENESS_OF_WORDS = 0.05  # for each nat; it counts only while there are too few tags to judge by
_STRANGER = 0.3  # the share of parts of speech that any source gets right
_RELATIVE = 0.55  # and that a near one does


def _scarcity(examples: Sequence[Example]) -> float:
    """From 1 for no labels down to 0."""
    words = sum(tag is not None for example in examples for tag in example.tags)
    by_words = max(0, 1 - words / _SELF_SUFFICIENT) ** 2
    return min(by_words, max(0, 1 - (len(examples) / _ENOUGH_SENTENCES) ** 2))


def _profile(tags: Mapping[Tag, float]) -> dict[str, float]:
    """The share that each part has in a scheme's running text."""
    counts: dict[str, float] = defaultdict(float)
    for tag, count in tags.items():
        for part in parts_of(tag):
            counts[part] += count
    total = sum(counts.values())
    return defaultdict(float, {part: count / total for part, count in counts.items()})


@torch.no_grad()
def source_fits(tagger: Tagger, examples: Sequence[Example], langs: Sequence[str]) -> dict[str, float]:
    """How near each source language is: how well it predicts the project's tags, and how like its own they are."""
    probe = draw([example for example in examples if any(example.tags)], _PROBE_WORDS, random.Random(0))
    forms = [example.forms for example in probe]
    gold = [tag for example in probe for tag in example.tags]
    counts = Counter(tag for tag in gold if tag)
    own = Candidates(Scheme("", dict(counts), {}), tagger.network.vocabulary)
    labelled = [place for place, tag in enumerate(gold) if tag]
    ids = [own.tag_ids[tag] for tag in gold if tag]
    shared = None if tagger.network.sizes.architecture == "universal" else tagger.read(forms)
    vectors = tagger.network.tag_vectors(own)
    ours = _profile(counts)
    fits = {}
    for lang in langs:
        scores = tagger.states(shared or tagger.read(forms, lang), lang).float() @ vectors.T + own.tag_prior
        theirs = _profile(tagger.schemes[lang].tags)
        likeness = sum((share * theirs[part]) ** 0.5 for part, share in ours.items())
        fits[lang] = float(scores.softmax(1)[labelled, ids].mean()) + _LIKENESS_OF_TAGS * likeness
    if tagger.network.sizes.architecture == "joint" and len(langs) > 1:
        votes = tagger.ballot(forms).evidence().sum(0) / len(gold)
        for lang in langs:
            vote = float(votes[tagger.network.vocabulary.languages.index(lang)] - votes[:-1].max())
            fits[lang] += _LIKENESS_OF_WORDS * _scarcity(examples) * vote
    return fits


def reliance_on(base: Tagger, source: str, examples: Sequence[Example]) -> float:
    """From 0 to 1: a few sentences say less about a language than its near relative does, and must not undo that."""
    if not (scarcity := _scarcity(examples)):
        return 0.0
    gold = (tag for example in examples for tag in example.tags)
    guesses = base.label([example.forms for example in examples], source)
    right = [
        tag.upos == guess.upos for tag, (guess, _) in zip(gold, guesses, strict=True) if tag and tag.upos != "PUNCT"
    ]
    accuracy = (sum(right) + 4 * _RELATIVE) / (len(right) + 4)  # a few words do not prove it a stranger
    return scarcity * min(1, max(0, (accuracy - _STRANGER) / (_RELATIVE - _STRANGER)))
