"""Between a file's records and the app's sentences, whose punctuation marks are words of their own."""

import re
from collections.abc import Sequence
from functools import lru_cache

from morphdemo import limits
from morphdemo.core.morphemes import Morpheme
from morphdemo.core.sentences import NOTE, RECORDS, REFERENCE, SPEAKER, TIMES, Row, Sentence
from morphdemo.core.spelling import compose
from morphdemo.core.tags import BLANK
from morphdemo.formats import conllu
from morphdemo.formats.glossed.alignment import is_punctuation
from morphdemo.formats.glossed.morphs import edges
from morphdemo.formats.glossed.records import Record, Word, one_line

TRANSCRIPTION = "transcription"  # the comment for running text that is not spelt as its words are
# Apostrophes and hyphens are letters in many orthographies. So is the colon in some, which each file has to show.
PUNCTUATION = '.,;!?…"“”„«»‹›()[]{}¿¡。、，！？؟،؛।॥።፣'
CACHED_WORDS = 50_000  # which make up most of any corpus
_EDGES = frozenset(PUNCTUATION + ":")
_OPENING = "“„«‹([{¿¡‘"
_RUN = re.compile(r"(.)\1*")
_BRACKET = re.compile(r"[()\[\]{}]")
_NO_SPACE = "SpaceAfter=No"
_Columns = tuple[str, str, str, str, str, str, str, str, str]  # a row's, from FORM on


def _detached(word: Word, colon_is_letter: bool) -> tuple[str, Word, str]:
    """A word without the punctuation around it, which its morphemes lose too."""
    last = word.morphemes[-1].form if word.morphemes else ""
    marks = PUNCTUATION if colon_is_letter or last.rstrip(PUNCTUATION).endswith(":") else PUNCTUATION + ":"
    before, form, after = edges(word.form, marks)
    if before + after and _BRACKET.search(form):  # as in `go(es)`
        before, form, after = edges(word.form, _BRACKET.sub("", marks))
    morphemes = list(word.morphemes)
    if morphemes and before + after:
        morphemes[0] = morphemes[0]._replace(form=morphemes[0].form.removeprefix(before))
        morphemes[-1] = morphemes[-1]._replace(form=morphemes[-1].form.removesuffix(after))
    return before, word._replace(form=form, morphemes=tuple(morphemes)), after


def _row(word: Word) -> Row:
    form = one_line(word.form)
    limits.check(max(len(form), len(word.lemma)), limits.WORD_LETTERS, "a word", "letters")
    row = Row("", form, one_line(word.lemma) or BLANK, xpos=one_line(word.pos) or BLANK)
    if word.tag:
        row.upos, _, feats = word.tag.replace(" ", "|").partition("|")
        row.feats = feats or BLANK
        conllu.check_feats(row.feats)
    if word.gloss:
        row.set_gloss(word.gloss)
    if word.morphemes:
        row.set_morphemes(word.morphemes)
    if word.morpheme_pos:
        row.set_morpheme_categories(word.morpheme_pos)
    if word.guessed:
        row.set_guessed(word.guessed)
    row.misc = compose(row.misc)
    return row


@lru_cache(maxsize=CACHED_WORDS)
def _columns(word: Word, space_after: bool) -> _Columns:
    """Cached, so that a corpus holds each word's strings once."""
    row = _row(word)
    misc = row.misc if space_after else _NO_SPACE if row.misc == BLANK else f"{row.misc}|{_NO_SPACE}"
    return row.form, row.lemma, row.upos, row.xpos, row.feats, row.head, row.deprel, row.deps, misc


def _with_marks(word: Word, colon_is_letter: bool) -> list[_Columns]:
    before, word, after = _detached(word, colon_is_letter)
    marks = [[Word(run[0]) for run in _RUN.finditer(side)] for side in (before, after)]
    parts = [*marks[0], word, *marks[1]]
    return [_columns(part, place == len(parts)) for place, part in enumerate(parts, 1)]


def _spaces(forms: Sequence[str], transcription: str) -> list[bool]:
    """Whether a space follows each word and mark: as in the running text if that spells them, else as is usual."""
    if transcription.replace(" ", "") == "".join(forms).replace(" ", ""):
        spaces = []
        end = 0
        for form in forms:
            for _ in form.replace(" ", ""):
                end += 2 if transcription[end] == " " else 1
            spaces.append(transcription[end : end + 1] in ("", " "))
        return spaces
    opens = []
    quoted = False
    for form in forms:
        quoted ^= form.count('"') % 2 == 1
        opens.append(form[-1] in _OPENING and is_punctuation(form) or form == '"' and quoted)
    closes = [form[0] in PUNCTUATION + ":’" and is_punctuation(form) and not opens[at] for at, form in enumerate(forms)]
    return [not opening and not closing for opening, closing in zip(opens, [*closes[1:], False], strict=True)]


