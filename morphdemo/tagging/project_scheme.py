"""The labels that a fine-tuned tagger may give, guessed from a few sentences and a source language."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from morphdemo.core.spelling import fold
from morphdemo.core.tags import Tag, format_feats
from morphdemo.tagging.training import Example, count_edits, count_tags
from morphdemo.tagging.vocabulary import Scheme

# Where nothing is held out to calibrate on. recipes/tagger_constants.py fits them.
USUAL_TEMPERATURE = 2.2
USUAL_LEMMA_TEMPERATURE = 4.9
_OWN_LEMMA_TEMPERATURE = 2.0  # where the source is the language itself
_RARELY = 10  # words of a part of speech, too few to show that it lacks a feature
_OFTEN = 30  # enough to show which features go together
_MOST_TAGS = 600  # beyond the project's own
_SOURCE_WORDS = 3_000  # what a source's frequencies count for while it is wholly relied on
_SOURCE_LETTERS = 20_000
_STILL_RELIED_ON = 0.2
_UNLIKELY = 0.1
_SUREST_TO_SHOW = 0.2  # the most that one word can say against a feature: a sentence's words are much alike


def _neighbours(own: Mapping[Tag, int]) -> dict[Tag, float]:
    """The tags that differ from the project's in one value, with how likely each seems."""
    values: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for tag in own:
        for name, value in tag.features.items():
            values[tag.upos, name][value] += 1
    guessed: dict[Tag, float] = defaultdict(float)
    for tag, count in own.items():
        features = tag.features
        for name in features:
            seen = values[tag.upos, name]
            for value, times in seen.items():
                neighbour = Tag(tag.upos, format_feats({**features, name: value}))
                guessed[neighbour] += count**0.5 * times / seen.total() / len(features)
    return guessed


def _borrowed_tags(own: Counter[Tag], source: Scheme, same_language: bool, reliance: float) -> dict[Tag, float]:
    """The source's tags, cut down to the features that the project seems to mark, with their shares of its text."""
    marked = {(tag.upos, name) for tag in own for name in tag.features}
    names = {name for _, name in marked}
    words = Counter(tag.upos for tag in own.elements())
    in_source: dict[tuple[str, str], float] = defaultdict(float)  # under "", the part of speech itself
    for tag, frequency in source.tags.items():
        for name in ("", *tag.features):
            in_source[tag.upos, name] += frequency

    def may_be_marked(upos: str, name: str) -> bool:
        if (upos, name) in marked:
            return True
        if same_language:
            return words[upos] < 5 * _RARELY
        if reliance > _STILL_RELIED_ON:  # until it would have shown by now
            share = min(in_source[upos, name] / in_source[upos, ""], _SUREST_TO_SHOW)
            return (1 - share) ** words[upos] > _UNLIKELY
        return words[upos] < _RARELY and name in names

    shares: dict[Tag, float] = defaultdict(float)
    total = sum(source.tags.values())
    for tag, frequency in source.tags.items():
        kept = {name: value for name, value in tag.features.items() if may_be_marked(tag.upos, name)}
        shares[Tag(tag.upos, format_feats(kept))] += frequency / total
    return shares


def _tags(examples: Sequence[Example], source: Scheme, same_language: bool, reliance: float) -> dict[Tag, float]:
    own = count_tags(examples)
    words = Counter(tag.upos for tag in own.elements())
    shapes = {(tag.upos, *tag.features) for tag in own}
    guessed = _neighbours(own)
    borrowed = _borrowed_tags(own, source, same_language, reliance)
    for tag, share in borrowed.items():
        familiar = (tag.upos, *tag.features) in shapes or words[tag.upos] < _OFTEN
        guessed[tag] += (500 if familiar else 50) * share
    likeliest = sorted(guessed, key=lambda tag: -guessed[tag])[: None if same_language else _MOST_TAGS]
    tags = {
        tag: own[tag] + 0.15 * min(guessed.get(tag, 0), 3) + reliance * _SOURCE_WORDS * borrowed.get(tag, 0)
        for tag in [*own, *likeliest]
    }
    # A part of speech that is only ever given without its features needs some tag to stand for it.
    bare = {Tag(tag.upos) for example in examples for tag in example.tags if tag and tag.upos not in words}
    return tags | dict.fromkeys(sorted(bare.difference(tags)), 0.5)


def _edits(examples: Sequence[Example], source: Scheme, same_language: bool, reliance: float) -> dict[str, float]:
    own = count_edits(examples)
    borrowed = source.edits  # a model knows far more of its own language than a project shows
    if not same_language:
        letters = set(fold("".join(form for example in examples for form in example.forms)))
        worth = (300 + reliance * _SOURCE_LETTERS) / sum(source.edits.values())
        borrowed = {
            edit: 0.1 * (1 - reliance) + worth * count
            for edit, count in source.edits.items()
            if reliance > _STILL_RELIED_ON or letters.issuperset(edit[1:])
        }
    return {edit: own[edit] + borrowed.get(edit, 0) for edit in [*own, *borrowed]}


def project_scheme(lang: str, examples: Sequence[Example], source: Scheme, reliance: float) -> Scheme:
    """The project's own labels, and those it has not met yet. `reliance` on the source is from 0 to 1."""
    same_language = source.lang == lang
    return Scheme(
        lang,
        _tags(examples, source, same_language, reliance),
        _edits(examples, source, same_language, reliance),
        temperature=source.temperature if same_language else USUAL_TEMPERATURE,
        lemma_temperature=_OWN_LEMMA_TEMPERATURE if same_language else USUAL_LEMMA_TEMPERATURE,
    )
