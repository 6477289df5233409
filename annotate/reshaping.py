"""Respelling, dividing and merging words in one's own version; splitting and joining sentences in everyone's."""

from collections.abc import Sequence
from dataclasses import replace

from fractional_indexing import generate_key_between

from annotate import wording
from annotate.draft import Draft
from annotate.edits import Hint, Join, MergeWords, Respell, Split
from annotate.store import EVERYONE, SENTENCE, Conflict, Store
from annotate.texts import sentence_key
from annotate.tiers import GLOSSING, NOTHING, Values, Word
from annotate.typed import one_line
from morphdemo import limits
from morphdemo.core import restructure
from morphdemo.core.sentences import Sentence
from morphdemo.core.spelling import compose

_TAKEN_BACK = "One of the two sentences was left out. The joined one is in training and exports again."


def _token_number(draft: Draft, word: int) -> int:
    for number, token in enumerate(wording.tokens_of(draft)):
        if word in token.keys:
            return number
    raise Conflict("The sentence's words were changed elsewhere.")


def _respelt(draft: Draft, token_number: int, typed: str) -> Sentence:
    """`do = de o` is one token of two words; `a b` is two tokens, which touch if they only divide the old one."""
    token, words = list(draft.tokens())[token_number]
    text = one_line(typed)
    limits.check(len(text), limits.WORD_LETTERS, "The word", "letters")
    if text == compose(token.form) and len(words) == 1:
        return draft
    form, equals, parts = text.partition(" = ")
    spaced = text.replace(" ", "") != compose(token.form).replace(" ", "") or " " in token.form
    written = [(form, parts.split(" "), True)] if equals else [(part, [part], spaced) for part in text.split()]
    return restructure.respell(draft, token.span.start - 1, written)


def _merged(draft: Draft, token_number: int) -> Sentence:
    tokens = [token for token, _ in draft.tokens()][token_number : token_number + 2]
    if len(tokens) < 2:
        raise Hint("There is no next word to merge with.")
    first, second = tokens
    form = first.form + " " * first.space_after + second.form
    return restructure.respell(draft, first.span.start - 1, [(form, [form], True)], tokens=2)


def _glossing_of(words: Sequence[Word]) -> Values:
    """The glosses and morphemes of words that become one, so far as each of those words had them."""
    parts = [word.values for word in words if any(map(str.isalpha, word.form))]
    gloss = ".".join(part.gloss for part in parts if part.gloss)
    if not all(part.morphemes for part in parts):
        return Values(gloss=gloss)
    morphemes = [morpheme._replace(boundary=morpheme.boundary or "-") for part in parts for morpheme in part.morphemes]
    return Values(gloss=gloss, morphemes=tuple(morphemes))


def reword(db: Store, author: str, edit: Respell | MergeWords) -> str:
    """Returns a notice of the values that no word could take over."""
    old = db.draft(edit.sentence, author)
    number = _token_number(old, edit.word)
    new = old.reworded(_respelt(old, number, edit.value) if isinstance(edit, Respell) else _merged(old, number))
    limits.check(len(new.words), limits.SENTENCE_WORDS, "The sentence", "words")
    others = db.all(SENTENCE, edit.sentence)[edit.sentence]
    new.give_keys(db.new_key, (draft for person, draft in others.items() if person != author))
    gone = [word for word in old.words if new.place_of(word.key) is None]
    made = [word for word in new.words if old.place_of(word.key) is None]
    kept = NOTHING
    if len(made) == 1:
        kept = _glossing_of(gone)
        made[0].annotate(kept, GLOSSING, GLOSSING)
    action = "Spelling" if isinstance(edit, Respell) else "Merge"
    db.begin_edit(author, f"{action} of “{wording.tokens_of(old)[number].form}”", edit.id)
    db.put(SENTENCE, edit.sentence, author, new)
    lost = {word.form: word.values.taking(NOTHING, kept.filled) for word in gone}
    listed = "; ".join(f"“{form}” was {values}" for form, values in lost.items() if values != NOTHING)
    return listed and f"Review the new {'word' if len(made) == 1 else 'words'}: {listed}. Undo brings that back."


def _with_boundary(draft: Draft, seen: Draft, word: int, person: str) -> tuple[Draft, int]:
    """A version in which a token begins where the word does in `seen`, and the place of that token."""
    for difference in wording.differences(draft, seen):
        if word not in wording.keys_of(difference.new):
            continue
        if word == difference.new[0].keys[0]:
            word = difference.old[0].keys[0]
            break
        lost = wording.lost_words(draft, difference)
        if any(lost_word.own for lost_word in lost):
            forms = " ".join(token.form for token in difference.old)
            raise Conflict(f"The sentence cannot be split there: {person} has annotated “{forms}” as it stands.")
        draft = wording.carry(draft, difference, seen) or draft
        break
    place = draft.place_of(word)
    if not place:
        raise Conflict(f"The sentence cannot be split there: {person or 'the text'} divides its words otherwise.")
    return draft, place


def split(db: Store, author: str, edit: Split) -> None:
    """Everyone's version is split at the same point of the text."""
    seen = db.draft(edit.sentence, author)
    number = _token_number(seen, edit.word)
    if number == 0:
        raise Hint("To split the sentence, choose the word that should begin the second one.")
    token = wording.tokens_of(seen)[number]
    following = _following(db, seen)
    order = generate_key_between(seen.order, following[1].order if following else None)
    cut = db.new_key()
    db.begin_edit(author, f"Split before “{token.form}”", edit.id)
    for person, version in db.all(SENTENCE, edit.sentence)[edit.sentence].items():
        draft, place = _with_boundary(version, seen, token.keys[0], person)
        first, second = map(draft.reworded, restructure.split_sentence(draft, place))
        db.put(SENTENCE, edit.sentence, person, replace(first, cut=cut))
        db.put(SENTENCE, sentence_key(cut), person, replace(second, cut=cut, order=order))


def _following(db: Store, draft: Draft) -> tuple[str, Draft] | None:
    """The next sentence of the same text."""
    if key := db.sentences.neighbour(draft.position, forwards=True):
        following = db.draft(key, EVERYONE)
        if following.text_id == draft.text_id:
            return key, following
    return None


def join(db: Store, author: str, edit: Join) -> str:
    """Everyone's versions are joined. Returns a notice if that takes a left-out sentence back in."""
    seen = db.draft(edit.sentence, author)
    following = _following(db, seen)
    if not following:
        raise Hint("This is the last sentence of its text, so there is none to join it to.")
    second_key = following[0]
    firsts, seconds = (versions for _, versions in db.versions([edit.sentence, second_key]))
    cut = db.new_key()
    db.begin_edit(author, f"Join after “{seen.opening}”", edit.id)
    taken_back = False
    for person in firsts | seconds:
        first = firsts.get(person, firsts[EVERYONE])
        second = seconds.get(person, seconds[EVERYONE])
        limits.check(len(first.words) + len(second.words), limits.SENTENCE_WORDS, "The joined sentence", "words")
        joined = replace(
            first.reworded(restructure.merge_sentences(first, second)),
            cut=cut,
            skipped=False,
            flagged=first.flagged or second.flagged,
            left_out=first.left_out and second.left_out,
        )
        taken_back |= first.left_out != second.left_out
        db.put(SENTENCE, edit.sentence, person, joined)
        db.put(SENTENCE, second_key, person, None)
    return _TAKEN_BACK if taken_back else ""
