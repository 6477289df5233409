"""The actions on a project's glosses: completing morphemes, and the table that turns labels into features."""

from dataclasses import dataclass
from typing import Literal

from annotate import forms, gloss_features, live_glosser
from annotate.desk import Desk
from annotate.gloss_features import LabelLine
from annotate.tiers import Tier
from annotate.typed import one_line
from morphdemo.core.cell_labels import describe
from morphdemo.glossing.completion import Completion
from morphdemo.ui.access import Visitor
from morphdemo.ui.actions import action
from morphdemo.ui.annotate_actions import InProject
from morphdemo.ui.site import Site

_FORMS_SHOWN = 12


@dataclass(frozen=True)
class CompleteMorpheme(InProject):
    by: Literal["form", "gloss"]
    text: str
    form: str = ""  # of the morpheme whose gloss is being typed


@action("complete-morpheme")
def complete_morpheme(site: Site, visitor: Visitor, request: CompleteMorpheme) -> dict[str, list[Completion]]:
    desk = request.desk(site, visitor)
    typed = one_line(request.text)
    with live_glosser.current(desk.project, desk.library) as live:
        completer = live.completer
    options = completer.forms(typed) if request.by == "form" else completer.glosses(typed, request.form)
    return {"options": options}


@dataclass(frozen=True)
class GlossTableView:
    lines: list[LabelLine]
    tiers: tuple[Tier, ...]
    forms: int  # that the glosses give and the paradigm tables lack
    lemmas: int
    examples: list[tuple[str, str, str]]  # a lemma, a form, and its cell in words


def _view(desk: Desk) -> GlossTableView:
    entries = gloss_features.implied_forms(desk)
    lemmas = {entry.lemma for entry in entries}
    examples = [(lemma, form, describe(cell)) for lemma, form, cell in entries[:_FORMS_SHOWN]]
    return GlossTableView(gloss_features.lines(desk), desk.settings.tiers, len(entries), len(lemmas), examples)


@action("gloss-table")
def gloss_table(site: Site, visitor: Visitor, request: InProject) -> GlossTableView:
    return _view(request.desk(site, visitor))


@dataclass(frozen=True)
class SetMeaning(InProject):
    label: str
    meaning: str | None  # None for the usual one


@action("set-gloss-meaning")
def set_gloss_meaning(site: Site, visitor: Visitor, request: SetMeaning) -> GlossTableView:
    desk = request.desk(site, visitor)
    gloss_features.set_meaning(desk, request.label, request.meaning)
    return _view(desk)


@action("add-glossed-forms")
def add_glossed_forms(site: Site, visitor: Visitor, request: InProject) -> dict[str, int]:
    desk = request.desk(site, visitor)
    entries = gloss_features.implied_forms(desk)
    with desk.project.writing() as db:
        return {"added": forms.add(db, visitor.author, entries, "Adding the forms that the glosses give")}
