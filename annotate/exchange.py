"""Text into a project, and annotations out."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from annotate import engines
from annotate.agreement import combined
from annotate.desk import Desk
from annotate.draft import GLOSS, SUGGESTED, Draft, Label, review_of, without_review_marks
from annotate.editing import translation_key
from annotate.project import new_key
from annotate.suggestions import suggest
from morphdemo.core.sentences import Sentence
from morphdemo.core.tags import BLANK, parse_feats
from morphdemo.errors import UserError
from morphdemo.formats import conllu, spreadsheets
from morphdemo.formats.text import Layout
from morphdemo.models.pipeline import sniff, tokenize
from morphdemo.tokenizing.tokenizer import Tokenizer

# What becomes of words that nobody has reviewed.
BLANKED, DROPPED, MARKED = "blank", "drop", "suggest"


def read_sentences(
    lines: Iterable[str], source: str, tokenizer: Tokenizer, lang: str, layout: Layout
) -> list[Sentence]:
    """Raw text or CoNLL-U."""
    is_conllu, lines = sniff(lines, source)
    if is_conllu:
        return list(conllu.parse_lines(lines, source))
    sentences, batch = list(tokenize(lines, tokenizer, lang, layout)), new_key()[:6]
    for number, sentence in enumerate(sentences, 1):
        sentence.comments.insert(0, f"# sent_id = {batch}-{number}")
    return sentences


def add_text(desk: Desk, lines: Iterable[str], source: str, layout: Layout, keep_labels: bool = True) -> int:
    tokenizer = engines.tokenizer(desk.project, desk.settings, desk.library)
    return desk.project.add_sentences(read_sentences(lines, source, tokenizer, desk.settings.lang, layout), keep_labels)


def _drafts(desk: Desk, unreviewed: str, only_mine: bool) -> list[Draft]:
    with desk.project.reading() as db:
        drafts = [one.draft for one in combined(db, desk.author, only_mine) if not one.draft.flags.left_out]
    drafts = [draft for draft in drafts if draft.done or unreviewed != DROPPED]
    if not drafts:
        raise UserError("There is nothing to export yet.")
    if unreviewed == MARKED and desk.engine:
        tagger, unfinished = desk.engine.model.tagger, [draft.sentence for draft in drafts if not draft.done]
        for sentence, analyses in zip(
            unfinished, tagger.analyse([s.forms for s in unfinished], desk.engine.lang), strict=True
        ):
            with desk.project.reading() as db:
                suggestions = suggest(db, desk.author, sentence.forms, tagger, analyses)
            for word, suggestion in zip(sentence.words, suggestions, strict=True):
                if word.upos == BLANK:
                    Label(suggestion.label.lemma if word.lemma == BLANK else word.lemma, *suggestion.label[1:]).put(
                        word, None
                    )
                    word.set_note(SUGGESTED, "Yes")
    return drafts


def export_conllu(desk: Desk, path: Path, unreviewed: str = BLANKED, only_mine: bool = False) -> None:
    drafts = _drafts(desk, unreviewed, only_mine)
    for draft in drafts:
        if draft.flags.comment:
            draft.sentence.comments.append(f"# note = {draft.flags.comment}")
    path.write_bytes(conllu.format_all(without_review_marks(draft.sentence) for draft in drafts).encode())


def export_spreadsheet(desk: Desk, path: Path, unreviewed: str = BLANKED, only_mine: bool = False) -> None:
    drafts = _drafts(desk, unreviewed, only_mine)
    names = sorted(
        {name for d in drafts for word in d.sentence.rows for name in parse_feats(word.feats)}, key=str.lower
    )

    def rows() -> Iterator[list[object]]:
        for number, draft in enumerate(drafts, 1):
            sentence = draft.sentence
            notes = [sentence.comment(translation_key(sentence)) or "", draft.flags.comment]
            for word in sentence.words:
                status = "suggested" if word.note(SUGGESTED) else review_of(word) or "unreviewed"
                labels = ["" if value == BLANK else value for value in (word.lemma, word.upos)]
                features = parse_feats(word.feats)
                yield [
                    number,
                    int(word.id),
                    word.form,
                    status,
                    *labels,
                    *(features.get(name, "") for name in names),
                    word.note(GLOSS) or "",
                    *notes,
                ]
                notes = ["", ""]

    spreadsheets.write(
        path, ["sentence", "word", "form", "status", "lemma", "UPOS", *names, "gloss", "translation", "note"], rows()
    )
