"""Working on a project as the grid does, without a server."""

from pydantic import TypeAdapter

from annotate import agreement, bulk, editing, exporting, importing, views
from annotate.desk import Desk
from annotate.edits import Edit
from annotate.project import new_key
from annotate.search import By
from annotate.tiers import Values
from morphdemo.core.tags import Tag
from morphdemo.formats import conllu
from morphdemo.models.library import Library

EDIT = TypeAdapter(Edit)
NOUN = Values("neno", Tag("NOUN", "Number=Sing"))
VERB = Values("nenar", Tag("VERB", "Person=1"))


def desk_of(project, author="ana"):
    return Desk(project, author, Library.of())


def add_text(project, text, **options):
    return importing.add(desk_of(project), importing.pasted(text), **options)


def view(project, number, author="ana"):
    desk = desk_of(project, author)
    return views.sentence_view(desk, desk.numbered(number))


def draft(project, number, author="ana"):
    key = desk_of(project).numbered(number)
    with project.reading() as db:
        return key, db.draft(key, author)


def edit(project, number, author="ana", place=0, **fields):
    key, sentence = draft(project, number, author)
    sent = {"id": new_key(), "sentence": key, "word": sentence.words[place].key, **fields}
    with project.writing() as db:
        return editing.apply(db, author, EDIT.validate_python(sent))


def label(project, number, place, values, author="ana", before=None, tiers=None, corrected=True, **fields):
    """Review the tiers that `values` fills."""
    word = draft(project, number, author)[1].words[place]
    tiers = tiers or values.filled
    change = {
        "word": word.key,
        "values": {tier: getattr(values, tier) for tier in tiers},
        "before": {tier: getattr(before or word.values, tier) for tier in tiers},
        "corrected": tiers if corrected else [],
    }
    edit(project, number, author, type="annotate", words=[change], **fields)


def accept(project, number, author="ana"):
    """Take every word as the grid shows it."""
    for place, word in enumerate(view(project, number, author).words):
        shown = word.suggestion.values.taking(word.values, [tier for tier, review in word.reviews.items() if review])
        label(project, number, place, shown, author, corrected=False)


def export(project, author="ana", **choices):
    return exporting.new_file(desk_of(project, author), "conllu", exporting.Choices(**choices)).decode()


def exported(project, author="ana", **choices):
    return conllu.parse(export(project, author, **choices))


def step(project, author="ana", forwards=False):
    with project.writing() as db:
        return db.step_history(author, forwards)


def training(project, **options):
    with project.reading() as db:
        return agreement.training_sentences(db, 999, **options)


def report(project, viewer="ana"):
    with project.reading() as db:
        return agreement.report(agreement.shared_sentences(db, viewer))


def settle(project, dispute, values, author="ana"):
    with project.writing() as db:
        agreement.settle(db, author, dispute.sentence, dispute.word, values)


def change_all(project, by, text, change=None, rename=None, author="ana"):
    desk = desk_of(project, author)
    plan = bulk.plan_renaming(desk, By(by), text, rename) if rename else bulk.plan_change(desk, By(by), text, change)
    return bulk.carry_out(desk, plan, bulk.preview(desk, plan).fingerprint)
