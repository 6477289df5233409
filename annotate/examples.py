"""What each task learns from in a project."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from annotate import engines, forms
from annotate.agreement import training_drafts
from annotate.project import Project
from annotate.store import FORM, Store
from annotate.tiers import Tier
from morphdemo import limits
from morphdemo.core.cells import Entry
from morphdemo.core.sentences import Sentence
from morphdemo.models.library import Library
from morphdemo.models.tasks import GLOSSER, INFLECTOR, TAGGER, TASKS
from morphdemo.models.verdicts import counted

_FORMS_PER_SENTENCE = 20  # where sentences are limited, forms are too
_MOST_PROMPTED = 400


@dataclass(frozen=True)
class Feed:
    """How a project supplies one task."""

    purpose: str
    examples: Callable[[Project, int], Sequence[object]]  # from at most so many sentences, the last worked on first
    supply: Callable[[Store], str]  # what there is to learn from, in words; empty if nothing
    advice: str  # how to get some
    # For a task that has drafts: the tier that it suggests, and from how many sentences a draft learns.
    tier: Tier | None = None
    draft_sentences: int = 0


def _sentences(tier: Tier, project: Project, most: int) -> list[Sentence]:
    with project.reading() as db:
        drafts = training_drafts(db, most, tier)
    return list(drafts)


def _sentence_supply(tier: Tier, unit: str, db: Store) -> str:
    count = len(db.sentences.to_learn_from([tier], limits.TRAINING_SENTENCES))
    return counted(count, unit) if count else ""


def _forms(project: Project, most_sentences: int) -> list[Entry]:
    sentences = _sentences(Tier.TAG, project, most_sentences)
    with project.reading() as db:
        entries = forms.examples(db, sentences)
    return entries[: min(_FORMS_PER_SENTENCE * most_sentences, limits.TRAINING_FORMS)]


def _form_supply(db: Store) -> str:
    sources = []
    if count := db.count(FORM):
        sources.append(counted(count, "collected forms"))
    if db.sentences.to_learn_from([Tier.TAG], 1):
        sources.append("your reviewed words")
    return " and ".join(sources)


FEEDS = {
    TAGGER: Feed(
        "parts of speech, features and lemmas",
        partial(_sentences, Tier.TAG),
        partial(_sentence_supply, Tier.TAG, "reviewed sentences"),
        "Review some words’ parts of speech in Annotate.",
        tier=Tier.TAG,
        draft_sentences=400,
    ),
    INFLECTOR: Feed("a lemma’s forms", _forms, _form_supply, "Collect some forms in Paradigms."),
    GLOSSER: Feed(
        "morphemes and their glosses",
        partial(_sentences, Tier.MORPHEMES),
        partial(_sentence_supply, Tier.MORPHEMES, "glossed sentences"),
        "Gloss some words’ morphemes in Annotate.",
        tier=Tier.MORPHEMES,
        draft_sentences=2_000,
    ),
}


def note_prompted(project: Project, library: Library) -> None:
    """While a pretrained tagger makes the suggestions, note the sentences in which some were accepted.

    People accept more than they would have chosen, so those sentences would flatter that tagger.
    """
    settings = project.settings()
    if TAGGER in settings.in_use or TAGGER in settings.drafts or not engines.pretrained(settings, library, TAGGER):
        return
    with project.writing() as db:
        accepted = [
            key
            for key, drafts in db.versions(db.sentences.to_learn_from([Tier.TAG], _MOST_PROMPTED))
            if any(Tier.TAG in word.accepted for draft in drafts.values() for word in draft.words)
        ]
        db.configure(prompted=list(dict.fromkeys([*accepted, *db.settings().prompted]))[:_MOST_PROMPTED])


def prompted_identities(project: Project) -> set[str]:
    with project.reading() as db:
        sentences = db.versions(db.settings().prompted)
    return {TASKS[TAGGER].identity(draft) for _, drafts in sentences for draft in drafts.values()}
