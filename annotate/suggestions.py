"""What the grid proposes for unreviewed tiers: a model's guess, unless a correction of the form has overtaken it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import regex

from annotate import live_glosser
from annotate.desk import Desk
from annotate.draft import Draft
from annotate.gloss_features import Derived, Deriver
from annotate.glosses import MorphemeAlternative, MorphemeRunnerUp, suggest_gloss, suggest_morphemes
from annotate.store.word_index import Use
from annotate.tiers import LABEL, NO_TAG, NOTHING, Tier, Values, Word
from morphdemo.core.spelling import word_key
from morphdemo.core.tags import BLANK, Tag, format_feats
from morphdemo.tagging.analysis import Analysis
from morphdemo.tagging.lemmas import WordMemory
from morphdemo.tagging.sentences import analyse

_SURE = 0.6
_CERTAIN = 0.9  # a relative's tag that glosses may add to, but not replace
_RUNNERS_UP = 6
_BATCH_SENTENCES = 200
_BY_SHAPE = (
    (regex.compile(r"\p{P}+"), Tag("PUNCT")),
    (regex.compile(r"[\p{P}\p{S}]+"), Tag("SYM")),
    (regex.compile(r"\p{N}+([ .,:/]\p{N}+)*"), Tag("NUM")),
)


@dataclass(frozen=True)
class RunnerUp:
    lemma: str
    tag: Tag
    confidence: float | None


@dataclass
class Suggestion:
    """A guess on each tier of a word. A confidence is None where the guess is not a model's."""

    values: Values = NOTHING
    confidence: float | None = None  # of the tag
    lemma_confidence: float | None = None
    features: dict[str, float] = field(default_factory=dict)  # the confidence of each of the tag's values
    runners_up: list[RunnerUp] = field(default_factory=list)
    morpheme_confidences: list[float | None] = field(default_factory=list)
    morpheme_runners_up: list[MorphemeRunnerUp] = field(default_factory=list)
    morpheme_alternatives: list[list[MorphemeAlternative]] = field(default_factory=list)
    unknown_stem: int | None = None


def shown(word: Word, suggestion: Suggestion) -> Values:
    """What the grid has on a word's card."""
    return suggestion.values.taking(word.values, word.reviewed)


def _by_shape(form: str) -> Values:
    """All that can be said with no model and no earlier use.

    >>> print(*map(_by_shape, ["?!", "1,5", "Casa"]), sep="; ")
    ?! PUNCT; 1,5 NUM; casa
    """
    tag = next((tag for pattern, tag in _BY_SHAPE if pattern.fullmatch(form)), NO_TAG)
    return Values(form if form.isupper() else form.lower(), tag)


def _choose(form: str, analysis: Analysis | None, uses: Sequence[Use], memory: WordMemory) -> Values | None:
    """An earlier label of the form, where it should come before the model's."""
    labels = [use.values for use in uses]
    if not analysis or not labels:
        return next(iter(labels), None)
    if Values(analysis.lemma, analysis.tag) in labels:  # of several readings, the model's sense of context picks one
        return None
    unlearnt = [
        use.values for use in uses if use.corrected and not memory.knows(form, use.values.tag, use.values.lemma)
    ]
    # A model that has learnt the form, and is still sure of a reading not seen yet, is believed.
    if not unlearnt and not (memory.has_words and analysis.confidence < _SURE):
        return None
    guessed = analysis.tag.values.items()

    def likeness(label: Values) -> tuple[bool, int]:
        return label.tag.upos == analysis.tag.upos, -len(guessed ^ label.tag.values.items())

    return max(unlearnt or labels, key=likeness)


def _label(form: str, analysis: Analysis | None, all_uses: Sequence[Use], memory: WordMemory) -> Suggestion:
    fallback = Values(analysis.lemma, analysis.tag) if analysis else _by_shape(form)
    uses = [
        Use(fallback.taking(use.values, tiers), [tier for tier in use.corrected if tier in LABEL])
        for use in all_uses
        if (tiers := [tier for tier in use.values.filled if tier in LABEL])
    ]
    suggestion = Suggestion(_choose(form, analysis, uses, memory) or fallback)
    options: dict[Values, float | None] = {}
    if analysis:
        if suggestion.values.tag == analysis.tag:
            suggestion.confidence = analysis.confidence
            suggestion.features = {name: analysis.values[name][value] for name, value in analysis.tag.values.items()}
        if suggestion.values == fallback:
            suggestion.lemma_confidence = analysis.lemma_confidence
        # The lemma that went with a tag before beats the one guessed for another tag.
        lemmas = {use.values.tag: use.values.lemma for use in reversed(uses)}
        options = {Values(lemmas.get(tag, analysis.lemma), tag): chance for tag, chance in analysis.runners_up}
        options = {fallback: analysis.confidence} | options
    ordered = dict.fromkeys([*islice(options, 1), *(use.values for use in uses), *options])
    others = (label for label in ordered if label != suggestion.values and label.tag != NO_TAG)
    suggestion.runners_up = [RunnerUp(label.lemma, label.tag, options.get(label)) for label in others][:_RUNNERS_UP]
    return suggestion


