"""A project's dictionary, and a field linguist's files in a project."""

import pytest
from fieldwork_samples import ANALYSES, GLOSSED, analyses, source
from projects import desk_of, edit, label, step, view
from test_dictionary_files import LIFT, MDF

from annotate import dictionary, exporting, forms, importing, quoting
from annotate.importing import Upload
from annotate.project import Workspace
from annotate.store import Conflict
from annotate.tiers import Values
from morphdemo.core.cells import Entry
from morphdemo.core.dictionary import Lexeme
from morphdemo.core.morphemes import parse_morphemes
from morphdemo.core.tags import Tag
from morphdemo.errors import UserError
from morphdemo.formats import corpora
from morphdemo.formats.corpora import ReadOptions
from morphdemo.models.library import Library


def started(folder, *sources):
    return importing.start(Workspace(folder), Library.of(), "Qaan", uploads=list(map(Upload, sources)))[0]


def add(project, text, **options):
    return importing.add(desk_of(project), [Upload(source(text), ReadOptions(**options))])


def listed(project, among="stored", text=""):
    with project.reading() as db:
        lines = dictionary.search(dictionary.lines(db, among), text) if text else dictionary.lines(db, among)
    return [(line.lexeme.morph_type.marked(line.lexeme.headword), line.lexeme.gloss) for line in lines]


def test_an_import_is_one_step_brings_known_forms_and_can_be_repeated(tmp_path):
    project = started(tmp_path)
    assert str(add(project, LIFT)) == "The dictionary has 4 new entries, and 1 known form."
    assert str(add(project, LIFT)) == "The dictionary has 0 new entries."
    with project.reading() as db:
        assert forms.collected(db) == [Entry("miran", "mirnek", "N;PL")]
    assert step(project).title == "Adding 4 entries to the dictionary"
    with project.reading() as db:
        assert (dictionary.lexemes(db), forms.collected(db)) == ((), [])


def test_labels_are_mapped_once(tmp_path):
    project = started(tmp_path)
    add(project, MDF, categories={"vi": "AUX"})
    add(project, "lemma\tpos\tgloss\nkatu\tvi\tsee\n")

    def tags():
        with project.reading() as db:
            return [lexeme.upos for lexeme in dictionary.lexemes(db) if lexeme.category == "vi"]

    assert tags() == ["AUX", "AUX"]
    with project.writing() as db:
        dictionary.map_label(db, "ana", "vi", "VERB")
    assert tags() == ["VERB", "VERB"]


def test_it_grows_from_reviewed_words_and_lists_what_it_lacks(tmp_path):
    project = started(tmp_path, GLOSSED["toolbox"], source(LIFT))
    assert listed(project, "stems") == [("katu", "see"), ("ōr", "tree")]
    assert set(listed(project, "affixes")) == {("ni-", "1SG"), ("-m", "PST"), ("=sa", "Q"), ("-uk", "LOC")}
    label(project, 1, 0, Values("katur", Tag("VERB")))
    assert listed(project, "all", "KAT") == [("katu", "see"), ("katur", "see")]
    step(project)
    assert listed(project, "all", "kat") == [("katu", "see")]
    assert listed(project, "all", "or") == [("ōr", "tree")]
    assert listed(project, "all", "fly") == [("miran", "fly")]


def test_entries_are_edited_with_a_check_against_lost_updates(tmp_path):
    project = started(tmp_path, source("lemma,pos,gloss\nmiran,n,bird\n", "words.csv"))
    with project.writing() as db:
        ((key, before),) = dictionary.of(db).entries.items()
        dictionary.change(db, "ana", key, before, Lexeme(" -ek ", gloss="PL"))
    assert listed(project) == [("-ek", "PL")]
    with pytest.raises(Conflict), project.writing() as db:
        dictionary.change(db, "ben", key, before, None)


def test_lemmas_and_glosses_complete_and_a_lemma_brings_its_gloss(tmp_path):
    project = started(tmp_path, source("Miranek mimi."), source(LIFT))
    label(project, 1, 1, Values("mimi", Tag("NOUN")))
    with project.reading() as db:
        options = [(option.text, option.gloss) for option in dictionary.complete(db, "lemma", "Mi")]
        assert options == [("mimi", ""), ("miran", "bird"), ("miran", "fly")]
        assert [option.text for option in dictionary.complete(db, "gloss", "to")] == ["to sing"]
    label(project, 1, 0, Values("miran", Tag("NOUN")))
    assert view(project, 1).words[0].suggestion.values.gloss == "bird"


def test_a_faulty_file_keeps_all_the_others_out(tmp_path):
    project = started(tmp_path)
    with pytest.raises(UserError, match="line 1"):
        importing.add(desk_of(project), list(map(Upload, (source(LIFT), GLOSSED["elan"], source("<lift><a></lift>")))))
    with project.reading() as db:
        assert not db.texts() and not dictionary.lexemes(db)


@pytest.mark.parametrize("name", GLOSSED)
def test_a_file_comes_back_from_a_project_through_splits_and_joins(name, tmp_path):
    original = GLOSSED[name]
    project = started(tmp_path, original)
    desk = desk_of(project)
    (file,) = exporting.own_files(desk)
    assert exporting.own_file(desk, file.id) == original.data
    edit(project, 1, type="join")
    edit(project, 1, place=1, type="split")
    assert exporting.own_file(desk, file.id) == original.data
    label(project, 2, 0, Values(morphemes=tuple(parse_morphemes("mira-nek", "hen-DU"))))
    again = corpora.read(source(exporting.own_file(desk, file.id), original.name)).sentences
    assert analyses(again) == [[ANALYSES[0][0], ("miranek", "mira-nek", "hen-DU")], *ANALYSES[1:]]


def test_examples_cite_their_text(tmp_path):
    project = started(tmp_path, GLOSSED["csv"], source("Miran."))
    desk = desk_of(project)
    assert "‘I sang in the tree.’ (story, 3)" in quoting.examples(desk, [desk.numbered(3), desk.numbered(4)]).text
    with pytest.raises(UserError, match="Review the words first"):
        quoting.examples(desk, [desk.numbered(4)])
