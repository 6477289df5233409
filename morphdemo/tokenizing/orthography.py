"""The ways of typing a word that a language treats as one spelling. Only the tagger sees the result."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import regex

from morphdemo.core.sentences import Sentence
from morphdemo.core.spelling import INVISIBLE, compose, decompose, is_vowel, without_marks

APOSTROPHES = "'’ʼʻ‘´`"
LATIN = "Latin"
CYRILLIC = "Cyrillic"
GREEK = "Greek"
# Letters that only a keyboard tells apart: each string's Latin letters, then the same shapes in the other script.
_TWINS = {
    CYRILLIC: ("aceijopsxyABCEHIJKMOPSTX", "асеіјорѕхуАВСЕНІЈКМОРЅТХ"),
    GREEK: ("ovABEHIKMNOPTXYZ", "ονΑΒΕΗΙΚΜΝΟΡΤΧΥΖ"),
}
_INTO_SCRIPT = {script: str.maketrans(*twins) for script, twins in _TWINS.items()}
_INTO_SCRIPT[LATIN] = {ord(twin): ord(latin) for twins in _TWINS.values() for latin, twin in zip(*twins, strict=True)}
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_OF_SCRIPT = {script: regex.compile(rf"\p{{{script}}}") for script in _INTO_SCRIPT}
_FOREIGN = {script: regex.compile(rf"[^\p{{{script}}}\P{{LC}}]") for script in _INTO_SCRIPT}
# What print adds to any spelling: ligatures and presentation forms, which are undone, and padding, which is dropped.
_TYPOGRAPHY = regex.compile(
    r"([\u0132\u0133\u013f\u0140\ufb00-\ufdf9\ufe70-\ufefc\uff21-\uff3a\uff41-\uff5a\U0001d400-\U0001d7cb])"
    rf"|[{INVISIBLE}\u200b\u0640]|[\u200c\u200d](?=\p{{LC}})"
)
_ACCENTED_LATIN = regex.compile(r"[\u00c0-\u024f\u1e00-\u1eff]")


def is_shouted(text: str) -> bool:
    """Whether a sentence is in capitals, as a heading is. One short word is more likely an acronym.

    >>> is_shouted("NO ENTRY"), is_shouted("NATO"), is_shouted("NATO met"), is_shouted("ᏣᎳᎩ ᎦᏬᏂᎯᏍᏗ")
    (True, False, False, False)
    """
    return text.isupper() and bool(regex.search(r"(?:[\p{Latin}\p{Cyrillic}\p{Greek}\p{Armenian}].*?){6}", text))


def without_aids(form: str, marks: str, script: str) -> str:
    """A form without marks that only help to pronounce it. Letters in their own right (й, ќ, ć) stay whole.

    >>> without_aids("ку́ќа", "\u0301", CYRILLIC), without_aids("kúća", "\u0301", LATIN)
    ('куќа', 'kuća')
    """
    form = "".join([letter for letter in form if letter not in marks])
    if script != LATIN:
        return form
    return _ACCENTED_LATIN.sub(lambda match: without_marks(match[0], marks) if is_vowel(match[0]) else match[0], form)


@dataclass(frozen=True)
class Orthography:
    """What a language's data showed about its spelling. With nothing known, only typography is undone."""

    script: str = ""
    mixes_scripts: bool = True  # whether a word may hold letters of another script
    lookalikes: Mapping[str, str] = field(default_factory=dict)  # a letter that is not used, and the one that is
    optional_marks: str = ""  # running text leaves them out
    occasional_marks: str = ""  # running text has them now and then, so they go only together with optional ones
    dotless: bool = False  # I is the capital of ı, and İ of i
    # The parts of speech that have a capital. Empty where text in capitals is to be read as it is.
    capitalised: Sequence[str] = ()

    @cached_property
    def _lookalike(self) -> regex.Pattern[str]:
        letters = regex.escape("".join(self.lookalikes.keys() - set(APOSTROPHES)))
        signs = "".join(self.lookalikes.keys() & set(APOSTROPHES))
        # An apostrophe is a letter only beside letters, and ‘ before them opens a quotation.
        choices = [f"[{letters}]"] * bool(letters) + [rf"(?<=\p{{L}})[{signs}]|^(?!‘)[{signs}](?=\p{{L}})"] * bool(
            signs
        )
        return regex.compile("|".join(choices) or "(?!)")

    def usual_letters(self, text: str) -> str:
        """The text with the language's own letters for their look-alikes, letter for letter."""
        if self.lookalikes.keys().isdisjoint(text):
            return text
        return self._lookalike.sub(lambda match: self.lookalikes[match[0]], text)

    def _in_one_script(self, letters: regex.Match[str]) -> str:
        """A run of letters in the language's script, if part of it is and the rest only looks as if it were."""
        run = letters[0]
        mended = compose(decompose(run).translate(_INTO_SCRIPT[self.script]))
        lone_letter = len(run) == 1 and run.islower() and self.script != LATIN
        strayed = lone_letter or _OF_SCRIPT[self.script].search(run)
        return mended if strayed and not _FOREIGN[self.script].search(mended) else run

    def plain(self, form: str) -> str:
        """A form as the language's running text usually has it.

        >>> Orthography().plain("ﬁ\u00adnal"), Orthography(lookalikes={"ş": "ș"}).plain("şi")
        ('final', 'și')
        >>> Orthography(CYRILLIC, False, optional_marks="\u0301").plain("вод" + "á")
        'вода'
        """
        if form.isascii() and len(form) > 1:
            return self.usual_letters(form)
        plain = _TYPOGRAPHY.sub(lambda match: unicodedata.normalize("NFKC", match[1] or ""), form)
        plain = self.usual_letters(compose(plain))
        if not self.mixes_scripts and self.script in _FOREIGN and _FOREIGN[self.script].search(plain):
            plain = _LETTERS.sub(self._in_one_script, plain)
        if self.optional_marks and not set(self.optional_marks).isdisjoint(decompose(plain)):
            plain = without_aids(plain, self.optional_marks + self.occasional_marks, self.script)
        return plain or form

    def respelt(self, sentences: Iterable[Sentence]) -> list[Sentence]:
        """Copies of the sentences with plain forms, for a tagger to learn from what it will be shown."""
        return [Sentence([replace(row, form=self.plain(row.form)) for row in s.rows], s.comments) for s in sentences]

    def lower(self, text: str) -> str:
        """Lower case as the language has it, letter for letter."""
        return (text.replace("I", "ı") if self.dotless else text).replace("İ", "i").lower()

    def lemma_for(self, form: str, lemma: str) -> str:
        """A lemma that was made from a form, with its I in the right lower case.

        >>> Orthography(dotless=True).lemma_for("KAPILAR", "kapi")
        'kapı'
        """
        if not self.dotless or "I" not in form:
            return lemma
        letters = ["ı" if pair == ("I", "i") else pair[1] for pair in zip(form, lemma, strict=False)]
        return "".join(letters) + lemma[len(letters) :]
