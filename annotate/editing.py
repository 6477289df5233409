"""A person's edits to a sentence. Each says what it expects to find, so none overwrites an unseen change."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from annotate.draft import ACCEPTED, CORRECTED, GLOSS, TRANSLATION, Draft, Flags, Label
from annotate.project import draft_of, new_key
from annotate.store import EVERYONE, SENTENCE, SETTLEMENT, Conflict, Store
from morphdemo import limits
from morphdemo.core import restructure
from morphdemo.core.sentences import Sentence
from morphdemo.core.spelling import compose
from morphdemo.core.tags import BLANK
from morphdemo.errors import UserError
from morphdemo.formats import conllu
from morphdemo.formats.files import Json


def one_line(text: str) -> str:
    """Typed text, fit for a CoNLL-U column or comment."""
    limits.check(len(text), 10 * limits.WORD_LETTERS, "The text", "letters")
    return compose(re.sub(r"[\s\x00-\x1f]+", " ", text).strip())


def checked_label(label: Sequence[str]) -> Label:
    lemma, upos, feats = (one_line(part) or BLANK for part in label)
    if " " in upos:
        raise UserError("A part of speech cannot hold a space.")
    conllu.check_feats(feats)
    return Label(lemma, upos, feats).canonical()


def _expect(found: object, edit: Json, wanted: object, what: str) -> None:
    if found != edit["before"] and found != wanted and not edit.get("force"):
        shown = " ".join(found) if isinstance(found, list) else found
        raise Conflict(f"{what} was changed in another tab, to “{shown or ''}”.")


def _label(draft: Draft, edit: Json) -> None:
    words = draft.sentence.words
    for change in edit["words"]:
        word, label = words[change["place"]], checked_label(change["label"])
        _expect(list(Label.of(word)), edit | change, list(label), f"“{word.form}”")
        label.put(word, None if label.upos == BLANK else ACCEPTED if change["review"] == ACCEPTED else CORRECTED)
        if change.get("gloss") and not word.note(GLOSS):  # a remembered gloss, accepted with the word
            word.set_note(GLOSS, _gloss(change["gloss"]))


def _gloss(text: str) -> str:
    if "|" in text:
        raise UserError("A gloss cannot hold |, which separates items in CoNLL-U.")
    return one_line(text)


def _set_gloss(draft: Draft, edit: Json) -> None:
    word, gloss = draft.sentence.words[edit["place"]], _gloss(edit["value"])
    _expect(word.note(GLOSS) or "", edit, gloss, f"The gloss of “{word.form}”")
    word.set_note(GLOSS, gloss)


def translation_key(sentence: Sentence) -> str:
    """Some treebanks write `text[eng]`; an edit goes where the translation already is."""
    return next((key for key in (TRANSLATION, "text[eng]") if sentence.comment(key)), TRANSLATION)


def _translate(draft: Draft, edit: Json) -> None:
    key, text = translation_key(draft.sentence), one_line(edit["value"])
    _expect(draft.sentence.comment(key) or "", edit, text, "The translation")
    draft.sentence.set_comment(key, text)


def _flag(draft: Draft, edit: Json) -> None:
    name = edit["name"]
    value = one_line(edit["value"]) if name == "comment" else bool(edit["value"])
    _expect(vars(draft.flags)[name], edit, value, "The sentence's note")
    vars(draft.flags)[name] = value


def _respell(draft: Draft, edit: Json) -> None:
    """`do = de o` is one token of two words; `a b` is two tokens, which touch if they only divide the old one."""
    text, sentence = one_line(edit["value"]), draft.sentence
    token, equals, parts = text.partition(" = ")
    old = next((token.form for token, _ in sentence.tokens() if edit["place"] + 1 in token.span), "")
    spaced = text.replace(" ", "") != compose(old).replace(" ", "") or " " in old
    written = [(token, parts.split(" "), True)] if equals else [(form, [form], spaced) for form in text.split()]
    if text != old or any("-" in row.id for row in sentence.rows):
        draft.sentence = restructure.respell(sentence, edit["place"], written)


def _merge_words(draft: Draft, edit: Json) -> None:
    tokens = list(draft.sentence.tokens())
    at = next(i for i, (token, _) in enumerate(tokens) if edit["place"] + 1 in token.span)
    if at + 1 == len(tokens):
        raise UserError("There is no next word to merge with.")
    form = tokens[at][0].form + " " * tokens[at][0].space_after + tokens[at + 1][0].form
    draft.sentence = restructure.respell(draft.sentence, edit["place"], [(form, [form], True)], tokens=2)


_WITHIN: dict[str, tuple[str, Callable[[Draft, Json], None]]] = {
    "label": ("Label", _label),
    "gloss": ("Gloss", _set_gloss),
    "translation": ("Translation", _translate),
    "flag": ("Note on the sentence", _flag),
    "respell": ("Change of spelling", _respell),
    "merge_words": ("Merge of words", _merge_words),
}
_TITLES = {name: title for name, (title, _) in _WITHIN.items()} | {
    "split": "Split of a sentence",
    "merge": "Merge of sentences",
}


def apply(db: Store, author: str, edit: Json) -> None:
    """Carry out one edit from the grid, once, however often it is sent."""
    key, kind = edit["sentence"], edit["type"]
    if not db.begin_edit(author, _TITLES[kind], edit["id"]):
        return
    draft = draft_of(db, key, author)
    if draft.sentence.forms != edit["forms"]:
        raise Conflict("The sentence's words were changed elsewhere.")
    if any(part.get("place", 0) not in range(len(edit["forms"])) for part in (edit, *edit.get("words", []))):
        raise UserError("The sentence has no such word.")
    if kind in _WITHIN:
        _WITHIN[kind][1](draft, edit)
        db.put(SENTENCE, key, author, draft.to_json())
    elif kind == "split":
        _split(db, key, draft.sentence, edit["place"])
    else:
        _merge(db, key)


def _versions(db: Store, key: str) -> tuple[dict[str, Draft], float]:
    values = db.all(SENTENCE, key)[key]
    return {author: Draft.from_json(value) for author, value in values.items()}, values[EVERYONE]["position"]


def _following(db: Store, position: float) -> list[tuple[str, float]]:
    return db.query(
        "SELECT key, position FROM sentences WHERE author = '' AND position > :at ORDER BY 2 LIMIT 1", at=position
    )


def _put(db: Store, key: str, author: str, draft: Draft, position: float) -> None:
    db.put(SENTENCE, key, author, draft.to_json() | ({} if author else {"position": position}))


def _split(db: Store, key: str, seen: Sentence, place: int) -> None:
    """Sentence boundaries are shared, so everyone's version is split at the same point of the text."""
    drafts, position = _versions(db, key)
    before = "".join(token.form for token, _ in seen.tokens() if token.span.stop <= place + 1)
    new, between = new_key(), next(((position + at) / 2 for _, at in _following(db, position)), position + 1)
    for author, draft in drafts.items():
        written, starts = "", {}
        for token, _ in draft.sentence.tokens():
            starts[token.span.start - 1], written = len(written), written + token.form
        nearest = min(
            (start for start in starts if start or not before),
            key=lambda start: abs(starts[start] - len(before)),
            default=0,
        )
        # The text as added may be a single token that its annotators have divided.
        parts = restructure.split_sentence(draft.sentence if nearest else seen, nearest or place)
        _put(db, key, author, Draft(parts[0], draft.flags), position)
        _put(db, new, author, Draft(parts[1], replace(draft.flags, comment="")), between)


def _merge(db: Store, key: str) -> None:
    firsts, position = _versions(db, key)
    following = _following(db, position)
    if not following:
        raise UserError("This is the last sentence.")
    other = following[0][0]
    seconds, _ = _versions(db, other)
    for author in firsts | seconds:
        a, b = (drafts.get(author, drafts[EVERYONE]) for drafts in (firsts, seconds))
        comment = f"{a.flags.comment} {b.flags.comment}".strip()
        flags = Flags(False, a.flags.flagged or b.flags.flagged, a.flags.left_out or b.flags.left_out, comment)
        _put(db, key, author, Draft(restructure.merge_sentences(a.sentence, b.sentence), flags), position)
        db.put(SENTENCE, other, author, None)
    if settled := db.get(SETTLEMENT, other):
        shift = len(next(reversed(firsts.values())).sentence.words)
        moved = {str(int(place) + shift): choice for place, choice in settled.items()}
        db.put(SETTLEMENT, key, EVERYONE, (db.get(SETTLEMENT, key) or {}) | moved)
        db.put(SETTLEMENT, other, EVERYONE, None)
