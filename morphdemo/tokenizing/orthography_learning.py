"""Learning an `Orthography` from a language's sentences and inflection tables."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from morphdemo.core.cells import Entry
from morphdemo.core.sentences import Sentence
from morphdemo.core.spelling import compose, decompose, fold
from morphdemo.core.tags import BLANK
from morphdemo.tokenizing.orthography import APOSTROPHES, CYRILLIC, GREEK, LATIN, Orthography, without_aids

# Letters that keyboards and old code pages put for one another. The data say which one a language uses.
_LOOKALIKES = (
    *("șş", "țţ", "ăǎ", "ğǧ", "őõ", "űũû", "đð", "sſ", "əәǝ", "æӕ", "ɛε", "ŋƞ", "μµ", "ңӊ", "қӄ", "ҳӽӿ"),
    *("يیى", "كک", "هہ", "ةۃ", "ۀۂ", "\u0901\u0902", "-‐‑", '"״', "'׳", APOSTROPHES),
    *(chr(0x660 + digit) + chr(0x6F0 + digit) for digit in range(10)),
)
# Marks that these scripts add for learners and for scripture: stress, vowel points and cantillation.
_READING_AIDS = {
    CYRILLIC: "\u0300\u0301",
    "Hebrew": "".join(chr(code) for code in range(0x591, 0x5C8) if unicodedata.category(chr(code)) == "Mn"),
    "Arabic": "".join(map(chr, [*range(0x64B, 0x653), 0x670])),
}
_SCRIPTS = {script: regex.compile(rf"\p{{{script}}}") for script in (LATIN, GREEK, *_READING_AIDS)}
_MIXED = regex.compile(r"\p{Latin}\p{M}*[\p{Cyrillic}\p{Greek}]|[\p{Cyrillic}\p{Greek}]\p{M}*\p{Latin}")
_MARK = regex.compile(r"\p{Mn}")
_ENOUGH_WORDS = 500  # to conclude anything from what a text lacks
_ENOUGH_USES = 20  # of a letter, to call it the usual one
_STRAY = 0.02  # of the usual letter's uses
# Shares of words that have a mark.
_HARDLY_EVER = 0.001
_NOW_AND_THEN = 0.05
_IN_DICTIONARIES = 0.01
_ENOUGH_PAIRS = 3
_CAPITALS_AS_LETTERS = 0.1  # the share of words with a capital inside them


class _Word(NamedTuple):
    form: str
    lemma: str
    upos: str
    feats: str


def _main_script(forms: Counter[str]) -> str:
    initials = Counter[str]()
    for form, count in forms.items():
        initials[form[:1]] += count
    totals = {
        name: sum(n for letter, n in initials.items() if script.match(letter)) for name, script in _SCRIPTS.items()
    }
    return next((name for name, total in totals.items() if 2 * total > forms.total()), "")


def _lookalikes(forms: Counter[str]) -> dict[str, str]:
    uses = Counter("".join(form * count for form, count in forms.items()).lower())
    replacements: dict[str, str] = {}
    for group in _LOOKALIKES:
        usual = max(group, key=uses.__getitem__)
        for letter in group if uses[usual] >= _ENOUGH_USES else "":
            if uses[letter] < _STRAY * uses[usual]:
                replacements[letter] = usual
                if letter.upper() not in (letter, usual.upper()) and letter.upper().lower() == letter:
                    replacements[letter.upper()] = usual.upper()
    return {letter: usual for letter, usual in replacements.items() if usual not in replacements}


def _mark_shares(forms: Counter[str], script: str) -> dict[str, float]:
    """The share of words from which each mark could be taken."""
    shares: dict[str, float] = defaultdict(float)
    total = forms.total()
    for form, count in forms.items():
        for mark in () if form.isascii() else set(_MARK.findall(decompose(form))):
            if unicodedata.combining(mark) and without_aids(form, mark, script) != form:
                shares[mark] += count / total
    return shares


def _varies_freely(mark: str, script: str, analyses: dict[str, set[_Word]]) -> bool:
    """Whether words are written both with and without a mark, never to tell them apart, and lemmas go without it."""
    alike = kept = marked = 0
    for form, words in analyses.items():
        if not form.isascii() and (bare := without_aids(form, mark, script)) != form:
            marked += 1
            kept += any(without_aids(word.lemma, mark, script) != word.lemma for word in words)
            if bare in analyses:
                if {word[1:] for word in words}.isdisjoint(word[1:] for word in analyses[bare]):
                    return False
                alike += 1
    return alike >= _ENOUGH_PAIRS and 5 * kept <= marked


def _optional_marks(
    words: Counter[_Word], shares: dict[str, float], cited: Iterable[Counter[str]], script: str
) -> Iterator[str]:
    if words.total() >= _ENOUGH_WORDS:
        aids = _READING_AIDS.get(script, "")
        suspects = list(aids) if all(shares.get(mark, 0) < _NOW_AND_THEN for mark in aids) else []
        for forms in cited:
            in_dictionaries = _mark_shares(forms, script) if _main_script(forms) == script else {}
            suspects += [mark for mark, share in in_dictionaries.items() if share > _IN_DICTIONARIES]
        yield from (mark for mark in suspects if shares.get(mark, 0) < _HARDLY_EVER)
    analyses = defaultdict(set)
    for word in words:
        if word.lemma != BLANK:
            analyses[fold(word.form)].add(word)
    yield from (mark for mark in shares if _varies_freely(mark, script, analyses))


def _capitalised(sentences: Sequence[Sentence]) -> list[str]:
    """Names always, and German's nouns. Nothing in an alphabet whose capitals are letters of their own."""
    words = [word for sentence in sentences[:_ENOUGH_WORDS] for word in sentence.words[1:]]
    if sum(word.form[1:] != word.form[1:].lower() for word in words) > _CAPITALS_AS_LETTERS * len(words):
        return []
    nouns = [word.form[0].isupper() for word in words if word.upos == "NOUN"]
    return ["PROPN", "NOUN"] if 2 * sum(nouns) > len(nouns) else ["PROPN"]


def learn_orthography(sentences: Sequence[Sentence], entries: Sequence[Entry] = ()) -> Orthography:
    """Nothing is replaced or dropped unless the sentences show that the language does without it."""
    written = Counter((w.form, w.lemma, w.upos, w.feats) for sentence in sentences for w in sentence.words)
    words = Counter[_Word]()
    forms = Counter[str]()
    for (form, lemma, upos, feats), count in written.items():
        if any(map(str.isalnum, form)):
            words[_Word(compose(form), compose(lemma), upos, feats)] += count
            forms[compose(form)] += count
    script = _main_script(forms)
    shares = _mark_shares(forms, script)
    cited = [Counter(word.lemma for word in words), Counter(compose(entry.form) for entry in entries[:5_000])]
    optional = set(_optional_marks(words, shares, cited, script))
    aids = set(_READING_AIDS.get(script, "")) - optional if optional else set()
    mixed = sum(count for form, count in forms.items() if not form.isascii() and _MIXED.search(form))
    letters = Counter("".join(forms))
    return Orthography(
        script=script,
        mixes_scripts=forms.total() < _ENOUGH_WORDS or mixed > 5 * _HARDLY_EVER * forms.total(),
        lookalikes=_lookalikes(forms),
        optional_marks="".join(sorted(optional)),
        occasional_marks="".join(sorted(mark for mark in aids if shares.get(mark, 0) < _NOW_AND_THEN)),
        dotless=min(letters["ı"], letters["i"]) >= _ENOUGH_PAIRS,
        capitalised=_capitalised(sentences),
    )