_IDS = [str(number) for number in range(1, limits.SENTENCE_WORDS + 1)]


def to_sentence(record: Record, number: int, attached: bool, colon_is_letter: bool) -> Sentence:
    """`number` is the record's place in its file."""
    words = record.words
    columns: list[_Columns] = []
    if attached:
        for word in words:
            if word.form[0] in _EDGES or word.form[-1] in _EDGES:
                columns += _with_marks(word, colon_is_letter)
            else:
                columns.append(_columns(word, True))
    else:
        columns += map(_columns, words, _spaces([word.form for word in words], record.transcription))
    limits.check(len(columns), limits.SENTENCE_WORDS, "the sentence", "words")
    text = "".join(row[0] if _NO_SPACE in row[-1] else row[0] + " " for row in columns).rstrip()
    spelt_otherwise = record.transcription.replace(" ", "") != text.replace(" ", "")
    comments = {
        "text": text,
        TRANSCRIPTION: record.transcription if spelt_otherwise else "",
        **record.prose,
        REFERENCE: record.reference,
        SPEAKER: record.speaker,
        TIMES: record.times and f"{record.times[0]} {record.times[1]}",
        RECORDS: str(number),
    }
    rows = [Row(id_, *row) for id_, row in zip(_IDS, columns, strict=False)]
    return Sentence(rows, [f"# {key} = {value}" for key, value in comments.items() if value])


@lru_cache(maxsize=CACHED_WORDS)
def _word(form: str, lemma: str, upos: str, xpos: str, feats: str, misc: str) -> Word:
    row = Row("", form, lemma, upos, xpos, feats, misc=misc)
    tag = "" if upos == BLANK else upos if feats == BLANK else f"{upos}|{feats}"
    morphemes = tuple(row.morphemes)
    categories = tuple(row.morpheme_categories)
    categories = categories if len(categories) == len(morphemes) else ()
    return Word(form, morphemes, categories, row.gloss, row.category, "" if lemma == BLANK else lemma, tag, row.guessed)


def _contracted(form: str, parts: Sequence[Word]) -> Word:
    """A token of several words, such as `del`, is one word with clitic boundaries."""
    morphemes: list[Morpheme] = []
    for part in parts if any(part.morphemes for part in parts) else ():
        first, *rest = part.morphemes or [Morpheme(part.form)]
        morphemes += [first._replace(boundary="=" if morphemes else ""), *rest]

    def joined(values: Sequence[str], mark: str) -> str:
        return mark.join(value or BLANK for value in values) if any(values) else ""

    return Word(
        form,
        tuple(morphemes),
        gloss=joined([part.gloss for part in parts], "="),
        pos=joined([part.pos for part in parts], "+"),
        lemma=joined([part.lemma for part in parts], "+"),
        guessed=frozenset().union(*(part.guessed for part in parts)),
    )


def words_of(sentence: Sentence, attached: bool) -> list[Word]:
    """A sentence's words as a file divides them. With `attached`, marks go back on the words that they touch."""
    words: list[Word] = []
    touches = False
    only_marks = False  # whether the last word so far is nothing but punctuation
    for token, rows in sentence.tokens():
        parts = [_word(row.form, row.lemma, row.upos, row.xpos, row.feats, row.misc) for row in rows]
        word = parts[0] if len(parts) == 1 else _contracted(token.form, parts)
        if attached and touches and is_punctuation(word.form) and not (only_marks and word.morphemes):
            words[-1] = words[-1]._replace(form=words[-1].form + word.form)
        elif attached and touches and only_marks:
            words[-1] = word._replace(form=words[-1].form + word.form)
            only_marks = False
        else:
            words.append(word)
            only_marks = not token.space_after and is_punctuation(word.form)
        touches = not token.space_after
    return words


def prose_of(sentence: Sentence) -> dict[str, str]:
    """The main translation, the others, and the note."""
    prose = {sentence.translation_key: sentence.translation, **sentence.translations, NOTE: sentence.comment(NOTE)}
    return {key: value for key, value in prose.items() if value}


def to_record(sentence: Sentence, attached: bool = True) -> Record:
    transcription = sentence.comment(TRANSCRIPTION) or sentence.text
    words = words_of(sentence, attached)
    return Record(words, transcription, prose_of(sentence), sentence.reference, sentence.speaker, sentence.times)