def _labels(desk: Desk, drafts: Sequence[Draft], uses: dict[str, list[Use]]) -> list[list[Suggestion]]:
    if not desk.labelling:
        return [[Suggestion() for _ in draft.words] for draft in drafts]
    engine = desk.engine
    memory = engine.model.tagger.memory if engine else WordMemory()
    analyses = None
    if engine:
        tagger = engine.model.tagger
        tagger = tagger if engine.adapted or engine.lang == desk.settings.lang else tagger.as_relative
        analyses = analyse(tagger, drafts, engine.lang)
    return [
        [
            _label(form, analyses[number][place] if analyses else None, uses[word_key(form)], memory)
            for place, form in enumerate(draft.forms)
        ]
        for number, draft in enumerate(drafts)
    ]


def _follow_glosses(suggestion: Suggestion, derived: Derived, trusted: bool) -> None:
    """A `trusted` label, from a sure tagger or an earlier review, only gains the glosses' features."""
    before = suggestion.values
    tag = derived.values.tag
    if trusted and before.tag != NO_TAG and (not derived.upos_is_given or tag.upos == before.tag.upos):
        label = Values(before.lemma, Tag(before.tag.upos, format_feats(before.tag.features | tag.features)))
    elif tag.upos != BLANK or before.tag != NO_TAG and tag.features:
        label = Values(derived.values.lemma, Tag(before.tag.upos if tag.upos == BLANK else tag.upos, tag.feats))
    else:
        label = Values(derived.values.lemma, before.tag)
    if label.tag != before.tag:
        displaced = [RunnerUp(before.lemma, before.tag, suggestion.confidence)] if before.tag != NO_TAG else []
        others = (other for other in suggestion.runners_up if other.tag != label.tag)
        suggestion.runners_up = [*displaced, *others][:_RUNNERS_UP]
        suggestion.confidence = None
        suggestion.features = {}
    if label.lemma != before.lemma:
        suggestion.lemma_confidence = None
    suggestion.values = before.taking(label, LABEL)


def _add_glosses(
    desk: Desk, drafts: Sequence[Draft], uses: dict[str, list[Use]], suggestions: Sequence[Suggestion]
) -> None:
    """Suggest morphemes, and the lemmas and tags that follow from them."""
    words = [word for draft in drafts for word in draft.words]
    engine = desk.engine if desk.labelling else None
    knows_language = bool(engine and (engine.adapted or engine.lang == desk.settings.lang))
    with live_glosser.current(desk.project, desk.library) as live:
        guesses = suggest_morphemes(live, drafts, uses) if desk.glossing else []
        for suggestion, guess in zip(suggestions, guesses, strict=False):
            suggestion.values = replace(suggestion.values, morphemes=guess.morphemes)
            suggestion.morpheme_confidences = guess.confidences
            suggestion.morpheme_runners_up = guess.runners_up
            suggestion.morpheme_alternatives = guess.alternatives
            suggestion.unknown_stem = guess.unknown_stem
        if not desk.labelling:
            return
        deriver = Deriver(desk, live)
        for word, suggestion in zip(words, suggestions, strict=True):
            morphemes = shown(word, suggestion).morphemes
            labelled = [use.values for use in uses[word_key(word.form)] if use.values.tag != NO_TAG]
            trusted = knows_language or bool(labelled) or (suggestion.confidence or 0) >= _CERTAIN
            # What a person made of these very glosses stands, and a guessed gloss does not overrule a trusted label.
            if any(values.morphemes in ((), morphemes) for values in labelled):
                continue
            if Tier.MORPHEMES not in word.reviewed and (trusted or suggestion.unknown_stem is not None):
                continue
            if derived := deriver.derive_word(word, morphemes):
                _follow_glosses(suggestion, derived, trusted)


def _suggest_batch(desk: Desk, drafts: Sequence[Draft], uses: dict[str, list[Use]]) -> list[list[Suggestion]]:
    with desk.project.reading() as db:
        for form in {word_key(form) for draft in drafts for form in draft.forms} - uses.keys():
            uses[form] = db.words.uses(desk.author, form)
    # The models run outside a transaction, so that saves never wait for them.
    suggestions = _labels(desk, drafts, uses)
    words = [word for draft in drafts for word in draft.words]
    flat = [suggestion for sentence in suggestions for suggestion in sentence]
    if desk.glossing or desk.labelling and any(Tier.MORPHEMES in word.reviewed for word in words):
        _add_glosses(desk, drafts, uses, flat)
    with desk.project.reading() as db:
        for word, suggestion in zip(words, flat, strict=True):
            gloss = suggest_gloss(db, shown(word, suggestion).lemma, uses[word_key(word.form)])
            suggestion.values = replace(suggestion.values, gloss=gloss)
            if Tier.TAG not in word.reviewed and word.values.tag != NO_TAG:  # features that await a part of speech
                suggestion.values = suggestion.values.taking(word.values, [Tier.TAG])
    return suggestions


def suggest(desk: Desk, drafts: Iterable[Draft]) -> Iterator[list[Suggestion]]:
    """For each sentence, a suggestion for each of its words."""
    waiting = iter(drafts)
    uses: dict[str, list[Use]] = {}
    while batch := list(islice(waiting, _BATCH_SENTENCES)):
        yield from _suggest_batch(desk, batch, uses)
