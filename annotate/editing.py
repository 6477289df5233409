"""Carrying out a person's edits to a sentence."""

from annotate import reshaping
from annotate.draft import Draft
from annotate.edits import Annotate, Edit, Flag, Join, MergeWords, Respell, Split, Translate, WordChange
from annotate.store import SENTENCE, Conflict, Store
from annotate.tiers import Tier, Values, Word
from annotate.typed import checked_values, one_line
from morphdemo.core.sentences import NOTE

_FLAG_TITLES = {
    "skipped": "Skipping of",
    "flagged": "Flag on",
    "left_out": "Leaving out of",
    "comment": "Comment on",
}


def apply(db: Store, author: str, edit: Edit) -> str:
    """Carry out an edit once, however often it is sent. Returns what the person should be told of it, if anything."""
    if db.has_done(edit.id):
        return ""
    match edit:
        case Annotate():
            _annotate(db, author, edit)
        case Translate() | Flag():
            _describe(db, author, edit)
        case Respell() | MergeWords():
            return reshaping.reword(db, author, edit)
        case Split():
            reshaping.split(db, author, edit)
        case Join():
            return reshaping.join(db, author, edit)
    return ""


def _expect(stored: object, before: object, wanted: object, what: str) -> None:
    if stored not in (before, wanted):
        raise Conflict(f"{what} was changed in another tab, to “{stored}”.")


def _locate(db: Store, author: str, word: int, drafts: dict[str, Draft]) -> Word:
    """A word among the drafts, to which its sentence is added if someone has split or joined it meanwhile."""
    for draft in drafts.values():
        if (place := draft.place_of(word)) is not None:
            return draft.words[place]
    key = db.words.sentence_of(author, word)
    if key is None:
        raise Conflict("The sentence's words were changed elsewhere.")
    drafts[key] = db.draft(key, author)
    return _locate(db, author, word, drafts)


def _review(word: Word, change: WordChange, force: bool) -> None:
    tiers = [Tier(name) for name in change.values]
    wanted = checked_values(Values(**change.values))
    for tier in tiers:
        if not force:
            _expect(word.values.only(tier), Values(**change.before).only(tier), wanted.only(tier), f"“{word.form}”")
    word.annotate(wanted, tiers, change.corrected)


def _annotate(db: Store, author: str, edit: Annotate) -> None:
    drafts = {edit.sentence: db.draft(edit.sentence, author)} if db.sentences.position(edit.sentence) else {}
    words = [_locate(db, author, change.word, drafts) for change in edit.words]
    for word, change in zip(words, edit.words, strict=True):
        _review(word, change, edit.force)
    db.begin_edit(author, _title(edit, words), edit.id)
    for key, draft in drafts.items():
        db.put(SENTENCE, key, author, draft)


def _title(edit: Annotate, words: list[Word]) -> str:
    if len(words) != 1:
        return f"Review of {len(words)} words"
    names = {Tier.LEMMA: "Lemma", Tier.TAG: "Label", Tier.GLOSS: "Gloss", Tier.MORPHEMES: "Morphemes"}
    corrected = edit.words[0].corrected
    return f"{names[corrected[0]] if len(corrected) == 1 else 'Review'} of “{words[0].form}”"


def _describe(db: Store, author: str, edit: Translate | Flag) -> None:
    """Change what is said of the sentence as a whole."""
    draft = db.draft(edit.sentence, author)
    if isinstance(edit, Translate):
        translation = one_line(edit.value)
        if not edit.force:
            _expect(draft.translation, edit.before, translation, "The translation")
        draft.set_translation(translation)
    elif edit.name == "comment":
        comment = one_line(str(edit.value))
        if not edit.force:
            _expect(draft.note, edit.before, comment, "The comment")
        draft.set_comment(NOTE, comment)
    else:
        setattr(draft, edit.name, bool(edit.value))
    action = "Translation of" if isinstance(edit, Translate) else _FLAG_TITLES[edit.name]
    db.begin_edit(author, f"{action} “{draft.opening}”", edit.id)
    db.put(SENTENCE, edit.sentence, author, draft)
