"""Suggested labels: the model's, unless a correction of the same form has overtaken it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from annotate.draft import CORRECTED, Label
from annotate.store import Store, seen_by
from morphdemo.core.spelling import word_key
from morphdemo.core.tags import Tag
from morphdemo.tagging.analysis import Analysis
from morphdemo.tagging.lemmas import WordMemory
from morphdemo.tagging.tagger import Tagger

_RECALLED = 40  # a form's latest uses
_SURE = 0.6


@dataclass
class Suggestion:
    label: Label
    confidence: float | None = None  # None where it comes from a correction
    lemma_confidence: float | None = None
    values: dict[str, float] = field(default_factory=dict)  # by feature
    runners_up: list[tuple[Label, float | None]] = field(default_factory=list)
    gloss: str = ""


def _earlier(db: Store, author: str, form: str) -> list[tuple[Label, str]]:
    rows = db.query(
        f"""SELECT lemma, upos, feats, review FROM words WHERE form = :form AND upos != '_' AND {seen_by("words")}
            ORDER BY stamp DESC LIMIT {_RECALLED}""",
        form=word_key(form),
        author=author,
    )
    return [(Label(*label).canonical(), review) for *label, review in rows]


def remembered_gloss(db: Store, lemma: str) -> str:
    rows = db.query(
        "SELECT gloss FROM words WHERE lemma = :lemma AND gloss IS NOT NULL ORDER BY stamp DESC LIMIT 1", lemma=lemma
    )
    return str(rows[0][0]) if rows and lemma != "_" else ""


def _choose(
    form: str, own: Suggestion | None, earlier: Sequence[tuple[Label, str]], memory: WordMemory
) -> Label | None:
    """The model's label or an earlier one of the same form. The others become runners-up."""
    labels = [label for label, _ in earlier]
    if not own or own.label in labels:  # where a form has several readings, the model's sense of context decides
        return own.label if own else next(iter(labels), None)
    unlearnt = [
        label
        for label, review in earlier
        if review == CORRECTED and not memory.knows(form, Tag(*label[1:]), label.lemma)
    ]
    # A model that has learnt the form, and is still sure of a reading not seen yet, is believed.
    overruled = unlearnt or memory.has_words and (own.confidence or 0) < _SURE
    ours = Tag(*own.label[1:]).values.items()

    def likeness(label: Label) -> tuple[bool, int]:
        return label.upos == own.label.upos, -len(ours ^ Tag(*label[1:]).values.items())

    return max(unlearnt or labels, key=likeness) if labels and overruled else own.label


def suggest(
    db: Store, author: str, forms: Sequence[str], tagger: Tagger | None, analyses: Sequence[Analysis]
) -> list[Suggestion]:
    memory, suggestions = tagger.memory if tagger else WordMemory(), []
    for place, form in enumerate(forms):
        earlier = _earlier(db, author, form)
        options: dict[Label, float | None] = {}
        own = None
        if analyses:
            a = analyses[place]
            values = {name: a.values[name][value] for name, value in a.tag.values.items()}
            own = Suggestion(Label(a.lemma, *a.tag), a.confidence, a.lemma_confidence, values)
            # The lemma that went with a tag before beats the one guessed for another tag.
            lemmas = {label[1:]: label.lemma for label, _ in reversed(earlier)}
            options[own.label] = a.confidence
            options.update((Label(lemmas.get(tag, a.lemma), *tag), p) for tag, p in a.runners_up)
        first = _choose(form, own, earlier, memory) or Label(form if form.isupper() else form.lower())
        suggestion = own if own and own.label == first else Suggestion(first)
        ordered = dict.fromkeys([*list(options)[:1], *(label for label, _ in earlier[:8]), *options])
        suggestion.runners_up = [(label, options.get(label)) for label in ordered if label != first][:6]
        suggestion.gloss = remembered_gloss(db, first.lemma)
        suggestions.append(suggestion)
    return suggestions
