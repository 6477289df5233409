"""The labels that a fine-tuned tagger may give, guessed from a few sentences and a source language."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from morphdemo.core.spelling import fold
from morphdemo.core.tags import Tag, format_feats
from morphdemo.tagging.training import Example, count_edits, count_tags
from morphdemo.tagging.vocabulary import Scheme

_USUAL_TEMPERATURES = (2.0, 3.8)  # of tags and lemmas, where nothing is held out
_RARELY = 10
_MOST_TAGS = 600  # beyond the project's own


def project_scheme(lang: str, examples: Sequence[Example], source: Scheme) -> Scheme:
    """The project's own tags, and tags it has not met yet that use only its features."""
    own = count_tags(examples)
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
                guessed[Tag(tag.upos, format_feats({**features, name: value}))] += (
                    count**0.5 * times / seen.total() / len(features)
                )
    names, sizes = {name for _, name in values}, Counter(tag.upos for tag in own.elements())
    shapes = {(tag.upos, *tag.features) for tag in own}
    total = sum(source.tags.values())
    rarely = _RARELY * (5 if source.lang == lang else 1)
    for tag, frequency in source.tags.items():
        # A feature is missing from the scheme once a part of speech has often been seen without it.
        kept = {
            name: value
            for name, value in tag.features.items()
            if (tag.upos, name) in values or sizes[tag.upos] < rarely and (name in names or source.lang == lang)
        }
        familiar = (tag.upos, *kept) in shapes or sizes[tag.upos] < 30
        guessed[Tag(tag.upos, format_feats(kept))] += (500 if familiar else 50) * frequency / total
    likeliest = sorted(guessed, key=lambda tag: -guessed[tag])[: None if source.lang == lang else _MOST_TAGS]
    tags = {tag: own[tag] + 0.15 * min(guessed.get(tag, 0), 3) for tag in [*own, *likeliest]}
    # A part of speech that is only ever given without its features needs some tag to stand for it.
    bare = {Tag(t.upos) for example in examples for t in example.tags if t and t.upos not in sizes}
    tags |= dict.fromkeys(sorted(bare.difference(tags)), 0.5)
    edits, source_total = count_edits(examples), sum(source.edits.values())
    letters = set(fold("".join(form for example in examples for form in example.forms)))
    borrowed = {edit: 0.1 + 300 * n / source_total for edit, n in source.edits.items() if letters.issuperset(edit[1:])}
    if source.lang == lang:  # the model knows far more of this language than the project shows yet
        borrowed = source.edits
    temperatures = (source.temperature, 2.0) if source.lang == lang else _USUAL_TEMPERATURES
    return Scheme(
        lang, tags, {edit: edits[edit] + borrowed.get(edit, 0) for edit in [*edits, *borrowed]}, *temperatures
    )
